import { Refusal } from "../client/index.js";
import { byId, h } from "./dom.js";
import { inWords } from "./refusals.js";

const SHOWN_MS = 6000;

/**
 * Say something briefly, over the page. It replaces the last notice.
 * @param {Child[]} message
 */
export function notify(...message) {
  const notice = h("p.notice", message);
  byId("notices").replaceChildren(notice);
  setTimeout(() => notice.remove(), SHOWN_MS);
}

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * Tell the user of a refusal. An abort means that they have left. Anything else is a bug, and is
 * thrown on.
 * @param {unknown} error
 */
export function report(error) {
  if (isAbort(error)) return;
  if (!(error instanceof Refusal)) throw error;
  notify(inWords(error));
}
