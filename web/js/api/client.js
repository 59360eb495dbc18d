// This page's client, and short ways to call it.

import { Client, Refusal } from "../client/index.js";
import { Topic } from "../client/topic.js";
import { server, token } from "./server.js";

/** Someone is waiting for most calls, so it is better to say that one failed than to go on. */
const RETRY_SECONDS = 4;

/** @param {string | null} [token] */
export const newClient = (token) => new Client(server, { token, retrySeconds: RETRY_SECONDS });

export const client = newClient(token.value);

/** Each refusal of a `call`, since some say what will be refused next. @type {Topic<Refusal>} */
export const refusals = new Topic();

/** @type {Client["call"]} */
export const call = (...request) =>
  client.call(...request).catch((error) => {
    if (error instanceof Refusal) refusals.tell(error);
    throw error;
  });

/**
 * The options for a call that goes on trying until the user leaves.
 * @param {AbortSignal} signal
 */
export const patiently = (signal) => ({ signal, retrySeconds: Infinity });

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
