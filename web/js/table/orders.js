// The viewer's standing orders in one game, kept as the server has them.

import { call, patiently } from "../api/client.js";
import { Refusal } from "../client/index.js";
import { isAbort } from "../ui/notices.js";

const ORDERS = "/v1/games/{game_id}/orders";
const MOST_TRIES = 5;

export class Orders {
  /** @type {Api.Orders} */
  standing = { dispose: [], buy: null };
  /** @type {Api.OrderOutcome[]} */
  outcomes = [];

  /** The move that was awaited when they were last read. @type {number | undefined} */
  #readAt;
  #readings = 0;
  #signal;

  /**
   * @param {import("./live.js").LiveGame} live Its `changes` tell of the orders' too.
   * @param {AbortSignal} signal
   */
  constructor(live, signal) {
    this.live = live;
    this.#signal = signal;
    live.changes.listen(() => this.#keepUp(), signal);
    // Nothing tells of orders that are given on another device.
    document.addEventListener("visibilitychange", () => document.hidden || this.#read(), {
      signal,
    });
    this.#keepUp();
  }

  /** Whether the viewer has a seat that is in play. */
  get canBeGiven() {
    const { status, seats, you } = this.live.game;
    return status === "playing" && seats[you ?? -1]?.resigned === false;
  }

  /**
   * Change the orders as they stand now. The move number keeps this from bringing back an order
   * that is used meanwhile.
   * @param {(orders: Api.Orders, game: Api.Game) => Api.Orders} edit
   */
  async change(edit) {
    const { where } = this.live;
    for (let tries = 1; ; tries++) {
      const game = await call("get", "/v1/games/{game_id}", where);
      const orders = edit(await call("get", ORDERS, where), game);
      const body = { ...orders, move_number: game.state?.move_number };
      try {
        this.standing = await call("put", ORDERS, { ...where, body });
        return await this.#read();
      } catch (error) {
        const isStale = error instanceof Refusal && error.code === "stale_move";
        if (!isStale || tries === MOST_TRIES) throw error;
      }
    }
  }

  /** Any move may use an order or drop one. */
  #keepUp() {
    const number = this.live.game.state?.move_number;
    if (!this.canBeGiven || number === this.#readAt) return;
    const { dispose, buy } = this.standing;
    const mayHaveChanged = this.#readAt === undefined || dispose.length > 0 || buy;
    this.#readAt = number;
    if (mayHaveChanged) void this.#read();
  }

  /** The game can be played without them, so a refusal leaves them as they were. */
  async #read() {
    if (!this.canBeGiven) return;
    const [{ where }, options, reading] = [this.live, patiently(this.#signal), ++this.#readings];
    try {
      const standing = await call("get", ORDERS, where, options);
      const { items } = await call("get", `${ORDERS}/outcomes`, where, options);
      if (reading !== this.#readings) return;
      [this.standing, this.outcomes] = [standing, items];
      this.live.changes.tell();
    } catch (error) {
      if (!(error instanceof Refusal || isAbort(error))) reportError(error);
    }
  }
}
