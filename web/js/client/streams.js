// Following what the socket brings, with nothing lost or repeated when it is replaced.

/** @import * as Api from "../../types/api.js" */
/** @import { Connection } from "./connection.js" */
import { Refusal } from "./refusal.js";
import { retrying } from "./retry.js";
import { Topic } from "./topic.js";

/** @typedef {(error: unknown) => void} OnError */

export class Streams {
  /** Every game's news, from the socket and from the answers to moves. @type {Topic<Api.Update>} */
  updates = new Topic();

  #connection;
  /** How many follow each stream. @type {Map<string, number>} */
  #followers = new Map();
  /** They come unasked, so they are kept for whoever follows later. @type {Map<string, Api.Game>} */
  #invitations = new Map();
  #invitationChanges = new Topic();

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    connection.messages.listen((message) => message.type === "game" && this.updates.tell(message));
    connection.messages.listen((message) => this.#keepInvitations(message));
  }

  /**
   * Deliver each of a game's events once and in order.
   * @param {string} id
   * @param {Api.Following} options
   * @param {(update: Api.Update) => void} onUpdate
   * @param {OnError} onError
   * @param {AbortSignal} signal
   */
  game(id, { after = 0, invite }, onUpdate, onError, signal) {
    /** @type {Api.Game | undefined} */
    let last;
    this.updates.listen(({ game, events: all }) => {
      if (game.id !== id) return;
      const events = all.filter(({ seq }) => seq > after);
      // A player's own games arrive unasked, from wherever they stand. Those messages may leave a
      // gap, which the answer to `watch` will fill.
      if (after + events.length !== game.seq) return;
      // With no event it is a repeat, unless something such as a name has changed.
      if (!events.length && JSON.stringify(game) === JSON.stringify(last)) return;
      [after, last] = [game.seq, game];
      onUpdate({ game, events });
    }, signal);

    this.#connection.followers++;
    signal.addEventListener("abort", () => this.#connection.followers--);
    this.#connection.check(); // The next ping was timed for a socket that followed nothing.
    this.#subscribe(id, () => ({ type: "watch", game: id, after, invite }), onError, signal);
    // A player's own game goes on arriving, so that a page can say when it is their move there.
    this.#unsubscribe(
      id,
      () => (last?.you ?? null) === null && { type: "unwatch", game: id },
      signal,
    );
  }

  /**
   * @param {(games: Api.GameSummary[]) => void} onGames Gets the whole list, whenever it changes.
   * @param {OnError} onError
   * @param {AbortSignal} signal
   */
  lobby(onGames, onError, signal) {
    /** @type {Api.GameSummary[]} */
    let games = [];
    this.#connection.messages.listen((message) => {
      if (message.type === "lobby") onGames((games = message.games));
      if (message.type !== "lobby_changes") return;
      const outdated = new Set([...message.gone, ...message.games.map(({ id }) => id)]);
      games = [...games.filter(({ id }) => !outdated.has(id)), ...message.games];
      onGames(games.sort((a, b) => (a.id < b.id ? 1 : -1)));
    }, signal);
    this.#subscribe("", () => ({ type: "watch_lobby", changes: true }), onError, signal);
    this.#unsubscribe("", () => ({ type: "unwatch_lobby" }), signal);
  }

  /**
   * @param {string} game
   * @param {string | undefined} invite
   * @param {(seats: Api.SeatPresence[]) => void} onSeats Gets every seat, whenever one changes.
   * @param {OnError} onError
   * @param {AbortSignal} signal
   */
  presence(game, invite, onSeats, onError, signal) {
    this.#connection.messages.listen((message) => {
      if (message.type === "presence" && message.game === game) onSeats(message.seats);
    }, signal);
    const key = `presence of ${game}`;
    this.#subscribe(key, () => ({ type: "watch_presence", game, invite }), onError, signal);
    this.#unsubscribe(key, () => ({ type: "unwatch_presence", game }), signal);
  }

  /**
   * @param {(games: Api.Game[]) => void} onGames Gets the whole list, whenever it changes.
   * @param {AbortSignal} signal
   */
  invitations(onGames, signal) {
    const tell = () => onGames([...this.#invitations.values()]);
    this.#invitationChanges.listen(tell, signal);
    if (this.#connection.greeted) tell();
  }

  /** @param {Api.ServerMessage} message */
  #keepInvitations(message) {
    // A new socket is told afresh of those that still stand.
    if (message.type === "hello") this.#invitations.clear();
    else if (message.type === "invitation") this.#invitations.set(message.game.id, message.game);
    else if (message.type === "invitation_ended") this.#invitations.delete(message.game);
    else return;
    this.#invitationChanges.tell();
  }

  /**
   * Ask now, if connected, and after every `hello`: a new socket watches nothing.
   * @param {string} key
   * @param {() => Api.ClientMessage} message
   * @param {OnError} onError
   * @param {AbortSignal} signal
   */
  #subscribe(key, message, onError, signal) {
    const connection = this.#connection;
    const ask = async () => connection.greeted && connection.request(message()).catch(unlessLost);
    const policy = { seconds: Infinity, repeatable: true, signal };
    const subscribe = () => retrying(ask, policy).catch(onError);
    this.#followers.set(key, (this.#followers.get(key) ?? 0) + 1);
    connection.messages.listen(({ type }) => type === "hello" && subscribe(), signal);
    void subscribe();
  }

  /**
   * A socket has one stream of each game, so only its last follower may stop it.
   * @param {string} key
   * @param {() => Api.ClientMessage | false} message
   * @param {AbortSignal} signal
   */
  #unsubscribe(key, message, signal) {
    signal.addEventListener("abort", () => {
      const left = (this.#followers.get(key) ?? 1) - 1;
      if (left) return void this.#followers.set(key, left);
      this.#followers.delete(key);
      const farewell = message();
      if (farewell) this.#connection.request(farewell).catch(() => {}); // A lost socket does as well.
    });
  }
}

/** @param {unknown} error If the socket was lost, the next one subscribes. */
function unlessLost(error) {
  if (!(error instanceof Refusal && error.code === "unreachable")) throw error;
}

/**
 * Turn a source that calls back into a loop. What comes while the loop's body runs is joined into
 * one item, so a slow reader never acts on old news.
 * @template T
 * @param {(onItem: (item: T) => void, onError: OnError, signal: AbortSignal) => void} start
 * @param {(older: T, newer: T) => T} join
 * @param {AbortSignal} signal Ends the loop, quietly.
 * @returns {AsyncGenerator<T, void>}
 */
export async function* looped(start, join, signal) {
  const over = new AbortController();
  /** @type {{item?: T, failure?: {error: unknown}}} */
  const next = {};
  let wake = () => {};
  if (signal.aborted) return;
  signal.addEventListener("abort", () => (over.abort(), wake()), { signal: over.signal });
  try {
    start(
      (item) => ((next.item = next.item ? join(next.item, item) : item), wake()),
      (error) => ((next.failure = { error }), wake()),
      over.signal,
    );
    while (!signal.aborted) {
      const { item, failure } = next;
      delete next.item;
      if (item) yield item;
      else if (failure) throw failure.error;
      else await new Promise((resolve) => (wake = () => resolve(null)));
    }
  } finally {
    over.abort();
  }
}
