import { call } from "../api/client.js";
import { isRemote, server } from "../api/server.js";
import { session } from "../api/session.js";
import { cameFrom, refresh } from "../router.js";
import { action, field, form } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { nameInput } from "./introduction.js";
import { figures } from "./profile.js";

/** @type {import("../router.js").Page} */
export async function accountPage() {
  const me = session.me && (await call("get", "/v1/me"));
  return h(
    "div.page",
    h("h1", "Account"),
    isRemote && h("p", "What you type here goes to the server at ", h("b", server.host), "."),
    me && figures(me),
    h(
      "div.columns",
      me?.username ? changePassword(me.username) : [logIn(), register()],
      me && [rename(), leave(me)],
    ),
  );
}

function logIn() {
  const hint = session.me && "Your games as a guest do not move to the account.";
  return section("Log in", hint, credentials("current-password"), "Log in", async (value) => {
    if (session.me && !(await mayAbandonGuest())) return;
    await session.logIn({ username: value("username"), password: value("password") });
    location.hash = cameFrom.value || "#/games";
  });
}

/** A guest has no password, so there is no way back to their games. */
async function mayAbandonGuest() {
  const { items } = await call("get", "/v1/games", { query: { player: "me", limit: 1 } });
  const loss = `You have games as a guest, and could never come back to them. To keep them, go back
    and create an account instead.`;
  return !items.length || confirmed("Leave your games behind?", loss, "Log in anyway");
}

function register() {
  const hint = "Keep your games on any device, and play for a rating.";
  const fields = [
    !session.me && field("Your name", nameInput(), "What other players see."),
    credentials("new-password"),
  ];
  return section("Create an account", hint, fields, "Create account", async (value) => {
    await session.register(
      { username: value("username"), password: value("password") },
      { name: value("name") },
    );
    notify("Your account is ready.");
    if (cameFrom.value) location.hash = cameFrom.value;
    else await refresh();
  });
}

/** @param {string} username */
function changePassword(username) {
  const hint = ["You are ", h("b", h("bdi", username)), ". A new password logs out other devices."];
  const fields = field("New password", passwordInput("new-password"));
  return section("Password", hint, fields, "Change password", async (value) => {
    await session.update({ password: value("password") });
    await done("Your password is changed.");
  });
}

function rename() {
  const fields = field("Your name", nameInput());
  return section("Name", "What other players see.", fields, "Change name", async (value) => {
    await session.update({ name: value("name") });
    await done("Your name is changed.");
  });
}

/** @param {Api.Me} me */
function leave(me) {
  async function logOut() {
    const loss = "You have no password, so you could never come back to your games.";
    if (!me.username && !(await confirmed("Log out for good?", loss, "Log out"))) return;
    await session.logOut();
    await done("You are logged out.");
  }
  async function erase() {
    const loss = "You resign all your games, and your name and chat are erased. There is no undo.";
    if (!(await confirmed("Delete your account?", loss, "Delete"))) return;
    await session.deleteAccount();
    await done("Your account is deleted.");
  }
  return h(
    "section.card",
    h("h2", "Leave"),
    h("p.hint", me.username ? "Your games stay with your account." : "You are playing as a guest."),
    h(
      "div.row",
      h("button", { onclick: action(logOut) }, "Log out"),
      h("button.danger", { onclick: action(erase) }, "Delete account"),
    ),
  );
}

/**
 * @param {string} heading
 * @param {Child} hint
 * @param {Child} fields
 * @param {string} verb
 * @param {Parameters<typeof form>[0]} submit
 */
function section(heading, hint, fields, verb, submit) {
  return h(
    "section.card",
    { "aria-label": heading },
    h("h2", heading),
    h("p.hint", hint || "Welcome back."),
    form(submit, fields, h("div.row", h("button.primary", verb))),
  );
}

/** @param {"current-password" | "new-password"} purpose */
function credentials(purpose) {
  const username = { name: "username", autocomplete: "username", autocapitalize: "none" };
  return [
    field("Username", h("input", { ...username, required: true })),
    field("Password", passwordInput(purpose)),
  ];
}

/** @param {"current-password" | "new-password"} purpose */
function passwordInput(purpose) {
  return h("input", { name: "password", type: "password", autocomplete: purpose, required: true });
}

/** @param {string} news */
function done(news) {
  notify(news);
  return refresh();
}
