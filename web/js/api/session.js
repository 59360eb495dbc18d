// Who is using this page: nobody yet, a guest, or an account. For an account the page keeps only a
// play token, so whoever finds the browser open cannot take the account over.

/** @import { Client } from "../client/index.js" */
import { Refusal } from "../client/index.js";
import { Topic } from "../client/topic.js";
import { Stored } from "../stored.js";
import { catalogue } from "./catalogue.js";
import { call, client, newClient } from "./client.js";
import { giveUpSeats } from "./guest.js";
import { server, token } from "./server.js";

const PATIENCE_WITH_A_TAB_MS = 30_000;

class Session {
  /** @type {Api.Me | null} */
  me = null;
  /** The server's word that the stored token's player is banned. @type {Refusal | null} */
  ban = null;
  changes = new Topic();
  /** The server ended the token: a log-out or a new password elsewhere, or a ban. */
  expiries = new Topic();

  /** From an expiry until someone logs in, or has read of it: the server's `reason`, or else true. */
  #expired = new Stored(
    "localStorage",
    `expired:${server.href}`,
    /** @type {string | boolean} */ (false),
  );
  #endingToken = false;
  /** Until this time, the token's end may be the doing of another tab, which will replace it. */
  #endExpected = new Stored("localStorage", `ending:${server.href}`, 0);

  constructor() {
    client.on("ended", (refusal) => {
      if (refusal.code !== "banned") return this.#expire(refusal);
      this.#sitOut(refusal);
      this.#begin();
      this.expiries.tell();
    });
    // Tabs share the token, so one that signs up, logs in or logs out takes the others with it.
    addEventListener("storage", ({ key }) => {
      const theirs = key === token.key && !this.#endingToken;
      if (theirs && token.reload() !== client.token) location.reload();
    });
  }

  get hasAccount() {
    return Boolean(this.me?.account);
  }

  /** Some sites show nothing to visitors. */
  get mayRead() {
    return this.me !== null || catalogue.site.anonymous_reads;
  }

  /** Why the server ended this browser's token: its `reason`, `unknown`, or null if it has not. */
  get expiryReason() {
    const { value } = this.#expired;
    return value === true ? "unknown" : value || null;
  }

  /** Whether this browser had a player, whom the server has logged out, and who can come back. */
  get expired() {
    return this.expiryReason !== null && this.expiryReason !== "deleted";
  }

  /** @param {Refusal} ban A newer word of it, since a moderator may change its reason or its end. */
  noteBan(ban) {
    this.ban = ban;
    this.changes.tell();
  }

  acknowledgeExpiry() {
    this.#expired.value = false;
    this.changes.tell();
  }

  /** Carry on as whoever holds the stored token. */
  async resume() {
    client.token = token.value;
    try {
      this.me = token.value ? await call("get", "/v1/me") : null;
      this.ban = null;
      if (this.me?.account && this.me.scope === "full") {
        await call("patch", "/v1/tokens/current", { body: { scope: "play" } });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "banned") this.#sitOut(error);
      else if (error.status !== 401) throw error;
    }
    this.#begin();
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
    await side.logIn({ ...credentials, scope: "play" });
    try {
      await this.#retireGuest();
    } catch (error) {
      await this.lock(side);
      throw error;
    }
    await this.#adopt(side.token);
  }

  /**
   * Make an account of the guest, or of a newcomer. The API makes a newcomer a guest first, and
   * that guest is deleted again if the account is refused.
   * @param {Credentials} credentials
   * @param {Api.Body<"post", "/v1/players">} newcomer
   */
  async register(credentials, newcomer) {
    const guest = newClient(client.token);
    if (!this.me) await guest.signUp(newcomer);
    try {
      await guest.call("patch", "/v1/me", { body: credentials });
    } catch (error) {
      if (!this.me) await guest.call("delete", "/v1/me").catch(() => {});
      throw error;
    }
    await this.#adopt(guest.token);
  }

  /** @param {string} name */
  async rename(name) {
    this.me = await call("patch", "/v1/me", { body: { name } });
    this.changes.tell();
  }

  /**
   * A client with a full token, to be passed to `lock` after use. A guest has no password, and
   * their own token is full.
   * @param {string} password
   */
  async unlock(password) {
    if (!this.hasAccount) return newClient(client.token);
    const owner = newClient();
    await owner.logIn({ username: this.me?.username ?? "", password }).catch(blamePassword);
    return owner;
  }

  /** @param {Client} owner If its token cannot be ended just now, no one holds it any longer. */
  async lock(owner) {
    if (owner.token !== client.token) await owner.logOut().catch(() => {});
  }

  /** @param {string} present @param {string} password */
  async changePassword(present, password) {
    const owner = await this.unlock(present);
    await this.#outliveToken(owner, async () => {
      // This ends every token but the one that asks, so that one is narrowed and kept.
      await owner.call("patch", "/v1/me", { body: { password, current_password: present } });
      await this.#adopt(owner.token);
    });
  }

  /** @param {string} present The password. @param {string | null} email */
  async changeEmail(present, email) {
    const owner = await this.unlock(present);
    const body = { email, current_password: present };
    await owner.call("patch", "/v1/me", { body }).finally(() => this.lock(owner));
  }

  /**
   * Set a forgotten password, and log in with it, unless someone else is using this browser.
   * @param {string} code
   * @param {string} password
   * @returns {Promise<string>} The account's username.
   */
  async resetPassword(code, password) {
    const [side, body] = [newClient(client.token), { code, password }];
    let username = "";
    await this.#outliveToken(side, async () => {
      ({ username } = await side.call("post", "/v1/password-resets/confirm", { body }));
      if (this.ban || (this.me && this.me.username !== username)) return this.#begin();
      await this.logIn({ username, password });
    });
    return username;
  }

  async logOut() {
    // The server takes no request from a banned player, so their token is only let go.
    if (this.ban) return this.#forget({ expired: false });
    await this.#retireGuest();
    const side = newClient(client.token);
    await this.#outliveToken(side, () => side.logOut());
    this.#forget({ expired: false });
  }

  /** @param {string} password */
  async deleteAccount(password) {
    const owner = await this.unlock(password);
    await this.#outliveToken(owner, () => owner.call("delete", "/v1/me"));
    this.#forget({ expired: false });
  }

  /**
   * Do something that ends this page's token, without taking that for an expiry.
   * @param {Client} side The client that does it.
   * @param {() => Promise<unknown>} work
   */
  async #outliveToken(side, work) {
    client.close();
    this.#endingToken = true;
    this.#endExpected.value = Date.now() + PATIENCE_WITH_A_TAB_MS;
    try {
      await work();
    } catch (error) {
      await this.lock(side);
      this.#begin();
      throw error;
    } finally {
      this.#endingToken = false;
      this.#endExpected.value = 0;
    }
  }

  async #retireGuest() {
    if (this.me && !this.hasAccount) await giveUpSeats();
  }

  /** @param {string | null} theirs */
  async #adopt(theirs) {
    this.#expired.value = false;
    token.value = theirs;
    await this.resume();
  }

  /** @param {Refusal} ban The token stays in storage, since it works again when the ban ends. */
  #sitOut(ban) {
    this.ban = ban;
    this.me = client.token = null;
  }

  /** @param {Refusal} refusal */
  #expire(refusal) {
    const dead = token.value;
    if (!dead) return;
    // Another tab may have logged in anew, and then its token is the one to keep.
    if (dead !== token.reload()) return location.reload();
    if (Date.now() < this.#endExpected.reload()) {
      setTimeout(() => token.value === dead && this.#expire(refusal), 250);
      return;
    }
    const wasHere = this.me !== null;
    this.#forget({ expired: refusal.reason ?? true });
    if (wasHere) this.expiries.tell();
  }

  /** @param {{expired: string | boolean}} why */
  #forget({ expired }) {
    this.#expired.value = expired;
    this.me = this.ban = client.token = token.value = null;
    this.#begin();
  }

  #begin() {
    if (this.mayRead) client.connect();
    this.changes.tell();
  }
}

/** @param {unknown} error From a log-in whose username is known to be right. */
function blamePassword(error) {
  if (!(error instanceof Refusal && error.status === 401)) throw error;
  throw new Refusal({
    code: error.code,
    field: "current_password",
    detail: "that is not your password",
  });
}

/** @typedef {{username: string, password: string}} Credentials */

export const session = new Session();
