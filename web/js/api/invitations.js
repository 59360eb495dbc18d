// The games that hold a seat for this page's player.

import { Refusal } from "../client/index.js";
import { Topic } from "../client/topic.js";
import { client } from "./client.js";
import { session } from "./session.js";

class Invitations {
  /** @type {Api.Game[]} */
  games = [];
  changes = new Topic();

  #following = new AbortController();

  constructor() {
    session.changes.listen(() => this.#follow());
  }

  /** @param {string} id It is answered, whether or not the socket has said so yet. */
  forget(id) {
    this.#set(this.games.filter((game) => game.id !== id));
  }

  async #follow() {
    this.#following.abort();
    const { signal } = (this.#following = new AbortController());
    this.#set([]);
    if (!session.me) return;
    try {
      for await (const games of client.followInvitations({ signal })) this.#set(games);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error; // The token has ended, and the session says so.
    }
  }

  /** @param {Api.Game[]} games */
  #set(games) {
    this.games = games;
    this.changes.tell();
  }
}

export const invitations = new Invitations();
