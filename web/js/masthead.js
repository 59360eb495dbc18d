// What surrounds every page: the menu, and word of a lost connection or session.

import { isRemote, server } from "./api/server.js";
import { session } from "./api/session.js";
import { client } from "./api/client.js";
import { invitations } from "./api/invitations.js";
import { attention } from "./attention.js";
import { invitationsButton } from "./pages/invitations.js";
import { navigations } from "./router.js";
import { byId, h, render } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { banNotice } from "./ui/sanctions.js";
import { showSettings } from "./ui/settings.js";
import { count } from "./ui/words.js";

/** By the `reason` that the server gives for a token's end. @type {Record<string, string>} */
const EXPIRIES = {
  logged_out: "You were logged out, because this session was ended in another tab or program.",
  ended_elsewhere: "You were logged out, because this session was ended from another device.",
  password_changed: "You were logged out, because your password was changed.",
  operator: "You were logged out by whoever runs this site.",
  replaced: "You were logged out, because your account has too many newer sessions.",
  deleted: "Your account was deleted.",
};

export function startMasthead() {
  for (const topic of [session.changes, attention.changes, invitations.changes, navigations])
    topic.listen(draw);
  draw();
  client.on("online", (connected) => {
    const lost = h("p", "Connection lost. Reconnecting… Your games are safe on the server.");
    render(byId("connection"), !connected && lost);
  });
}

function draw() {
  const awaited = attention.awaited.size;
  const tally = { role: "img", "aria-label": `your move in ${count(awaited, "game")}` };
  const settings = { "aria-label": "Settings", title: "Settings", onclick: showSettings };
  render(
    byId("masthead"),
    h(
      "a.brand",
      { href: "#/" },
      h("img", { src: "icon.svg", alt: "" }),
      h("span", "Boardroom"),
      isRemote && h("small", `at ${server.host}`),
    ),
    h(
      "nav",
      { "aria-label": "Main" },
      link("#/lobby", "Lobby"),
      link("#/games", "My games", awaited > 0 && h("span.tally", tally, awaited)),
      link("#/tournaments", "Tournaments"),
      link("#/leaderboard", "Leaderboard"),
      link("#/help", "How to play"),
    ),
    h(
      "div.me",
      invitationsButton(),
      link("#/account", icon("person"), h("bdi", session.me?.name ?? "Log in")),
    ),
    h("button.icon-only", settings, icon("settings")),
  );
  const { ban, expiryReason } = session;
  render(byId("logged-out"), ban ? banNotice(ban) : expiryReason && loggedOut(expiryReason));
}

/** @param {string} reason */
function loggedOut(reason) {
  const dismiss = { "aria-label": "Dismiss", onclick: () => session.acknowledgeExpiry() };
  return [
    h(
      "p",
      EXPIRIES[reason] ?? "You were logged out.",
      session.expired && [" ", h("a", { href: "#/account" }, "Log in again")],
    ),
    h("button.icon-only", dismiss, icon("close")),
  ];
}

/**
 * @param {string} href
 * @param {Child[]} label
 */
function link(href, ...label) {
  const here = location.hash.split("?")[0] === href;
  return h("a", { href, "aria-current": here ? "page" : null }, label);
}
