// Asking a visitor to become a player, at the moment when something needs one.

import { session } from "../api/session.js";
import { field, form } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

/** @param {Attributes} [more] */
export function nameInput(more) {
  const value = session.me?.name;
  return h("input", { name: "name", value, required: true, autocomplete: "nickname", ...more });
}

/**
 * Whether there is a player who may sit down, after asking a newcomer for a name.
 * @param {{rated?: boolean}} [game]
 */
export async function introduced({ rated = false } = {}) {
  if (rated && !session.hasAccount) {
    await dialog("Rated games need an account", () => [
      h("p", "It takes a username and a password, and then you come back here."),
      h("div.actions", h("a.button.primary", { href: "#/account" }, "Create an account or log in")),
    ]);
    return false;
  }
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
