// The account's address, and the pages to which the links in mails lead.

import { catalogue } from "../api/catalogue.js";
import { call, newClient } from "../api/client.js";
import { session } from "../api/session.js";
import { action, checkbox, field, form } from "../ui/controls.js";
import { byId, h } from "../ui/dom.js";
import { notify, report } from "../ui/notices.js";
import { contactLink } from "../ui/sanctions.js";
import { card } from "./parts.js";
import { askPassword, newPassword, presentPassword } from "./password.js";
import { message, notFoundPage } from "./trouble.js";

/**
 * A site that has stopped sending mail still lets an address be removed.
 * @param {Api.Me} me
 * @param {AbortSignal} signal
 */
export function mailCard(me, signal) {
  if (!catalogue.site.mail && !me.email && !me.pending_email) return null;
  let element = cardFor(me, redraw);

  async function redraw() {
    me = await call("get", "/v1/me");
    const old = element;
    old.replaceWith((element = cardFor(me, redraw)));
    /** @type {HTMLElement | null} */ (element.querySelector("[tabindex]"))?.focus();
  }

  /** The link is followed in another tab, or on another device. */
  async function lookForConfirmation() {
    if (!me.pending_email || document.hidden) return;
    if ((await call("get", "/v1/me")).pending_email !== me.pending_email) await redraw();
  }
  const look = () => lookForConfirmation().catch(report);
  document.addEventListener("visibilitychange", look, { signal });
  return element;
}

/** @param {Api.Me} me @param {() => Promise<void>} redraw */
function cardFor({ email, pending_email, turn_mails }, redraw) {
  const { mail } = catalogue.site;

  /** @param {(name: string) => string} value */
  async function give(value) {
    await session.changeEmail(value("current_password"), value("email"));
    await redraw();
  }
  async function remove() {
    const loss = "You get no more mail, and cannot recover a forgotten password by it.";
    const work = (/** @type {string} */ password) => session.changeEmail(password, null);
    if (await askPassword("Remove your address?", loss, h("button.danger", "Remove"), work)) {
      await redraw();
    }
  }
  async function onchange() {
    try {
      await call("patch", "/v1/me", { body: { turn_mails: turns.checked } });
    } catch (error) {
      turns.checked = !turns.checked;
      report(error);
    }
  }

  const turns = h("input", { checked: turn_mails, onchange });
  const use = "For a forgotten password, and for slow games. No other player sees it.";
  return card(
    "Mail",
    h(
      "div.stack",
      { tabindex: -1 },
      h("p.hint", email ? ["Mail goes to ", h("b.contact", email), "."] : use),
      pending_email &&
        h("p", "A link is on its way to ", h("b.contact", pending_email), ". It works for a day."),
    ),
    mail && email && checkbox("Mail me about my games", turns, "Turns, invitations and rounds."),
    mail &&
      form(
        give,
        field(email ? "New address" : "Address", emailInput(pending_email)),
        presentPassword(),
        h("div.row", h("button.primary", pending_email ? "Send the link again" : "Send a link")),
      ),
    (email || pending_email) &&
      h("div.row", h("button", { onclick: action(remove) }, "Remove address")),
  );
}

/** @type {import("../router.js").Page} */
export function mailPage({ id, query }) {
  const code = query.get("code") ?? "";
  const pages = { forgot, reset, confirm, unsubscribe };
  if (!Object.hasOwn(pages, id) || (id === "forgot" && !catalogue.site.mail)) return notFoundPage();
  return pages[/** @type {keyof typeof pages} */ (id)](code);
}

function forgot() {
  const { contact } = catalogue.site;
  return errand(
    "Forgotten your password?",
    [
      "If you have confirmed an address here, you can be mailed your username and a link. ",
      "If not, ask whoever runs this site",
      contact ? [": ", contactLink(contact)] : ".",
    ],
    [field("Address", emailInput()), h("div.row", h("button.primary", "Send me a link"))],
    async (value) => {
      await newClient().call("post", "/v1/password-resets", { body: { email: value("email") } });
      const advice = "If an account has that address, a link is on its way. It works for an hour.";
      return message("Look in your mail", advice);
    },
  );
}

/** @param {string} code */
function reset(code) {
  const again = h("a.button", { href: "#/email/forgot" }, "Get a new link");
  return errand(
    "Choose a new password",
    "That logs the account out on every device.",
    [newPassword("New password"), h("div.row", h("button.primary", "Set password"), again)],
    async (value) => {
      const username = await session.resetPassword(code, value("password"));
      const changed = ["The password of ", h("b", h("bdi", username)), " is changed."];
      if (session.me?.username !== username) {
        const other =
          " This browser is still logged in as another player. Change that under Account.";
        const account = h("a.button.primary", { href: "#/account" }, "Account");
        return message("Password changed", [changed, other], account);
      }
      notify(changed);
      location.replace("#/games");
      return null;
    },
  );
}

/** @param {string} code It takes a click, since some mail servers open every link that they see. */
function confirm(code) {
  return errand(
    "Confirm your address",
    "Go on only if you gave this address for your own account.",
    h("div.row", h("button.primary", "Confirm")),
    async () => {
      await newClient().call("post", "/v1/email/confirm", { body: { code } });
      return message(
        "Your address is confirmed",
        "Mail about your account goes to it from now on.",
      );
    },
  );
}

/** @param {string} code */
function unsubscribe(code) {
  return errand(
    "Stop mail about your games",
    "That is turns, reminders, invitations and rounds. You can still recover a password.",
    h("div.row", h("button.primary", "Stop these mails")),
    async () => {
      await newClient().call("post", "/v1/email/unsubscribe", { query: { code } });
      return message("They are stopped", "You can turn them on again on your account’s page.");
    },
  );
}

/**
 * A page with one form. What `submit` gives takes its place.
 * @param {string} heading
 * @param {Child} advice
 * @param {Child} fields
 * @param {(value: (name: string) => string) => Promise<Node | null>} submit
 */
function errand(heading, advice, fields, submit) {
  /** @param {(name: string) => string} value */
  async function proceed(value) {
    const outcome = await submit(value);
    if (!outcome) return;
    element.replaceChildren(outcome);
    byId("page").focus({ preventScroll: true });
  }
  const content = h("section.card", form(proceed, fields));
  const page = h("div.page.narrow", h("h1", heading), h("p", advice), content);
  const element = h("div", { "aria-live": "polite" }, page);
  return element;
}

/** @param {string | null} [value] The server reads more forms than `type="email"` would pass. */
function emailInput(value) {
  const plain = { inputmode: "email", autocapitalize: "none", spellcheck: "false" };
  return h("input", { name: "email", value, required: true, autocomplete: "email", ...plain });
}
