// Moves on their way to the server. They outlive the game's page, and a reload.

import { Topic } from "../client/topic.js";
import { Stored } from "../stored.js";
import { client } from "./client.js";
import { server } from "./server.js";
import { session } from "./session.js";

/**
 * @typedef {object} Parcel
 * @property {string} player
 * @property {string} game
 * @property {number} number The move number that the first move answers.
 * @property {Api.Move[]} moves Several, for a turn that was confirmed as a whole.
 */

class Outbox {
  changes = new Topic();
  /** Moves that were not made. Without an `error`, the game had moved on.
   * @type {Topic<{game: string, error?: unknown}>} */
  failures = new Topic();

  #stored = new Stored("localStorage", `unsent:${server.href}`, /** @type {Parcel[]} */ ([]));
  /** @type {Set<Parcel>} */
  #sending = new Set();
  /** The last that this page sent, by game. @type {Map<string, Parcel>} */
  #latest = new Map();

  get isEmpty() {
    return this.#sending.size === 0;
  }

  /** @param {string} game @param {number} number The moves being sent, from that position on. */
  movesFrom(game, number) {
    const parcel = [...this.#sending].find(
      (each) => each.game === game && each.moves[number - each.number],
    );
    return parcel?.moves.slice(number - parcel.number) ?? [];
  }

  /** @param {string} game @param {number} number Whether that move is among this page's latest. */
  hasSent(game, number) {
    const parcel = this.#latest.get(game);
    return Boolean(parcel?.moves[number - parcel.number]);
  }

  /**
   * @param {string} game
   * @param {number} number
   * @param {Api.Move[]} moves
   * @returns {Promise<boolean>} Whether they were all made.
   */
  send(game, number, moves) {
    const parcel = { player: session.me?.id ?? "", game, number, moves };
    this.#stored.value = [...this.#storedBut(parcel), parcel];
    return this.#deliver(parcel);
  }

  /** Send what an earlier visit left. */
  resume() {
    for (const parcel of this.#stored.reload()) {
      const mine = parcel.player === session.me?.id;
      if (mine && !this.movesFrom(parcel.game, parcel.number).length) void this.#deliver(parcel);
    }
  }

  /** @param {Parcel} parcel */
  async #deliver(parcel) {
    const { game, number, moves } = parcel;
    this.#sending.add(parcel);
    this.#latest.set(game, parcel);
    this.changes.tell();
    let [made, error] = [true, /** @type {unknown} */ (undefined)];
    try {
      for (const [index, move] of moves.entries()) {
        made &&= !!(await client.move({ id: game, state: { move_number: number + index } }, move));
      }
    } catch (caught) {
      [made, error] = [false, caught];
    }
    this.#stored.value = this.#storedBut(parcel);
    this.#sending.delete(parcel);
    this.changes.tell();
    if (!made) this.failures.tell({ game, error });
    return made;
  }

  /** @param {Parcel} parcel Other tabs write to the same list. */
  #storedBut({ player, game, number }) {
    return this.#stored
      .reload()
      .filter((other) => other.player !== player || other.game !== game || other.number !== number);
  }
}

export const outbox = new Outbox();
