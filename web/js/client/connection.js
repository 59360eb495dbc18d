// A client's one socket. It reconnects by itself, notices silence, and keeps the server's time.

/** @import * as Api from "../../types/api.js" */
import { Refusal, unreachable } from "./refusal.js";
import { backoff } from "./retry.js";
import { openSocket } from "./socket.js";
import { Topic } from "./topic.js";

const POLICY_VIOLATION = 1008;

/** A dead connection can look open for minutes. Only a missing `pong` shows it. */
const PING_EVERY_MS = { following: 2000, idle: 15_000 };
/** After this long without an answer, say so. It may only be slow, so the socket is kept. */
const DOUBT_MS = 2000;
const PATIENCE_MS = 10_000;

/**
 * @typedef {object} Owner
 * @property {URL} server
 * @property {() => string | null} token
 * @property {() => Promise<unknown>} probe Fails if the server cannot be reached.
 * @property {(refusal: Refusal) => void} onExpelled The server will not have this token.
 */

export class Connection {
  /** @type {Topic<Api.ServerMessage>} */
  messages = new Topic();
  /** Tells `online` whenever it changes. @type {Topic<boolean>} */
  changes = new Topic();
  /** False from when the server stops answering until it answers again. */
  online = true;
  /** Whether the server has said hello on the present socket. */
  greeted = false;
  /** How many games are being followed. Their players must learn of a loss sooner. */
  followers = 0;

  #owner;
  /** Aborts when the socket is no longer wanted. @type {AbortController | undefined} */
  #wanted;
  /** @type {ReturnType<typeof openSocket> | undefined} */
  #socket;
  /** @type {Map<unknown, {resolve: (done: void) => void, reject: (why: Refusal) => void}>} */
  #unanswered = new Map();
  #lastId = 0;
  #failures = 0;
  /** The server's last word about the socket as a whole. @type {Refusal | undefined} */
  #complaint;
  /** The one thing that is next: an attempt to connect, a ping, or giving up on an answer. */
  #cancelNext = () => {};
  /** @type {number | undefined} */
  #pingedAt;
  #serverAhead = 0;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /** Connect, and stay connected until `close`. */
  open() {
    if (this.#wanted) return;
    if (!globalThis.WebSocket) {
      throw new Error("There is no WebSocket here. Use Node 22, or --experimental-websocket.");
    }
    const { signal } = (this.#wanted = new AbortController());
    const page = globalThis.document;
    if (page) {
      addEventListener("offline", () => this.#lose(), { signal });
      addEventListener("online", () => this.check(), { signal });
      page.addEventListener("visibilitychange", () => page.hidden || this.check(), { signal });
    }
    this.#connect();
  }

  /** If it is open, connect afresh as whoever holds the token now. */
  renew() {
    if (this.#wanted) this.#connect();
  }

  close() {
    this.#wanted?.abort();
    this.#wanted = undefined;
    this.#hangUp();
    this.#setOnline(true);
  }

  /** There is reason to think that the network has come or gone, so do not wait for a timer. */
  check() {
    if (!this.#wanted) return;
    if (this.greeted) this.#ping();
    else if (!this.#socket) this.#connect();
  }

  /**
   * Send a message and wait for its `ack`.
   * @param {Api.ClientMessage} message
   * @returns {Promise<void>}
   * @throws {Refusal}
   */
  request(message) {
    if (!this.greeted) return Promise.reject(unreachable());
    const id = ++this.#lastId;
    this.#send({ ...message, id });
    return new Promise((resolve, reject) => this.#unanswered.set(id, { resolve, reject }));
  }

  /** The server's time in milliseconds, whatever this device's clock says. */
  now() {
    return Date.now() + this.#serverAhead;
  }

  #connect() {
    this.#hangUp();
    const url = new URL("v1/ws", this.#owner.server);
    url.protocol = url.protocol.replace("http", "ws");
    const { wire } = (this.#socket = openSocket(url));
    wire.onopen = () => this.#send({ type: "auth", token: this.#owner.token() });
    wire.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    wire.onclose = ({ code }) => this.#closed(code);
    // Node tells of a socket that could not be opened only here.
    wire.onerror = () => this.#lose();
    this.#next(PATIENCE_MS, () => this.#lose());
  }

  /** @param {Api.ClientMessage} message */
  #send(message) {
    const wire = this.#socket?.wire;
    if (wire?.readyState === WebSocket.OPEN) wire.send(JSON.stringify(message));
  }

  /** @param {Api.ServerMessage} message */
  #receive(message) {
    if (message.type === "hello") {
      this.greeted = true;
      this.#ping();
    } else if (message.type === "pong") {
      const now = Date.now();
      const trip = now - (this.#pingedAt ?? now);
      // A slow answer says little of when the server wrote it.
      if (trip < DOUBT_MS || !this.#serverAhead) {
        this.#serverAhead = Date.parse(message.server_time) - (now - trip / 2);
      }
      this.#pingedAt = undefined;
      this.#failures = 0;
      this.#next(PING_EVERY_MS[this.followers ? "following" : "idle"], () => this.#ping());
    } else if (message.type === "ack" || message.type === "error") {
      const waiting = this.#unanswered.get(message.id);
      this.#unanswered.delete(message.id);
      if (message.type === "ack") waiting?.resolve();
      else if (waiting) waiting.reject(new Refusal(message.problem));
      else this.#complaint = new Refusal(message.problem);
    }
    if (this.greeted) this.#setOnline(true);
    this.messages.tell(message);
  }

  #ping() {
    if (this.#pingedAt !== undefined) return;
    this.#pingedAt = Date.now();
    this.#send({ type: "ping" });
    this.#next(DOUBT_MS, () => {
      this.#next(PATIENCE_MS - DOUBT_MS, () => this.#lose());
      this.#setOnline(false);
    });
  }

  /** @param {number} code */
  #closed(code) {
    const complaint = this.#complaint;
    const mendable = complaint && (complaint.code === "too_slow" || complaint.retryAfter !== null);
    if (code !== POLICY_VIOLATION || mendable) return this.#lose();
    this.close();
    const detail = "the server will not take this token; log in again";
    this.#owner.onExpelled(complaint ?? new Refusal({ code: "unauthenticated", detail }));
  }

  #lose() {
    const asked = 1000 * (this.#complaint?.retryAfter ?? 0);
    this.#hangUp();
    this.#next(asked + backoff(this.#failures++), () => this.#reconnect());
    this.#setOnline(false);
  }

  /** Browsers hold back a socket, for up to a minute, after others have failed. So ask first. */
  #reconnect() {
    let current = true;
    this.#cancelNext = () => (current = false);
    this.#owner.probe().then(
      () => current && this.#connect(),
      () => current && this.#lose(),
    );
  }

  #hangUp() {
    if (this.#socket) {
      const { wire, hangUp } = this.#socket;
      wire.onopen = wire.onmessage = wire.onclose = wire.onerror = null;
      hangUp();
    }
    this.#cancelNext();
    this.#socket = this.#pingedAt = this.#complaint = undefined;
    this.greeted = false;
    for (const { reject } of this.#unanswered.values()) reject(unreachable());
    this.#unanswered.clear();
  }

  /** @param {boolean} online */
  #setOnline(online) {
    if (online === this.online) return;
    this.online = online;
    this.changes.tell(online);
  }

  /** @param {number} milliseconds @param {() => void} step */
  #next(milliseconds, step) {
    this.#cancelNext();
    const timer = setTimeout(step, milliseconds);
    this.#cancelNext = () => clearTimeout(timer);
  }
}
