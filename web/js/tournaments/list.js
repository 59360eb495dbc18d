// The page that lists tournaments.

import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { keepFresh } from "../pages/fresh.js";
import { paged } from "../pages/paged.js";
import { card, rows } from "../pages/parts.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/words.js";
import { dateWords, progress, tournamentFacts, tournamentLink } from "./words.js";

/** @type {import("../router.js").Page} */
export async function tournamentsPage({ signal }) {
  const [mine, open, playing, finished] = await Promise.all([
    session.me && listOf({ player: "me" }, "You have not entered or organised one yet."),
    listOf({ status: "open" }, "None is taking entries just now."),
    listOf({ status: "playing" }, "None is being played just now."),
    listOf({ status: "finished" }, "None has been finished yet."),
  ]);
  keepFresh([...(mine ? [mine] : []), open, playing, finished], signal);
  const create = h("a.button.primary", { href: "#/new-tournament" }, "New tournament");
  return h(
    "div.page",
    h("div.page-head", h("h1", "Tournaments"), create),
    mine && card("Yours", mine.element),
    card("Open for entries", open.element),
    card("Being played", playing.element),
    card("Finished", finished.element),
  );
}

/**
 * @param {Api.Input<"get", "/v1/tournaments">["query"]} query
 * @param {string} none
 */
function listOf(query, none) {
  return paged(
    (cursor) => call("get", "/v1/tournaments", { query: { ...query, cursor } }),
    (tournaments) => rows(tournaments, none, row),
  );
}

/** @param {import("./words.js").Summary} tournament @returns {[Child, Child]} */
function row(tournament) {
  const { id, name, organiser, status, starts_at, entrant_count, you } = tournament;
  const start = status === "open" && starts_at && ` · Starts ${dateWords(starts_at)}`;
  return [
    [
      h("a", { href: tournamentLink(id) }, h("bdi", name)),
      h("small", "By ", h("bdi", organiser.name), ` · ${count(entrant_count, "entrant")}`, start),
      h("small", tournamentFacts(tournament)),
    ],
    [
      you?.status === "entered" && h("span.tag.hot", "Entered"),
      h("span.tag", progress(tournament)),
    ],
  ];
}
