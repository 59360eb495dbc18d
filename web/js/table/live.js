// A game as it goes on. House bots answer at once, so their moves are shown one by one, at a pace
// that a person can follow.

import { client } from "../api/client.js";
import { preferences } from "../preferences.js";
import { giveUp } from "../router.js";
import { Topic } from "../client/topic.js";

/** The most of a player's clock that watching the bots may use up. */
const SHARE_OF_CLOCK = 0.1;

export class LiveGame {
  /** Every event up to `game`, once the past has arrived. @type {Api.Event[]} */
  events = [];
  changes = new Topic();

  /** @type {Api.Update[]} */
  #unseen = [];
  #shownAt = 0;
  #timer = 0;

  /**
   * @param {import("../api/client.js").Where} where
   * @param {Api.Game} game As it stands now.
   * @param {AbortSignal} signal
   */
  constructor(where, game, signal) {
    this.where = where;
    this.game = game;
    /** Events up to this one happened before the page was opened. */
    this.openedAt = game.seq;
    this.#follow(signal).catch((error) => signal.aborted || giveUp(error));
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** @param {AbortSignal} signal */
  async #follow(signal) {
    for await (const update of client.follow(this.game.id, { ...this.where.query, signal })) {
      this.#unseen.push(update);
      this.#advance();
    }
  }

  #advance() {
    clearTimeout(this.#timer);
    const before = this.#unseen.length;
    for (let next; (next = this.#unseen[0]); this.#unseen.shift()) {
      const wait = this.#shownAt + this.#pauseBefore(next) - performance.now();
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#advance(), wait);
        break;
      }
      this.events.push(...next.events);
      if (next.game.seq >= this.game.seq) this.game = next.game;
      this.#shownAt = performance.now();
    }
    if (this.#unseen.length < before) this.changes.tell();
  }

  /** @param {Api.Update} update */
  #pauseBefore({ game, events }) {
    if (document.hidden || game.seq <= this.openedAt || events[0]?.by !== "bot") return 0;
    const clock = 1000 * (game.clock?.move_seconds ?? Infinity);
    return Math.min(preferences.pace.value, (SHARE_OF_CLOCK * clock) / (this.#unseen.length + 2));
  }
}
