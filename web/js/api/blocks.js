// The players whom this page's player has blocked. The server keeps the list, for every device.

import { Topic } from "../client/topic.js";
import { call } from "./client.js";
import { session } from "./session.js";

class Blocks {
  changes = new Topic();

  /** @type {Set<string>} */
  #ids = new Set();
  /** Counts this page's own changes, so that a list which was read before one does not undo it. */
  #edits = 0;

  constructor() {
    session.changes.listen(() => session.me || this.#set([]));
  }

  /** @param {string} id */
  has(id) {
    return this.#ids.has(id);
  }

  /** Read the list, which another device may have changed. */
  async load() {
    const edits = this.#edits;
    const { items } = await call("get", "/v1/me/blocks");
    if (edits === this.#edits) this.#set(items.map(({ id }) => id));
    return items;
  }

  /** @param {string} id */
  async add(id) {
    await call("put", "/v1/me/blocks/{player_id}", { path: { player_id: id } });
    this.#edits++;
    this.#set([...this.#ids, id]);
  }

  /** @param {string} id */
  async remove(id) {
    await call("delete", "/v1/me/blocks/{player_id}", { path: { player_id: id } });
    this.#edits++;
    this.#set([...this.#ids].filter((other) => other !== id));
  }

  /** @param {string[]} ids */
  #set(ids) {
    const before = this.#ids;
    this.#ids = new Set(ids);
    if (before.size !== this.#ids.size || ids.some((id) => !before.has(id))) this.changes.tell();
  }
}

export const blocks = new Blocks();
