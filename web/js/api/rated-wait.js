// The wait for a rated seat after no-shows. The server tells of it only by refusing one.

import { Topic } from "../client/topic.js";
import { refusals } from "./client.js";
import { session } from "./session.js";

class RatedWait {
  changes = new Topic();

  /** @type {{player?: string, until: number} | undefined} */
  #wait;
  #timer = 0;

  constructor() {
    refusals.listen(({ code, retryAfter }) => {
      if (code === "must_wait" && retryAfter) this.#begin(1000 * retryAfter);
    });
  }

  /** When it ends, by this device's clock; null if none is known. */
  get until() {
    return this.#wait && this.#wait.player === session.me?.id ? this.#wait.until : null;
  }

  /** @param {number} milliseconds */
  #begin(milliseconds) {
    this.#wait = { player: session.me?.id, until: Date.now() + milliseconds };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#wait = undefined;
      this.changes.tell();
    }, milliseconds);
    this.changes.tell();
  }
}

export const ratedWait = new RatedWait();
