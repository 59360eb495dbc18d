import { sleep } from "../timers.js";

/** A request that failed. `code` is for the program, and `message` is for people. */
export class Refusal extends Error {
  /** @param {Pick<Api.Problem, "code" | "detail"> & Partial<Api.Problem>} problem */
  constructor({ code, detail, field, retry_after }) {
    super(detail.charAt(0).toUpperCase() + detail.slice(1).replace(/\.?$/, "."));
    this.code = code;
    this.field = field ?? null;
    /** Seconds after which the same request may succeed; null if it never will. */
    this.retryAfter = retry_after ?? null;
  }
}

/** No answer came, or a proxy answered in the server's place. */
export function unreachable() {
  return new Refusal({ code: "unreachable", detail: "the server did not answer", retry_after: 1 });
}

/**
 * Repeat a request until it succeeds or is refused for good. It must be safe to repeat.
 * @template T
 * @param {() => Promise<T>} attempt
 * @param {AbortSignal} signal Gives up, with the last failure.
 * @returns {Promise<T>}
 */
export async function persistently(attempt, signal) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Refusal) || error.retryAfter === null) throw error;
      await sleep(1000 * Math.max(error.retryAfter, Math.min(failures, 5)));
      if (signal.aborted) throw error;
    }
  }
}
