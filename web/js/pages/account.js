import { call } from "../api/client.js";
import { isRemote, server } from "../api/server.js";
import { session } from "../api/session.js";
import { cameFrom, profileLink, refresh } from "../router.js";
import { action, field, form } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { codeField, maySignUp, nameInput, newcomer } from "./introduction.js";
import { card } from "./parts.js";
import { askPassword, passwordInput, presentPassword } from "./password.js";
import { blocked, myData, sessions } from "./privacy.js";
import { figures } from "./profile.js";

/** @type {import("../router.js").Page} */
export async function accountPage() {
  const me = session.me && (await call("get", "/v1/me"));
  // An account that another site's backend made has no password, and is changed there.
  const ownsItself = me && (me.username || !me.account);
  const lists = await Promise.all([me?.username && sessions(), me && blocked()]);
  return h(
    "div.page",
    h(
      "div.page-head",
      h("h1", "Account"),
      h(
        "div.row",
        me?.moderator && h("a.button", { href: "#/moderation" }, "Moderation"),
        me && h("a.button", { href: profileLink(me) }, "My profile"),
      ),
    ),
    isRemote && h("p", "What you type here goes to the server at ", h("b", server.host), "."),
    me && figures(me),
    h(
      "div.columns",
      !me?.account && (me ? [register(), logIn()] : [logIn(), maySignUp() && register()]),
      me?.username && changePassword(me.username),
      me && [rename(), lists, ownsItself && myData(), leave(me, Boolean(ownsItself))],
    ),
  );
}

function logIn() {
  const hint = session.me ? "Your games as a guest do not move to the account." : "Welcome back.";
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
    codeField(),
  ];
  return section("Create an account", hint, fields, "Create account", async (value) => {
    const account = { username: value("username"), password: value("password") };
    await session.register(account, newcomer(value));
    notify("Your account is ready.");
    if (cameFrom.value) location.hash = cameFrom.value;
    else await refresh();
  });
}

/** @param {string} username */
function changePassword(username) {
  const hint = ["You are ", h("b", h("bdi", username)), ". A new password logs out other devices."];
  const fields = [
    presentPassword(),
    field("New password", passwordInput("password", "new-password")),
  ];
  return section("Password", hint, fields, "Change password", async (value) => {
    await session.changePassword(value("current_password"), value("password"));
    await done("Your password is changed.");
  });
}

function rename() {
  const fields = field("Your name", nameInput());
  return section("Name", "What other players see.", fields, "Change name", async (value) => {
    await session.rename(value("name"));
    await done("Your name is changed.");
  });
}

/** @param {Api.Me} me @param {boolean} mayDelete */
function leave(me, mayDelete) {
  async function logOut() {
    const loss = "You have no password, so you could never come back to your games.";
    if (!me.account && !(await confirmed("Log out for good?", loss, "Log out"))) return;
    await session.logOut();
    cameFrom.value = "";
    await done("You are logged out.");
  }
  async function erase() {
    const question = "Delete your account?";
    const loss = "You resign all your games, and your name and chat are erased. There is no undo.";
    if (me.account) {
      const button = h("button.danger", "Delete");
      await askPassword(question, loss, button, (password) => session.deleteAccount(password));
    } else if (await confirmed(question, loss, "Delete")) await session.deleteAccount("");
    if (!session.me) await done("Your account is deleted.");
  }
  return card(
    "Leave",
    h("p.hint", me.account ? "Your games stay with your account." : "You are playing as a guest."),
    h(
      "div.row",
      h("button", { onclick: action(logOut) }, "Log out"),
      mayDelete && h("button.danger", { onclick: action(erase) }, "Delete account"),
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
  const button = h("div.row", h("button.primary", verb));
  return card(heading, h("p.hint", hint), form(submit, fields, button));
}

/** @param {"current-password" | "new-password"} purpose */
function credentials(purpose) {
  const username = { name: "username", autocomplete: "username", autocapitalize: "none" };
  const hint = purpose === "new-password" && "Only for logging in. Other players never see it.";
  return [
    field("Username", h("input", { ...username, required: true }), hint),
    field("Password", passwordInput("password", purpose)),
  ];
}

/** @param {string} news */
function done(news) {
  notify(news);
  return refresh();
}
