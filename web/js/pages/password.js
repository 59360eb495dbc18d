// Asking for the password, before what a play token may not do.

/** @import { Client } from "../client/index.js" */
import { session } from "../api/session.js";
import { field, form } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/**
 * @param {string} name
 * @param {"current-password" | "new-password"} purpose
 * @param {Attributes} [more]
 */
export function passwordInput(name, purpose, more) {
  return h("input", { name, type: "password", autocomplete: purpose, required: true, ...more });
}

/** @param {string} label The field `password`. It is typed only once, so it can be shown. */
export function newPassword(label) {
  const plain = { autocapitalize: "none", spellcheck: "false" };
  const input = passwordInput("password", "new-password", plain);
  function onclick() {
    const hidden = input.type === "password";
    [input.type, toggle.textContent] = hidden ? ["text", "Hide"] : ["password", "Show"];
  }
  const toggle = h("button", { type: "button", onclick }, "Show");
  return h("div.entry", field(label, input), toggle);
}

/**
 * The field `current_password`, with the username beside it for password managers.
 * @param {Attributes} [more]
 */
export function presentPassword(more) {
  return [
    h("input", { hidden: true, autocomplete: "username", value: session.me?.username }),
    field("Your password", passwordInput("current_password", "current-password", more)),
  ];
}

/**
 * Ask an account for its password, until the work succeeds or the user gives up.
 * @param {string} title
 * @param {Child} consequence
 * @param {HTMLButtonElement} button
 * @param {(password: string) => Promise<unknown>} work
 */
export async function askPassword(title, consequence, button, work) {
  const answer = await dialog(title, (close) => [
    h("p", consequence),
    form(
      (value) => work(value("current_password")).then(() => close("done")),
      presentPassword({ autofocus: true }),
      h("div.actions", button),
    ),
  ]);
  return answer === "done";
}

/**
 * Do something with a full token. A guest's own is one, so a guest is not asked.
 * @param {string} verb
 * @param {(owner: Client) => Promise<unknown>} work
 */
export async function asOwner(verb, work) {
  /** @param {string} password */
  async function proceed(password) {
    const owner = await session.unlock(password);
    await work(owner).finally(() => session.lock(owner));
  }
  if (!session.hasAccount) await proceed("");
  else await askPassword(verb, "This needs your password.", h("button.primary", verb), proceed);
}
