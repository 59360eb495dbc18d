// Creating a game, and following a game or the lobby over the socket.

import { call } from "./http.js";
import { persistently, Refusal } from "./refusal.js";
import { socket } from "./socket.js";

/** @typedef {{game: Api.Game, events: Api.Event[]}} Update */
/** @typedef {{path: {game_id: string}, query: {invite?: string}}} Where */

/**
 * The parameters that name a game to any of its routes.
 * @param {string} id
 * @param {string | null} [invite] Lets an outsider into a private game.
 * @returns {Where}
 */
export const where = (id, invite) => ({
  path: { game_id: id },
  query: { invite: invite ?? undefined },
});

/**
 * The key makes it safe to ask again when an answer is lost.
 * @param {Api.NewGame} body
 */
export function createGame(body) {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  const create = () => call("post", "/v1/games", { body, headers });
  return persistently(create, AbortSignal.timeout(4000));
}

/**
 * Deliver each of a game's events once and in order, from the first, across reconnections.
 * @param {Where} where
 * @param {{onUpdate: (update: Update) => void, onRefusal: (refusal: Refusal) => void}} listeners
 * @param {AbortSignal} signal
 */
export function followGame({ path, query }, { onUpdate, onRefusal }, signal) {
  const id = path.game_id;
  let after = 0;
  let seated = false;

  socket.messages.listen((message) => {
    if (message.type !== "game" || message.game.id !== id) return;
    const { game } = message;
    const events = message.events.filter(({ seq }) => seq > after);
    // A player's own games arrive unasked, from wherever they stand. Those messages may leave a
    // gap, which the answer to `watch` will fill.
    if (after + events.length !== game.seq) return;
    after = game.seq;
    seated = game.you !== null;
    onUpdate({ game, events });
  }, signal);

  subscribe(() => ({ type: "watch", game: id, after, ...query }), signal, onRefusal);
  // A player's own game goes on arriving, so that other pages can say when it is their move.
  signal.addEventListener("abort", () => seated || unsubscribe({ type: "unwatch", game: id }));
}

/**
 * @param {(games: Api.GameSummary[]) => void} onGames Gets the whole list, whenever it changes.
 * @param {AbortSignal} signal
 */
export function followLobby(onGames, signal) {
  socket.messages.listen((message) => message.type === "lobby" && onGames(message.games), signal);
  subscribe(() => ({ type: "watch_lobby" }), signal);
  signal.addEventListener("abort", () => unsubscribe({ type: "unwatch_lobby" }));
}

/**
 * @param {() => Api.ClientMessage} message
 * @param {AbortSignal} signal
 * @param {(refusal: Refusal) => void} [onRefusal]
 */
function subscribe(message, signal, onRefusal) {
  socket.whenConnected(async () => {
    // If this connection is lost too, the next one subscribes.
    const ask = async () => socket.connected && socket.request(message());
    try {
      await persistently(ask, signal);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!signal.aborted) onRefusal?.(error);
    }
  }, signal);
}

/** @param {Api.ClientMessage} message */
function unsubscribe(message) {
  socket.request(message).catch(() => {}); // A lost connection has the same effect.
}
