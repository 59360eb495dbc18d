// The tables at which this page's player waits, and those that have started while they were on
// another page.

import { Topic } from "../client/topic.js";
import { Stored } from "../stored.js";
import { call, client, where } from "./client.js";
import { server } from "./server.js";

class Seats {
  changes = new Topic();
  /** A table has started. @type {Topic<Api.Game>} */
  starts = new Topic();
  /** The server freed a matchmade seat while this page was not connected. */
  lapses = new Topic();

  /** @type {Map<string, Api.Game>} */
  #games = new Map();
  /** Their ids outlive a reload, during which a table may start. */
  #ids = new Stored("sessionStorage", `waiting-at:${server.href}`, /** @type {string[]} */ ([]));

  constructor() {
    client.on("message", (message) => {
      if (message.type === "hello") this.#keepOnly(message.games, message.player?.id);
      if (message.type === "game") this.#note(message.game);
    });
  }

  /** The live matchmade tables that still wait. A daily one needs no one to stand by. */
  get searches() {
    return [...this.#games.values()].filter(
      ({ pace, status }) => pace === "live" && status === "waiting",
    );
  }

  /** The games that have started, and that the player has yet to look at. */
  get started() {
    return [...this.#games.values()].filter(({ status }) => status === "playing");
  }

  /** @param {string} id */
  async leave(id) {
    await call("post", "/v1/games/{game_id}/leave", where(id));
    this.forget(id);
  }

  /**
   * Two searches could both succeed, and no one can keep up with two clocks. So a new one must end
   * any other first.
   */
  async endSearches() {
    for (const { id } of this.searches) await this.leave(id);
  }

  /** @param {Api.Game} game One that started with the player seated, as a tournament's does. */
  add(game) {
    this.#ids.value = [...this.#ids.value, game.id];
    this.#note(game);
  }

  /** @param {string} id */
  forget(id) {
    if (!this.#ids.value.includes(id)) return;
    this.#ids.value = this.#ids.value.filter((other) => other !== id);
    this.#games.delete(id);
    this.changes.tell();
  }

  /** @param {Api.Game} game */
  #note(game) {
    const { id, status } = game;
    const seated = game.seats.some(({ seat, resigned }) => seat === game.you && !resigned);
    const known = this.#ids.value.includes(id);
    if (!seated || !(status === "waiting" || (status === "playing" && known))) {
      return this.forget(id);
    }
    const before = this.#games.get(id);
    if (!known) this.#ids.value = [...this.#ids.value, id];
    this.#games.set(id, game);
    if (status === "playing" && before?.status !== "playing") this.starts.tell(game);
    this.changes.tell();
  }

  /** @param {string[]} ids The player's unfinished games. @param {string} [player] */
  #keepOnly(ids, player) {
    const lapsed = this.searches.some(
      ({ id, seats }) => !ids.includes(id) && seats.some((seat) => seat.player.id === player),
    );
    for (const id of this.#ids.value) if (!ids.includes(id)) this.forget(id);
    if (lapsed) this.lapses.tell();
  }
}

export const seats = new Seats();
