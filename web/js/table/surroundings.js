// What a game's page shows that is not in the game itself: the tables before and after it, who is
// connected, the names of those who have left, and what it did to ratings.

import { call, client, patiently } from "../api/client.js";
import { Refusal } from "../client/index.js";
import { LiveGame } from "./live.js";
import { everySeat, seatName } from "./scene.js";

export class Surroundings {
  /** The game that this one is a rematch of. @type {LiveGame | undefined} */
  earlier;
  /** @type {LiveGame | undefined} */
  rematch;
  /** By seat. Empty until it is known. @type {Map<number, boolean>} */
  online = new Map();
  /** @type {Api.Schemas["SeatRating"][]} */
  ratings = [];

  /** @type {Map<string, string>} */
  #names = new Map();
  /** @type {Set<string>} */
  #begun = new Set();
  #live;
  #signal;

  /** @param {LiveGame} live Its `changes` tell of these too. @param {AbortSignal} signal */
  constructor(live, signal) {
    this.#live = live;
    this.#signal = signal;
    live.changes.listen(() => this.#keepUp());
    this.#keepUp();
  }

  /** @param {string} id Anyone who is, or has been, at this table or the one before. */
  nameOf(id) {
    for (const table of [this.#live, this.earlier, this.rematch]) {
      const place = table && everySeat(table.game).find(({ player }) => player.id === id);
      if (place) return seatName(table.game, place.seat);
      if (table?.game.organiser?.id === id) return table.game.organiser.name;
    }
    this.#once(`name of ${id}`, async () => {
      const input = { path: { player_id: id } };
      const { name } = await call("get", "/v1/players/{player_id}", input, patiently(this.#signal));
      this.#names.set(id, name);
    });
    return this.#names.get(id) ?? "Someone";
  }

  #keepUp() {
    const { game, where } = this.#live;
    const { rematch } = game;
    if (game.you !== null)
      this.#once("earlier", async () => (this.earlier = await this.#earlier()));
    if (rematch) this.#once(rematch, async () => (this.rematch = await this.#open(rematch)));
    this.#once("presence", () => this.#followPresence());
    if (game.rated && game.status === "finished") {
      this.#once("ratings", async () => {
        const read = call("get", "/v1/games/{game_id}/ratings", where, patiently(this.#signal));
        this.ratings = (await read).seats;
      });
    }
  }

  /** A private game does not name the one before it, but that one is among the player's own. */
  async #earlier() {
    const { id, rematch_of, visibility } = this.#live.game;
    if (visibility === "public") return rematch_of ? this.#open(rematch_of) : undefined;
    const input = { query: { player: "me" } };
    const { items } = await call("get", "/v1/games", input, patiently(this.#signal));
    const found = items.find(({ rematch }) => rematch === id);
    return found && this.#open(found.id);
  }

  /** @param {string} id */
  async #open(id) {
    const other = await LiveGame.open({ ...this.#live.where, path: { game_id: id } }, this.#signal);
    other.changes.listen(() => this.#live.changes.tell());
    return other;
  }

  async #followPresence() {
    const options = { ...this.#live.where.query, signal: this.#signal };
    for await (const seats of client.followPresence(this.#live.game.id, options)) {
      this.online = new Map(seats.map(({ seat, online }) => [seat, online]));
      this.#live.changes.tell();
    }
  }

  /**
   * The game can be played without any of this, so a refusal only leaves it out.
   * @param {string} key
   * @param {() => Promise<unknown>} load
   */
  #once(key, load) {
    if (this.#begun.has(key)) return;
    this.#begun.add(key);
    load().then(
      () => this.#signal.aborted || this.#live.changes.tell(),
      (error) => this.#signal.aborted || error instanceof Refusal || reportError(error),
    );
  }
}
