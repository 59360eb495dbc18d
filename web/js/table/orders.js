// The viewer's standing orders in one game, kept as the server has them.

import { call, client, patiently } from "../api/client.js";
import { outbox } from "../api/outbox.js";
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
    addEventListener("focus", () => this.#read(), { signal });
    client.on("online", (online) => online && this.#read(), { signal });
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
    const since = this.#readAt;
    const mayHaveChanged =
      since === undefined || dispose.length || buy || this.#movedElsewhere(since);
    this.#readAt = number;
    if (mayHaveChanged) void this.#read();
  }

  /** @param {number} since Such a move may have been an order's, that another device gave. */
  #movedElsewhere(since) {
    const { events, game } = this.live;
    return events.some(
      (event) =>
        (event.type === "shares_disposed" || event.type === "shares_bought") &&
        event.move_number >= since &&
        event.seat === game.you &&
        !outbox.hasSent(game.id, event.move_number),
    );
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

/** @param {Api.Game} game Whether a merger is being settled in the viewer's own turn. */
export const isOwnMerger = ({ state, you }) => Boolean(state?.merger) && state?.turn === you;

/**
 * Whether a chain is on the board, and the viewer's turn to settle it has yet to come.
 * @param {Api.Game} game
 * @param {string} chain
 */
export function isYetToSettle({ state, you }, chain) {
  const { merger, chains = [] } = state ?? {};
  if (merger?.defunct === chain) return merger.to_dispose.indexOf(you ?? -1) > 0;
  return !merger?.settled.includes(chain) && chains.some(({ id, size }) => id === chain && size);
}
