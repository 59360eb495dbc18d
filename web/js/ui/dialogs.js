import { session } from "../api/session.js";
import { action, field, form } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/**
 * Open a modal dialog. The browser keeps the focus inside it, and closes it on Escape.
 * @param {string} title
 * @param {(close: (answer?: string) => void) => Child} content
 * @returns {Promise<string>} What it was closed with; empty if it was dismissed.
 */
export function dialog(title, content) {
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
  return new Promise((resolve) => {
    element.onclose = () => {
      open.abort();
      element.remove();
      resolve(element.returnValue);
    };
  });
}

/**
 * Ask before something that cannot be undone.
 * @param {string} question
 * @param {Child} consequence
 * @param {string} verb
 */
export async function confirmed(question, consequence, verb) {
  const answer = await dialog(question, (close) => [
    h("p", consequence),
    h(
      "div.actions",
      h("button", { autofocus: true, onclick: action(() => close()) }, "Go back"),
      h("button.danger", { onclick: action(() => close("yes")) }, verb),
    ),
  ]);
  return answer === "yes";
}

/** @param {Attributes} [more] */
export function nameInput(more) {
  const value = session.me?.name;
  return h("input", { name: "name", value, required: true, autocomplete: "nickname", ...more });
}

/** Whether there is a player, after asking a newcomer for a name. */
export async function introduced() {
  if (session.me) return true;
  await dialog("What should we call you?", (close) => [
    form(
      (value) => session.signUp({ name: value("name") }).then(() => close()),
      field("Your name", nameInput({ autofocus: true })),
      h("button.primary", "Continue"),
    ),
    h("p.hint", "Have an account? ", h("a", { href: "#/account" }, "Log in"), "."),
  ]);
  return session.me !== null;
}
