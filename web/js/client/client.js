/** @import * as Api from "../../types/api.js" */
/** @import { Call } from "./http.js" */
import { Connection } from "./connection.js";
import { isRepeatable, keyed, send } from "./http.js";
import { Refusal } from "./refusal.js";
import { retrying } from "./retry.js";
import { looped, Streams } from "./streams.js";
import { Topic } from "./topic.js";

const PATIENCE_MS = 20_000;
/** A clock may be running, so a move is tried often, and no attempt is waited for long. */
const MOVE = { longestPause: 750, patienceOffline: 2000 };
/** What a move is told when the clock, another device or a pause got there first. */
const OVERTAKEN = ["stale_move", "game_not_playing", "game_paused"];

/** One player's, or one spectator's, way to one server. */
export class Client {
  #token;
  #retrySeconds;
  #connection;
  #streams;
  /** @type {Topic<Refusal>} */
  #endings = new Topic();
  /** Aborts on `close`, and is then replaced. */
  #running = new AbortController();

  /**
   * @param {string | URL} server Such as `https://example.com`. It may have a path.
   * @param {{token?: string | null, retrySeconds?: number}} [options] `retrySeconds` is how long
   *   a call goes on trying while the server is away or busy.
   */
  constructor(server, { token = null, retrySeconds = 60 } = {}) {
    if (!/^https?:\/\//i.test(String(server)) || !URL.canParse(server)) {
      throw new TypeError(`"${server}" is not a server's address, such as http://localhost:8000`);
    }
    const { origin, pathname } = new URL(server);
    /** @readonly */
    this.server = new URL(origin + pathname.replace(/\/*$/, "/"));
    this.#token = token;
    this.#retrySeconds = retrySeconds;
    this.#connection = new Connection({
      server: this.server,
      token: () => this.#token || null,
      probe: () => this.#probe(),
      onExpelled: (refusal) => this.#end(refusal),
    });
    this.#streams = new Streams(this.#connection);
  }

  /** Keep it to be the same player next time. Setting it reconnects as its holder. */
  get token() {
    return this.#token;
  }

  set token(token) {
    if (token === this.#token) return;
    this.#token = token;
    this.#connection.renew();
  }

  /** False while the socket is wanted, and the server does not answer on it. */
  get online() {
    return this.#connection.online;
  }

  /** The server's time in milliseconds, to count down to a `deadline`. It needs the socket. */
  now() {
    return this.#connection.now();
  }

  /**
   * Call any route. It waits as `Retry-After` says, and tries again wherever that is safe.
   * @template {Api.Method} M
   * @template {Api.Route<M>} R
   * @param {M} method
   * @param {R} route As the OpenAPI file has it, such as `/v1/games/{game_id}`.
   * @param {Api.Input<M, R>} [input]
   * @param {{signal?: AbortSignal, retrySeconds?: number}} [options]
   * @returns {Promise<Api.Output<M, R>>}
   * @throws {Refusal}
   */
  async call(method, route, input, { signal, retrySeconds = this.#retrySeconds } = {}) {
    const call = keyed({ .../** @type {object | undefined} */ (input), method, route });
    const policy = this.#policy(retrySeconds, signal, isRepeatable(call));
    const token = this.#token;
    return retrying(() => this.#attempt(call, token, PATIENCE_MS, policy.signal), policy);
  }

  /**
   * Become a new guest.
   * @param {Api.Body<"post", "/v1/players">} body
   */
  async signUp(body) {
    const { token, ...player } = await this.#anonymously({ route: "/v1/players", body });
    this.token = token;
    return /** @type {Api.Player} */ (player);
  }

  /** @param {Api.Body<"post", "/v1/tokens">} body */
  async logIn(body) {
    this.token = (await this.#anonymously({ route: "/v1/tokens", body })).token;
  }

  /** End the token, and stop everything. */
  async logOut() {
    this.close();
    await this.call("delete", "/v1/tokens/current");
    this.token = null;
  }

  /**
   * Make a move, trying for as long as it takes. It can never be played twice.
   * @param {{id: string, state: {move_number: number} | null}} game The position that it answers.
   * @param {Api.Body<"post", "/v1/games/{game_id}/moves">["move"]} move
   * @param {{signal?: AbortSignal}} [options]
   * @returns {Promise<Api.Update | null>} Null if the game had moved on, so it was not made.
   * @throws {Refusal}
   */
  async move({ id, state }, move, { signal } = {}) {
    if (!state) throw new TypeError(`game ${id} has not started, so it awaits no move`);
    const body = { move_number: state.move_number, move };
    const call = {
      method: "post",
      route: "/v1/games/{game_id}/moves",
      path: { game_id: id },
      body,
    };
    const policy = { ...this.#policy(Infinity, signal, true), longestPause: MOVE.longestPause };
    const token = this.#token;
    const attempt = async () => {
      // A request that was sent into a dead network would hang, so start anew at any change.
      const stale = new AbortController();
      this.#connection.changes.listen(() => stale.abort(), stale.signal);
      const patience = this.online ? PATIENCE_MS : MOVE.patienceOffline;
      const either = AbortSignal.any([policy.signal, stale.signal]);
      return this.#attempt(call, token, patience, either).finally(() => stale.abort());
    };
    if (this.online) this.check();
    try {
      const update = await retrying(attempt, policy);
      this.#streams.updates.tell(update);
      return update;
    } catch (error) {
      if (error instanceof Refusal && OVERTAKEN.includes(error.code)) return null;
      throw error;
    }
  }

  /**
   * A game as it goes on: each item has the newest Game, and every event since the last item.
   * It goes on after the game's end, for chat and a rematch, until the loop is left.
   * @param {string} id
   * @param {Api.Following & {signal?: AbortSignal}} [options]
   * @returns {AsyncGenerator<Api.Update, void>}
   * @throws {Refusal} If the game may not be seen, or the token ends.
   */
  follow(id, { signal, ...options } = {}) {
    return this.#loop(
      (onUpdate, onError, over) => this.#streams.game(id, options, onUpdate, onError, over),
      (older, { game, events }) => ({ game, events: [...older.events, ...events] }),
      signal,
    );
  }

  /**
   * The public tables that wait for players: the whole list, whenever it changes.
   * @param {{signal?: AbortSignal}} [options]
   * @returns {AsyncGenerator<Api.GameSummary[], void>}
   */
  followLobby({ signal } = {}) {
    return this.#loop(
      (onGames, onError, over) => this.#streams.lobby(onGames, onError, over),
      (_, games) => games,
      signal,
    );
  }

  /**
   * Who at a table is connected: every taken seat, whenever one changes.
   * @param {string} id
   * @param {{invite?: string, signal?: AbortSignal}} [options]
   * @returns {AsyncGenerator<Api.SeatPresence[], void>}
   * @throws {Refusal} If the game may not be seen, or the token ends.
   */
  followPresence(id, { invite, signal } = {}) {
    return this.#loop(
      (onSeats, onError, over) => this.#streams.presence(id, invite, onSeats, onError, over),
      (_, seats) => seats,
      signal,
    );
  }

  /**
   * The games that hold a seat for the player: the whole list, whenever it changes.
   * @param {{signal?: AbortSignal}} [options]
   * @returns {AsyncGenerator<Api.Game[], void>}
   */
  followInvitations({ signal } = {}) {
    return this.#loop(
      (onGames, _, over) => this.#streams.invitations(onGames, over),
      (_, games) => games,
      signal,
    );
  }

  /**
   * @template {keyof Api.News} Type
   * @param {Type} type
   * @param {(news: Api.News[Type]) => void} listener
   * @param {{signal?: AbortSignal}} [options]
   */
  on(type, listener, { signal } = {}) {
    /** @type {{[T in keyof Api.News]: Topic<Api.News[T]>}} */
    const topics = {
      message: this.#connection.messages,
      online: this.#connection.changes,
      ended: this.#endings,
    };
    if (!Object.hasOwn(topics, type)) {
      throw new TypeError(`there is no news of "${type}"; use ${Object.keys(topics).join(", ")}`);
    }
    topics[type].listen(listener, signal);
  }

  /** Open the socket without following anything, to hear of one's own games and invitations. */
  connect() {
    this.#connection.open();
  }

  /** Test the socket now, as when a deadline has passed with no news. */
  check() {
    this.#connection.check();
  }

  /** Close the socket, end every loop, and give up every call. The client can be used again. */
  close() {
    this.#running.abort();
    this.#running = new AbortController();
    this.#connection.close();
  }

  /**
   * @template T
   * @param {Parameters<typeof looped<T>>[0]} start
   * @param {(older: T, newer: T) => T} join
   * @param {AbortSignal} [signal]
   */
  #loop(start, join, signal) {
    /** @type {typeof start} */
    const connectAndStart = (onItem, onError, over) => {
      this.connect();
      this.#endings.listen(onError, over);
      start(onItem, onError, over);
    };
    return looped(connectAndStart, join, this.#until(signal));
  }

  /** @param {number} seconds @param {AbortSignal | undefined} signal @param {boolean} repeatable */
  #policy(seconds, signal, repeatable) {
    return { seconds, repeatable, signal: this.#until(signal), network: this.#connection.changes };
  }

  /** @param {AbortSignal} [signal] */
  #until(signal) {
    return signal ? AbortSignal.any([signal, this.#running.signal]) : this.#running.signal;
  }

  /** @param {Omit<Call, "method">} call Without the token, which may have ended. */
  #anonymously(call) {
    const policy = this.#policy(this.#retrySeconds, undefined, true);
    const post = () => this.#attempt({ ...call, method: "post" }, null, PATIENCE_MS, policy.signal);
    return retrying(post, policy);
  }

  /** @param {Call} call @param {string | null} token @param {number} patience @param {AbortSignal} signal */
  async #attempt(call, token, patience, signal) {
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), patience);
    try {
      const answer = await send(this.server, token, call, AbortSignal.any([signal, late.signal]));
      if (!this.online) this.check();
      return answer;
    } catch (error) {
      // At `/v1/tokens`, a 401 to a POST is about the password.
      const logIn = call.method === "post" && call.route === "/v1/tokens";
      const ended = error instanceof Refusal && error.status === 401 && !logIn;
      if (ended && token && token === this.#token) this.#end(error);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Any answer of the server's own will do, even a refusal. */
  async #probe() {
    const call = { method: "get", route: "/v1/site" };
    try {
      await this.#attempt(call, null, PATIENCE_MS / 4, this.#running.signal);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "unreachable") throw error;
    }
  }

  /** @param {Refusal} refusal The server will never take this token again, so stop using it. */
  #end(refusal) {
    this.#connection.close();
    this.#token = null;
    this.#endings.tell(refusal);
  }
}
