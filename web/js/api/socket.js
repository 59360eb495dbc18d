// The page's one socket. It reconnects by itself, and keeps the server's time.

import { Topic } from "../topic.js";
import { Refusal, unreachable } from "./refusal.js";
import { server, token } from "./server.js";

const PING_EVERY_MS = 15_000;
const PATIENCE_MS = 10_000;
const LONGEST_PAUSE_MS = 5_000;

class Socket {
  /** @type {Topic<Api.ServerMessage>} */
  messages = new Topic();
  /** True when the server has said hello; false when the connection is lost. @type {Topic<boolean>} */
  changes = new Topic();
  connected = false;

  /** @type {WebSocket | undefined} */
  #wire;
  /** @type {Map<unknown, {resolve: (done: void) => void, reject: (why: Refusal) => void}>} */
  #unanswered = new Map();
  #lastId = 0;
  #failures = 0;
  /** The one thing that is next: an attempt to connect, a ping, or giving up on an answer. */
  #timer = 0;
  #pingedAt = 0;
  #serverAhead = 0;

  constructor() {
    addEventListener("online", () => this.#check());
    document.addEventListener("visibilitychange", () => document.hidden || this.#check());
  }

  /** Connect afresh, as whoever holds the token now. */
  connect() {
    this.#hangUp();
    const url = new URL("v1/ws", server);
    url.protocol = url.protocol.replace("http", "ws");
    const wire = (this.#wire = new WebSocket(url));
    wire.onopen = () => this.#send({ type: "auth", token: token.value });
    wire.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    wire.onclose = () => this.#lose();
    this.#next(PATIENCE_MS, () => this.#lose());
  }

  /**
   * Send a message and wait for its `ack`.
   * @param {Api.ClientMessage} message
   * @returns {Promise<void>}
   * @throws {Refusal}
   */
  request(message) {
    if (!this.connected) return Promise.reject(unreachable());
    const id = ++this.#lastId;
    this.#send({ ...message, id });
    return new Promise((resolve, reject) => this.#unanswered.set(id, { resolve, reject }));
  }

  /**
   * Call `subscribe` now, if connected, and after every reconnection: a new socket watches nothing.
   * @param {() => void} subscribe
   * @param {AbortSignal} signal
   */
  whenConnected(subscribe, signal) {
    this.changes.listen((connected) => connected && subscribe(), signal);
    if (this.connected && !signal.aborted) subscribe();
  }

  /** The server's time in milliseconds, whatever this device's clock says. */
  now() {
    return Date.now() + this.#serverAhead;
  }

  /** @param {Api.ClientMessage} message */
  #send(message) {
    if (this.#wire?.readyState === WebSocket.OPEN) this.#wire.send(JSON.stringify(message));
  }

  /** @param {Api.ServerMessage} message */
  #receive(message) {
    if (message.type === "hello") {
      this.connected = true;
      this.#failures = 0;
      this.#ping();
      this.changes.tell(true);
    } else if (message.type === "pong") {
      this.#serverAhead = Date.parse(message.server_time) - (this.#pingedAt + Date.now()) / 2;
      this.#next(PING_EVERY_MS, () => this.#ping());
    } else if (message.type === "ack" || message.type === "error") {
      const waiting = this.#unanswered.get(message.id);
      this.#unanswered.delete(message.id);
      if (message.type === "ack") waiting?.resolve();
      else waiting?.reject(new Refusal(message.problem));
    }
    this.messages.tell(message);
  }

  /** A dead connection can look open for minutes. Only a missing `pong` shows it. */
  #ping() {
    this.#pingedAt = Date.now();
    this.#send({ type: "ping" });
    this.#next(PATIENCE_MS, () => this.#lose());
  }

  /** The device has woken or found a network, so do not wait for the timer. */
  #check() {
    if (this.connected) this.#ping();
    else if (this.#failures && !this.#wire) this.connect();
  }

  #lose() {
    this.#hangUp();
    this.changes.tell(false);
    // At random, so that a restarted server is not met by every page at once.
    const pause = Math.min(LONGEST_PAUSE_MS, 500 * 2 ** this.#failures++);
    this.#next(pause * (0.5 + Math.random() / 2), () => this.connect());
  }

  #hangUp() {
    const wire = this.#wire;
    if (wire) {
      wire.onmessage = wire.onclose = null;
      // Browsers log an error for a socket that is closed while it is still opening.
      if (wire.readyState === WebSocket.CONNECTING) wire.onopen = () => wire.close();
      else wire.close();
    }
    this.#wire = undefined;
    this.connected = false;
    for (const { reject } of this.#unanswered.values()) reject(unreachable());
    this.#unanswered.clear();
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} step
   */
  #next(milliseconds, step) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(step, milliseconds);
  }
}

export const socket = new Socket();
