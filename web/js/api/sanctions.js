// Noticing that a mute has begun, and that a ban or a mute has ended. The socket tells of neither.

import { Refusal } from "../client/index.js";
import { Topic } from "../client/topic.js";
import { client, newClient, refusals } from "./client.js";
import { token } from "./server.js";
import { session } from "./session.js";

/** A moderator may lift one at any time, so the server is asked this often while one is in force. */
const POLL_MS = 30_000;
const LEAST_GAP_MS = 1000;

class Sanctions {
  /** `session.me.mute` has changed. */
  muteChanges = new Topic();
  /** A ban is over, and the session is its player's again. */
  banEnds = new Topic();

  #timer = 0;

  constructor() {
    session.changes.listen(() => this.#checkLater());
    refusals.listen(({ code, reason, until }) => {
      if (code === "muted") this.#setMute({ reason, until });
    });
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && this.#inForce) void this.check();
    });
  }

  /** Ask the server. A side client does, since the page's own has let go of a banned token. */
  async check() {
    const asked = token.value;
    if (!asked) return;
    const answer = await newClient(asked).call("get", "/v1/me").catch(asRefusal);
    if (asked !== token.value) return;
    const isRefused = answer instanceof Refusal;
    if (!session.ban) {
      if (!isRefused) this.#setMute(answer.mute ?? null);
    } else if (isRefused && answer.code === "banned") session.noteBan(answer);
    else if (!isRefused || answer.status === 401) {
      await session.resume().then(() => this.banEnds.tell(), asRefusal);
    }
    this.#checkLater();
  }

  get #inForce() {
    return session.ban ?? session.me?.mute;
  }

  /** @param {Api.Schemas["Sanction"] | null} mute */
  #setMute(mute) {
    const { me } = session;
    if (!me || JSON.stringify(me.mute) === JSON.stringify(mute)) return;
    me.mute = mute;
    this.muteChanges.tell();
    this.#checkLater();
  }

  #checkLater() {
    clearTimeout(this.#timer);
    if (!this.#inForce) return;
    const { until } = this.#inForce;
    const left = until ? Date.parse(until) - client.now() : Infinity;
    // An end that is long past means that this device's clock is wrong.
    const wait = left < -POLL_MS ? POLL_MS : Math.min(Math.max(left, 0) + LEAST_GAP_MS, POLL_MS);
    this.#timer = setTimeout(() => this.check(), wait);
  }
}

/** @param {unknown} error */
function asRefusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

export const sanctions = new Sanctions();
