// Trying again: when, how soon, and for how long.

import { Refusal } from "./refusal.js";

/**
 * @typedef {object} Policy
 * @property {number} seconds How long to go on trying.
 * @property {boolean} repeatable Whether an attempt that may have succeeded can be made again.
 * @property {AbortSignal} signal Gives up, and throws its reason.
 * @property {number} [longestPause] In milliseconds, unless the server asks for more.
 * @property {import("./topic.js").Topic<boolean>} [network] Its `true` ends a pause at once.
 */

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 5000;

/**
 * Repeat a request until it succeeds, is refused for good, or the time is up.
 * @template T
 * @param {() => Promise<T>} attempt
 * @param {Policy} policy
 * @returns {Promise<T>}
 */
export async function retrying(attempt, { seconds, repeatable, signal, longestPause, network }) {
  const giveUpAt = performance.now() + 1000 * seconds;
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Refusal) || error.retryAfter === null) throw error;
      // Only a 429 promises that nothing was done.
      if (!repeatable && error.status !== 429) throw error;
      const wait = 1000 * error.retryAfter + backoff(failures, longestPause);
      if (performance.now() + wait > giveUpAt) throw error;
      await pause(wait, signal, error.retryAfter ? undefined : network);
    }
  }
}

/**
 * Milliseconds to wait: at random, so that a restarted server is not met by everyone at once.
 * @param {number} failures
 */
export function backoff(failures, longest = LONGEST_PAUSE_MS) {
  return Math.min(longest, FIRST_PAUSE_MS * 2 ** failures) * (0.5 + Math.random() / 2);
}

/** @param {number} milliseconds @param {AbortSignal} signal @param {Policy["network"]} network */
async function pause(milliseconds, signal, network) {
  const over = new AbortController();
  let timer;
  await new Promise((wake) => {
    timer = setTimeout(wake, milliseconds);
    signal.addEventListener("abort", wake, { signal: over.signal });
    network?.listen((online) => online && wake(null), over.signal);
  });
  clearTimeout(timer);
  over.abort();
}
