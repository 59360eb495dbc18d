// Calls to the HTTP API. Routes, parameters, bodies and answers are all checked against openapi/.

import { Refusal, unreachable } from "./refusal.js";
import { server, token } from "./server.js";

const PATIENCE_MS = 20_000;

/**
 * @template {Api.Method} M
 * @template {Api.Route<M>} R
 * @param {M} method
 * @param {R} route As the OpenAPI file has it, such as `/v1/games/{game_id}`.
 * @param {Api.Input<M, R>} [input]
 * @returns {Promise<Api.Output<M, R>>}
 * @throws {Refusal}
 */
export async function call(method, route, input) {
  const { path, query, headers, body } = /** @type {Record<string, any>} */ (input ?? {});
  const request = new Request(address(route, path, query), {
    method: method.toUpperCase(),
    headers: {
      ...headers,
      ...(token.value && { Authorization: `Bearer ${token.value}` }),
      ...(body && { "Content-Type": "application/json" }),
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  let response, answer;
  try {
    response = await fetch(request);
    answer = response.status === 204 ? undefined : await response.json();
  } catch {
    throw unreachable();
  }
  if (response.ok) return answer;
  throw answer?.code && answer.detail ? new Refusal(answer) : unreachable();
}

/**
 * @param {string} route
 * @param {Record<string, string>} path
 * @param {Record<string, unknown>} query Null and undefined are left out.
 */
function address(route, path = {}, query = {}) {
  const filled = route.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(path[name] ?? ""));
  // Relative to the server's address, which may have a path of its own.
  const url = new URL(`.${filled}`, server);
  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined) url.searchParams.set(name, String(value));
  }
  return url;
}
