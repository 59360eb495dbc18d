import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { isRemote, server } from "../api/server.js";
import { session } from "../api/session.js";
import { cameFrom, profileLink, refresh } from "../router.js";
import { action, field, form } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { h, render } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { contactLink, muteNotice } from "../ui/sanctions.js";
import { keepFresh } from "./fresh.js";
import { codeField, maySignUp, nameInput, newcomer } from "./introduction.js";
import { mailCard } from "./mail.js";
import { card } from "./parts.js";
import { askPassword, newPassword, passwordInput, presentPassword } from "./password.js";
import { blocked, myData, sessions } from "./privacy.js";
import { figures } from "./profile.js";

const GUESTS_SEATS = "You leave the tables at which you wait, and resign your games in play.";

/** @type {import("../router.js").Page} */
export async function accountPage({ signal }) {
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
    me && freshFigures(me, signal),
    h(
      "div.columns",
      !me?.account && (me ? [register(), logIn()] : [logIn(), maySignUp() && register()]),
      me?.username && [changePassword(me.username), mailCard(me, signal)],
      me && [rename(me), lists, logOut(me), ownsItself && [myData(), deletion(me)]],
      session.ban && bannedLogOut(),
    ),
  );
}

/** @param {Api.Me} me @param {AbortSignal} signal */
function freshFigures(me, signal) {
  const element = h("div", figures(me));
  const reload = async () => render(element, figures(await call("get", "/v1/me")));
  keepFresh([{ reload }], signal);
  return element;
}

function logIn() {
  const hint = session.me ? "Your games as a guest do not move to the account." : "Welcome back.";
  const fields = [
    usernameField(),
    field("Password", passwordInput("password", "current-password")),
    forgottenPassword(),
  ];
  return section("Log in", hint, fields, "Log in", async (value) => {
    if (session.me && !(await mayAbandonGuest())) return;
    await session.logIn({ username: value("username"), password: value("password") });
    location.hash = cameFrom.value || "#/games";
  });
}

function forgottenPassword() {
  const { contact, mail } = catalogue.site;
  if (mail) return h("p.hint", h("a", { href: "#/email/forgot" }, "Forgotten your password?"));
  const how = contact ? [": ", contactLink(contact)] : ".";
  return h("p.hint", "Forgotten your password? Ask whoever runs this site for a new one", how);
}

/** A guest has no password, so there is no way back to their games. */
async function mayAbandonGuest() {
  const { items } = await call("get", "/v1/games", { query: { player: "me", limit: 1 } });
  const loss = `You have games as a guest, and could never come back to them. ${GUESTS_SEATS}
    To keep them, go back and create an account instead.`;
  return !items.length || confirmed("Leave your games behind?", loss, "Log in anyway");
}

function register() {
  const hint = "Keep your games on any device, and play for a rating.";
  const fields = [
    !session.me && field("Your name", nameInput(), "What other players see."),
    usernameField("Only for logging in. Other players never see it."),
    newPassword("Password"),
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
  const fields = [presentPassword(), newPassword("New password")];
  return section("Password", hint, fields, "Change password", async (value) => {
    await session.changePassword(value("current_password"), value("password"));
    await done("Your password is changed.");
  });
}

/** @param {Api.Me} me */
function rename({ mute }) {
  if (mute) return card("Name", muteNotice(mute));
  const fields = field("Your name", nameInput());
  return section("Name", "What other players see.", fields, "Change name", async (value) => {
    await session.rename(value("name"));
    await done("Your name is changed.");
  });
}

/** @param {Api.Me} me */
function logOut(me) {
  async function proceed() {
    const loss = `You have no password, so you could never come back to your games. ${GUESTS_SEATS}`;
    if (!me.account && !(await confirmed("Log out for good?", loss, "Log out"))) return;
    await session.logOut();
    cameFrom.value = "";
    await done("You are logged out.");
  }
  return card(
    "This browser",
    h(
      "p.hint",
      me.account
        ? "Log out, and your games stay with your account."
        : "You are playing as a guest.",
    ),
    h("div.row", h("button", { onclick: action(proceed) }, "Log out")),
  );
}

function bannedLogOut() {
  async function proceed() {
    const loss = "If you are a guest, you could never come back to your games, even after the ban.";
    if (!(await confirmed("Log out?", loss, "Log out"))) return;
    await session.logOut();
    await done("You are logged out.");
  }
  return card(
    "This browser",
    h("p.hint", "It remembers you, and lets you in again when the ban is over."),
    h("div.row", h("button", { onclick: action(proceed) }, "Log out")),
  );
}

/** @param {Api.Me} me */
function deletion(me) {
  const loss =
    "You resign all your games, and your name, address and chat are erased. There is no undo.";
  async function erase() {
    const question = "Delete your account?";
    if (me.account) {
      const button = h("button.danger", "Delete");
      await askPassword(question, loss, button, (password) => session.deleteAccount(password));
    } else if (await confirmed(question, loss, "Delete")) await session.deleteAccount("");
    if (!session.me) await done("Your account is deleted.");
  }
  return card(
    "Leave for good",
    h("p.hint", loss),
    h("div.row", h("button.danger", { onclick: action(erase) }, "Delete account")),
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

/** @param {string} [hint] */
function usernameField(hint) {
  const username = { name: "username", autocomplete: "username", autocapitalize: "none" };
  return field("Username", h("input", { ...username, required: true }), hint);
}

/** @param {string} news */
function done(news) {
  notify(news);
  return refresh();
}
