import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { h } from "../ui/dom.js";
import { scrollable } from "../ui/tables.js";
import { paged } from "./paged.js";
import { playerLink } from "./parts.js";

/** @type {import("../router.js").Page} */
export async function leaderboardPage({ query }) {
  const kind = query.get("kind") === "bot" ? "bot" : "human";
  /** @param {string} which @param {string} label */
  const tab = (which, label) =>
    h("a", { href: `#/leaderboard?kind=${which}`, "aria-current": which === kind }, label);
  const ranks = await paged(
    (cursor) => call("get", "/v1/leaderboard", { query: { kind, cursor } }),
    ranking,
  );
  return h(
    "div.page",
    h(
      "div.page-head",
      h("h1", "Leaderboard"),
      h("nav.tabs", { "aria-label": "Kind of player" }, tab("human", "People"), tab("bot", "Bots")),
    ),
    h("section.card", ranks.element),
  );
}

/** @param {Api.Profile[]} players */
function ranking(players) {
  if (!players.length) return h("p.empty", "Nobody has finished a rated game yet.");
  const headings = ["Rank", "Player", "Rating", "Rated games", "Won"];
  const rows = players.map((player, index) =>
    h(
      "tr",
      { class: [player.id === session.me?.id && "mine"] },
      h("td", index + 1),
      h("th", { scope: "row" }, playerLink(player)),
      h("td", h("b", player.rating)),
      h("td", player.rated_games),
      h("td", player.rated_wins),
    ),
  );
  const head = h(
    "tr",
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  return scrollable("Ranking", h("table.ranking", h("thead", head), h("tbody", rows)));
}
