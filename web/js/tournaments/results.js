// A tournament's tables, standings and adjustments.

import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { card, playerLink, rows, when } from "../pages/parts.js";
import { gameLink } from "../router.js";
import { action, step } from "../ui/controls.js";
import { h, saveAs } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { scrollable } from "../ui/tables.js";
import { ordinal, percent } from "../ui/words.js";
import { roundName } from "./words.js";

/** @typedef {import("./live.js").LiveTournament} LiveTournament */

const STATUSES = { playing: "In play", finished: "Finished", aborted: "Aborted" };

/** @param {LiveTournament} live @param {string | null} watch Shows a private tournament's games. */
export function roundCard(live, watch) {
  const { tournament, rounds } = live;
  const [round] = rounds.items;
  if (!round) return null;
  const names = new Map(rounds.players.map(({ id, name }) => [id, name]));

  /** @param {number} number */
  function tab(number) {
    const onclick = step(() => live.showRound(number).catch(report));
    const attributes = { "aria-pressed": number === round?.number, onclick };
    const label = { "aria-label": roundName(tournament, number) };
    return h(
      "button.chip",
      { ...attributes, ...label },
      number > tournament.rounds ? "Final" : number,
    );
  }

  /** @param {string} id @param {Child} [result] */
  const sitter = (id, result) =>
    h("li", { class: [id === session.me?.id && "mine"] }, h("bdi", names.get(id)), h("b", result));

  /** @param {Api.Schemas["RoundTable"]} table @param {number} index */
  function table({ game, players, status, ranks, points }, index) {
    const seats = [...players.keys()].sort((a, b) => (ranks?.[a] ?? 0) - (ranks?.[b] ?? 0));
    /** @param {number} seat */
    const result = (seat) => points?.[seat] ?? (ranks && ordinal(ranks[seat] ?? 0));
    return h(
      "li.pairing",
      h(
        "div.page-head",
        h("a", { href: gameLink(game, { watch }) }, `Table ${index + 1}`),
        h("span.tag", { class: [status === "playing" && "hot"] }, STATUSES[status]),
      ),
      h(
        "ul",
        seats.map((seat) => sitter(players[seat] ?? "", result(seat))),
      ),
    );
  }

  const numbers = Array.from({ length: tournament.round }, (_, index) => index + 1);
  return h(
    "section.card",
    { "aria-label": "Tables" },
    h(
      "div.page-head",
      h("h2", roundName(tournament, round.number)),
      numbers.length > 1 && h("div.row.rounds", numbers.map(tab)),
    ),
    h(
      "ul.pairings",
      round.tables.map(table),
      round.byes.map((id) => h("li.pairing", h("b", "Bye"), h("ul", sitter(id, 6)))),
    ),
  );
}

/** @param {LiveTournament} live @param {boolean} hasControls */
export function standingsCard(live, hasControls) {
  const { tournament, standings, where } = live;
  const { items, you, next_cursor } = standings;
  const hasBegun = tournament.round > 0;
  const heading = hasBegun ? "Standings" : "Entrants";
  if (!items.length) return card(heading, h("p.empty", "Nobody has entered yet."));

  async function save() {
    const sheet = await call("get", "/v1/tournaments/{tournament_id}/standings.csv", where);
    saveAs("standings.csv", sheet);
  }

  const isListed = items.some(({ player }) => player.id === you?.player.id);
  const headings = ["Rank", "Player", "Points", "Wins", "Cash share"];
  const head = h(
    "tr",
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = [...items, ...(you && !isListed ? [you] : [])].map(standing);
  return card(
    heading,
    hasBegun
      ? scrollable("Ranking", h("table.ranking", h("thead", head), h("tbody", body)))
      : h(
          "ul.entrants",
          items.map((each) => h("li", entrant(each))),
        ),
    h(
      "div.row",
      next_cursor && h("button", { onclick: action(() => live.showMore()) }, "Show more"),
      hasControls && hasBegun && h("button.chip", { onclick: action(save) }, "Save as CSV"),
    ),
  );
}

/** @param {Api.Schemas["Tournament"]} tournament */
export function adjustmentsCard({ adjustments }) {
  const list = rows(adjustments, null, ({ player, points, reason, at }) => [
    [playerLink(player), h("small", reason && [h("bdi", reason), " · "], when(at))],
    h("b", { class: [points < 0 ? "loss" : "gain"] }, points < 0 ? `−${-points}` : `+${points}`),
  ]);
  return adjustments.length > 0 && card("Points adjusted by the organiser", list);
}

/** @param {Api.Schemas["EntrantStanding"]} each */
function standing(each) {
  return h(
    "tr",
    { class: [each.player.id === session.me?.id && "mine"] },
    h("td", each.rank),
    h("th", { scope: "row" }, entrant(each)),
    h("td", h("b", each.points)),
    h("td", each.wins),
    h("td", each.games ? percent(each.cash_share) : "–"),
  );
}

/** @param {Api.Schemas["EntrantStanding"]} each */
function entrant({ player, removed, withdrawn, final_rank }) {
  const inFinal = final_rank && `${ordinal(final_rank)} in the final`;
  const note = removed ? "Removed" : inFinal || (withdrawn && "Withdrawn");
  return [playerLink(player), note && [" ", h("small", note)]];
}
