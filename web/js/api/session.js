// Who is using this page: nobody yet, a guest, or an account.

import { Refusal } from "../client/index.js";
import { Topic } from "../client/topic.js";
import { Stored } from "../stored.js";
import { call, client, newClient } from "./client.js";
import { server, token } from "./server.js";

class Session {
  /** @type {Api.Me | null} */
  me = null;
  changes = new Topic();
  /** The server ended the token: a log-out or a new password elsewhere, or a ban. */
  expiries = new Topic();

  /** Set from an expiry until someone logs in, or has read of it. */
  #expired = new Stored("localStorage", `expired:${server.href}`, false);

  constructor() {
    client.on("ended", () => {
      if (!token.value) return;
      // Another tab may have logged in anew, and then its token is the one to keep.
      if (token.value !== token.reload()) return location.reload();
      const wasHere = this.me !== null;
      this.#forget({ expired: true });
      if (wasHere) this.expiries.tell();
    });
    // Tabs share the token, so one that signs up, logs in or logs out takes the others with it.
    addEventListener("storage", ({ key }) => key === token.key && location.reload());
  }

  get hasAccount() {
    return Boolean(this.me?.username);
  }

  /** Whether this browser had a player, whom the server has logged out. */
  get expired() {
    return this.#expired.value;
  }

  acknowledgeExpiry() {
    this.#expired.value = false;
    this.changes.tell();
  }

  /** Carry on as whoever holds the stored token. */
  async resume() {
    try {
      this.me = token.value ? await call("get", "/v1/me") : null;
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 401)) throw error;
    }
    client.connect();
    this.changes.tell();
  }

  /** @param {Api.Body<"post", "/v1/players">} guest */
  async signUp(guest) {
    const side = newClient();
    await side.signUp(guest);
    await this.#adopt(side.token);
  }

  /** @param {Credentials} credentials */
  async logIn(credentials) {
    const side = newClient();
    await side.logIn(credentials);
    await this.#adopt(side.token);
  }

  /**
   * Make an account of the guest, or of a newcomer. The API makes a newcomer a guest first, and
   * that guest is deleted again if the account is refused.
   * @param {Credentials} credentials
   * @param {Api.Body<"post", "/v1/players">} newcomer
   */
  async register(credentials, newcomer) {
    const side = newClient(client.token);
    if (!this.me) await side.signUp(newcomer);
    try {
      await side.call("patch", "/v1/me", { body: credentials });
    } catch (error) {
      if (!this.me) await side.call("delete", "/v1/me").catch(() => {});
      throw error;
    }
    await this.#adopt(side.token);
  }

  /** @param {Api.Body<"patch", "/v1/me">} changes */
  async update(changes) {
    this.me = await call("patch", "/v1/me", { body: changes });
    this.changes.tell();
  }

  logOut() {
    return this.#leave(() => newClient(client.token).logOut());
  }

  deleteAccount() {
    return this.#leave(() => newClient(client.token).call("delete", "/v1/me"));
  }

  /** @param {() => Promise<unknown>} endToken The socket must not take that for an expiry. */
  async #leave(endToken) {
    const ending = endToken();
    client.token = null;
    try {
      await ending;
    } catch (error) {
      client.token = token.value;
      throw error;
    }
    this.#forget({ expired: false });
  }

  /** @param {string | null} theirs */
  async #adopt(theirs) {
    this.#expired.value = false;
    client.token = token.value = theirs;
    await this.resume();
  }

  /** @param {{expired: boolean}} why */
  #forget({ expired }) {
    this.#expired.value = expired;
    this.me = client.token = token.value = null;
    client.connect();
    this.changes.tell();
  }
}

/** @typedef {{username: string, password: string}} Credentials */

export const session = new Session();
