// A tournament's address, and words for its settings and its progress.

import { catalogue } from "../api/catalogue.js";
import { clockWords } from "../pages/choices.js";
import { h } from "../ui/dom.js";
import { count, duration } from "../ui/words.js";

/** @typedef {Api.Schemas["TournamentSummary"]} Summary */

/**
 * @param {string} id
 * @param {Record<string, string | null | undefined>} [query] Any of `invite`, `watch` and `screen`.
 */
export function tournamentLink(id, query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `#/tournaments/${id}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** @param {import("../table/live.js").LiveGame} live @param {string} label */
export function toTournament({ game, where }, label) {
  const watch = game.you === null ? where.query.invite : null;
  return (
    game.tournament && h("a.button", { href: tournamentLink(game.tournament, { watch }) }, label)
  );
}

/** @param {Summary} tournament @param {number} number */
export const roundName = ({ rounds }, number) =>
  number > rounds ? "The final" : `Round ${number}`;

/** @param {string} moment As the API writes it. */
export const dateWords = (moment) =>
  new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {Summary} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";

/** @param {Summary} tournament */
export function progress(tournament) {
  const { status, round, rounds, games_left } = tournament;
  if (status === "open") return "Open for entries";
  if (status !== "playing") return status === "finished" ? "Finished" : "Cancelled";
  if (!round) return "Seating the first round";
  const name = round > rounds ? "The final" : `Round ${round} of ${rounds}`;
  return games_left ? name : `${name} is over`;
}

/** @param {Summary} tournament What kind of tournament it is, in a few words each. */
export function tournamentFacts({ table, rounds, final, pairing, visibility, open_to }) {
  const facts = [
    `${count(rounds, pairing === "swiss" ? "Swiss round" : "round")}${final ? " and a final" : ""}`,
    `Tables of ${table.seats}`,
    catalogue.ruleset(table.ruleset).name,
    clockWords(table.clock),
    table.bank_seconds && `${duration(table.bank_seconds)} in bank`,
    table.rated && "Rated",
    visibility === "private" && "Private",
    open_to === "humans" && "People only",
    open_to === "bots" && "Bots only",
  ];
  return facts.filter(Boolean).join(" · ");
}
