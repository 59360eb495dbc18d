import { action } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/**
 * Open a modal dialog. The browser keeps the focus inside it, and closes it on Escape.
 * @param {string} title
 * @param {(close: (answer?: string) => void) => Child} content
 * @param {AbortSignal} [signal] Dismisses it, when what it is about has passed.
 * @returns {Promise<string>} What it was closed with; empty if it was dismissed.
 */
export function dialog(title, content, signal) {
  const element = h("dialog", { "aria-label": title });
  const close = (answer = "") => element.close(answer);
  const dismiss = { "aria-label": "Close", onclick: action(() => close()) };
  element.append(
    h("div.dialog-head", h("h2", title), h("button.icon-only", dismiss, icon("close"))),
    h("div.stack", content(close)),
  );
  document.body.append(element);
  element.showModal();
  const open = new AbortController();
  addEventListener("hashchange", () => close(), open);
  signal?.addEventListener("abort", () => close(), open);
  if (signal?.aborted) close();
  return new Promise((resolve) => {
    element.onclose = () => {
      open.abort();
      element.remove();
      // The control that opened it may be gone, and the keyboard would start again from the top.
      if (document.activeElement === document.body) {
        const heading = /** @type {HTMLElement | null} */ (document.querySelector("h2[tabindex]"));
        heading?.focus({ preventScroll: true });
      }
      resolve(element.returnValue);
    };
  });
}

/**
 * Ask before something that cannot be undone.
 * @param {string} question
 * @param {Child} consequence
 * @param {string} verb
 * @param {AbortSignal} [signal] Withdraws the question.
 */
export async function confirmed(question, consequence, verb, signal) {
  const answer = await dialog(
    question,
    (close) => [
      h("p", consequence),
      h(
        "div.actions",
        h("button", { autofocus: true, onclick: action(() => close()) }, "Go back"),
        h("button.danger", { onclick: action(() => close("yes")) }, verb),
      ),
    ],
    signal,
  );
  return answer === "yes";
}
