// Pages for when there is nothing else to show.

import { Refusal } from "../client/index.js";
import { mayChooseServer, server, serverAddress, trust } from "../api/server.js";
import { catalogue } from "../api/catalogue.js";
import { client } from "../api/client.js";
import { session } from "../api/session.js";
import { refresh } from "../router.js";
import { action, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { inWords } from "../ui/refusals.js";
import { introduced, maySignUp } from "./introduction.js";

/** @type {Record<string, [heading: string, advice: string]>} */
const MISSING = {
  game_not_found: ["No such game", "If it is private, ask one of its players for the invite link."],
  tournament_not_found: ["No such tournament", "If it is private, ask its organiser for the link."],
  player_not_found: ["No such player", "They may have deleted their account."],
};

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 * @param {AbortSignal} signal
 */
export function troublePage(error, retry, signal) {
  if (!(error instanceof Refusal)) reportError(error);
  const missing = error instanceof Refusal && MISSING[error.code];
  if (missing === MISSING.game_not_found && !session.me) return loggedOutPage();
  if (missing) return message(...missing);
  client.on("online", (online) => online && retry(), { signal });
  return message(
    "This page could not load",
    error instanceof Refusal ? inWords(error) : String(error),
    h("button.primary", { onclick: action(retry) }, "Try again"),
  );
}

/** To a visitor, their own private game looks like one that does not exist. */
function loggedOutPage() {
  const logIn = h("a.button.primary", { href: "#/account" }, "Log in");
  if (session.ban) return message("No such game", "During a ban, private games cannot be opened.");
  if (session.expired) return message("You were logged out", "Log in to open this game.", logIn);
  const advice = "If it is private, log in as one of its players, or ask one for the invite link.";
  return message("No such game", advice, logIn);
}

/**
 * A page that, on a site which shows nothing to visitors, first asks them in.
 * @param {import("../router.js").Page} page
 * @param {{isGame?: boolean}} [options] A visitor comes to a game's page by a link that was sent.
 * @returns {import("../router.js").Page}
 */
export function forReaders(page, { isGame = false } = {}) {
  return (visit) => {
    if (session.mayRead) return page(visit);
    const enter = async () => (await introduced()) && refresh();
    const invited = isGame && !session.expired;
    const invitation = `You are invited to ${visit.query.has("watch") ? "watch " : ""}a game`;
    const ways = {
      open: "Log in, or join as a guest.",
      code: `Log in, or join with its sign-up code. ${invited ? "Whoever sent you the link" : "Whoever runs the site"} can tell you the code.`,
      closed: "It takes no new players, so you need an account here.",
    };
    const advice = `This site shows its games only to its own players. ${ways[catalogue.site.sign_up]}`;
    return message(invited ? invitation : "For players only", advice, [
      h("a.button.primary", { href: "#/account" }, "Log in"),
      maySignUp() && h("button", { onclick: action(enter) }, "Join as a guest"),
    ]);
  };
}

export function notFoundPage() {
  return message("No such page", "The link may have been cut short.");
}

/** @param {() => void} onConsent */
export function consentPage(onConsent) {
  function consent() {
    trust(server);
    onConsent();
  }
  return h(
    "div.page.narrow",
    h("h1", "Play at this server?"),
    h("p", "The link that you followed names the server at ", h("b", server.href)),
    h(
      "p",
      `Whoever runs it gets all that you type here, passwords too. Go on only if you know and trust
      that address. Nothing has been sent to it.`,
    ),
    h(
      "div.row",
      h("a.button", { href: location.pathname }, "No, leave it"),
      h("button.primary", { onclick: action(consent) }, "Use this server"),
    ),
  );
}

export function noServerPage() {
  const input = h("input", { name: "server", required: true, placeholder: "https://example.com" });
  return h(
    "div.page.narrow.no-server",
    h("h1", "No server yet"),
    h("p", "No Boardroom server answers at ", h("b", server.href), ". This page keeps trying."),
    mayChooseServer &&
      h(
        "section.card",
        form(
          (value) => useServer(value("server")),
          field("Or use the server at", input),
          h("button.primary", "Connect"),
        ),
      ),
  );
}

/** @param {string} typed */
function useServer(typed) {
  const address = serverAddress(typed);
  const detail = "that is not a web address; one looks like https://example.com";
  if (!address) throw new Refusal({ code: "invalid_request", field: "server", detail });
  trust(address);
  location.search = new URLSearchParams({ server: address.href }).toString();
}

/**
 * @param {string} heading
 * @param {Child} advice
 * @param {Child} [remedy]
 */
export function message(heading, advice, remedy) {
  const home = h("a.button", { href: "#/" }, "Go to the start");
  return h("div.page.narrow", h("h1", heading), h("p", advice), h("div.row", remedy, home));
}
