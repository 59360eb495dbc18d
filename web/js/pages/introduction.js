// Asking a visitor to become a player, at the moment when something needs one.

import { catalogue } from "../api/catalogue.js";
import { session } from "../api/session.js";
import { field, form } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { banNotice } from "../ui/sanctions.js";

/** @param {Attributes} [more] */
export function nameInput(more) {
  const value = session.me?.name;
  return h("input", { name: "name", value, required: true, autocomplete: "nickname", ...more });
}

/** Not during a ban, since a new token would take the place of the one that is kept for its end. */
export const maySignUp = () => catalogue.site.sign_up !== "closed" && !session.ban;

/** For a newcomer, where the site asks for a code. */
export function codeField() {
  if (session.me || catalogue.site.sign_up !== "code") return null;
  const attributes = { name: "code", required: true, autocomplete: "off", autocapitalize: "none" };
  return field("Sign-up code", h("input", attributes), "Whoever runs this site has it.");
}

/** @param {(name: string) => string} value Of a form with `nameInput` and `codeField`. */
export const newcomer = (value) => ({ name: value("name"), code: value("code") || undefined });

/**
 * Whether there is a player who may sit down, after asking a newcomer for a name.
 * @param {{rated?: boolean}} [game]
 */
export async function introduced({ rated = false } = {}) {
  const { ban } = session;
  if (ban) {
    await dialog("You cannot play now", () => banNotice(ban));
    return false;
  }
  if (!session.me && !maySignUp()) {
    return sendToAccount("Log in to play", "This site takes no new players.", "Log in");
  }
  if (rated && !session.hasAccount) {
    const how = "It takes a username and a password, and then you come back here.";
    return sendToAccount("Rated games need an account", how, "Create an account or log in");
  }
  if (session.me) return true;
  await dialog("What should we call you?", (close) => [
    form(
      (value) => session.signUp(newcomer(value)).then(() => close()),
      field("Your name", nameInput({ autofocus: true })),
      codeField(),
      h("button.primary", "Continue"),
    ),
    h("p.hint", "Have an account? ", h("a", { href: "#/account" }, "Log in"), "."),
  ]);
  return session.me !== null;
}

/** @param {string} title @param {string} why @param {string} verb */
async function sendToAccount(title, why, verb) {
  const link = h("a.button.primary", { href: "#/account" }, verb);
  await dialog(title, () => [h("p", why), h("div.actions", link)]);
  return false;
}
