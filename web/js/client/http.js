// One HTTP request, and whether it is safe to make twice.

import { Refusal, unreachable } from "./refusal.js";

/**
 * @typedef {object} Call
 * @property {string} method
 * @property {string} route As the OpenAPI file has it, such as `/v1/games/{game_id}`.
 * @property {Record<string, string>} [path]
 * @property {Record<string, unknown>} [query] Null and undefined are left out.
 * @property {Record<string, string>} [headers]
 * @property {unknown} [body]
 */

/** These make something, and a key lets the server tell a retry from a second request. */
const KEYED = [
  "post /v1/games",
  "post /v1/matchmaking",
  "post /v1/tournaments",
  "post /v1/tournaments/{tournament_id}/adjustments",
  "put /v1/games/{game_id}/orders",
];

/** A second of these changes nothing more, or leaves only a token that no one holds. */
const HARMLESS =
  /^\/v1\/(players|tokens|admin\/identities)$|\/(moves|join|resign|rematch|fill|what-if|analysis|enable|enter|withdraw|pause|resume|return|unsubscribe)$/;

/**
 * @param {Call} call
 * @returns {Call} With an `Idempotency-Key`, if its route takes one and it has none.
 */
export function keyed(call) {
  if (!KEYED.includes(`${call.method} ${call.route}`)) return call;
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return { ...call, headers: { "Idempotency-Key": key, ...call.headers } };
}

/** @param {Call} call Whether to send it again when it may already have been done. */
export function isRepeatable({ method, route }) {
  if (method === "post") return KEYED.includes(`post ${route}`) || HARMLESS.test(route);
  return method === "get" || method === "put";
}

/**
 * @param {URL} server
 * @param {string | null} token
 * @param {Call} call
 * @param {AbortSignal} signal Ends the wait for an answer.
 * @returns {Promise<any>} The answer's JSON, or a `Blob` for a picture or a spreadsheet.
 * @throws {Refusal}
 */
export async function send(server, token, call, signal) {
  const request = new Request(address(server, call), {
    method: call.method.toUpperCase(),
    headers: {
      ...call.headers,
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(call.body !== undefined && { "Content-Type": "application/json" }),
    },
    body: JSON.stringify(call.body),
    keepalive: call.method === "delete", // So that a page can end its token as it closes.
  });
  let response, answer;
  try {
    response = await fetch(request, { signal });
    const type = response.headers.get("Content-Type") ?? "";
    answer = await (type.includes("json") ? response.json() : response.blob());
    if (response.status === 204) return undefined;
    if (response.ok && /json|^image|^text\/csv/.test(type)) return answer;
  } catch {
    throw unreachable();
  }
  if (answer?.code && answer.detail) throw new Refusal(answer);
  throw foreignAnswer(server, response);
}

/**
 * Something other than Boardroom answered: a proxy while the server is away, or the wrong site.
 * @param {URL} server
 * @param {Response} response
 */
function foreignAnswer(server, { status, headers }) {
  const asked = headers.get("Retry-After") ?? "";
  const seconds = Number(asked) || (Date.parse(asked) - Date.now()) / 1000;
  if (status >= 500 || status === 429 || status === 408)
    return unreachable(Math.max(seconds || 0, 0));
  const detail = `the answer from ${server.href} (status ${status}) is not a Boardroom server's`;
  return new Refusal({ code: "unreachable", detail, status });
}

/** @param {URL} server @param {Call} call */
function address(server, { route, path = {}, query = {} }) {
  const filled = route.replace(/{(\w+)}/g, (_, name) => {
    if (!path[name]) throw new TypeError(`${route} needs path.${name}`);
    return encodeURIComponent(path[name]);
  });
  // Relative to the server's address, which may have a path of its own.
  const url = new URL(`.${filled}`, server);
  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined) url.searchParams.set(name, String(value));
  }
  return url;
}
