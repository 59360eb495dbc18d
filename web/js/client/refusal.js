/** @import * as Api from "../../types/api.js" */

/** A request that failed. `code` is for the program, and `message` is for people. */
export class Refusal extends Error {
  /** @param {Pick<Api.Problem, "code" | "detail"> & Partial<Api.Problem>} problem */
  constructor({ code, detail, status, field, retry_after, reason, until }) {
    super(detail.charAt(0).toUpperCase() + detail.slice(1).replace(/\.?$/, "."));
    this.name = "Refusal";
    /** One of the API's error codes, or `unreachable`. @type {string} */
    this.code = code;
    /** The HTTP status; null if no answer came. */
    this.status = status ?? null;
    /** The path to the value at fault. */
    this.field = field ?? null;
    /** Seconds after which the same request may succeed; null if it never will. */
    this.retryAfter = retry_after ?? null;
    /** A moderator's words for a ban or a mute, or why a token has ended. */
    this.reason = reason ?? null;
    /** When a ban or a mute ends, as the API writes a time. */
    this.until = until ?? null;
  }
}

/**
 * No answer came, or a proxy answered in the server's place.
 * @param {number} [retryAfter]
 */
export function unreachable(retryAfter = 0) {
  const detail = "the server did not answer";
  return new Refusal({ code: "unreachable", detail, retry_after: retryAfter });
}
