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
import { showSettings } from "./ui/settings.js";
import { count } from "./ui/words.js";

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
  render(byId("logged-out"), session.ban ? banned(session.ban) : session.expired && loggedOut());
}

/** @param {import("./client/index.js").Refusal} ban */
function banned({ message, until }) {
  return h("p", h("bdi", message), until && " Reload this page when the ban has ended.");
}

function loggedOut() {
  const dismiss = { "aria-label": "Dismiss", onclick: () => session.acknowledgeExpiry() };
  return [
    h(
      "p",
      "You were logged out, as happens when the password is changed. ",
      h("a", { href: "#/account" }, "Log in again"),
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
