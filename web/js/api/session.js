// Who is using this page: nobody yet, a guest, or an account.

import { Topic } from "../topic.js";
import { call } from "./http.js";
import { Refusal } from "./refusal.js";
import { token } from "./server.js";
import { socket } from "./socket.js";

class Session {
  /** @type {Api.Me | null} */
  me = null;
  changes = new Topic();
  /** The server ended the token: a log-out or a new password elsewhere, or a ban. */
  expiries = new Topic();

  constructor() {
    socket.messages.listen((message) => {
      if (message.type !== "error" || message.problem.code !== "unauthenticated") return;
      if (!token.value) return;
      this.#forget();
      this.expiries.tell();
    });
    // Tabs share the token, so one that signs up, logs in or logs out takes the others with it.
    addEventListener("storage", ({ key }) => key === token.key && location.reload());
  }

  /** Carry on as whoever holds the stored token. */
  async resume() {
    try {
      this.me = token.value ? await call("get", "/v1/me") : null;
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "unauthenticated")) throw error;
      return this.#forget();
    }
    socket.connect();
    this.changes.tell();
  }

  /** @param {string} name */
  async signUp(name) {
    token.value = (await call("post", "/v1/players", { body: { name } })).token;
    await this.resume();
  }

  /**
   * @param {string} username
   * @param {string} password
   */
  async logIn(username, password) {
    token.value = (await call("post", "/v1/tokens", { body: { username, password } })).token;
    await this.resume();
  }

  /** @param {Api.Input<"patch", "/v1/me">["body"]} changes */
  async update(changes) {
    this.me = await call("patch", "/v1/me", { body: changes });
    this.changes.tell();
  }

  async logOut() {
    await call("delete", "/v1/tokens/current");
    this.#forget();
  }

  async deleteAccount() {
    await call("delete", "/v1/me");
    this.#forget();
  }

  #forget() {
    this.me = token.value = null;
    socket.connect();
    this.changes.tell();
  }
}

export const session = new Session();
