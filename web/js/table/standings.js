// How a game ended, and the way to the next.

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { listed, money, ordinal } from "../ui/words.js";
import { swatch } from "./chart.js";
import { abortCause, endCause } from "./endings.js";
import { rematchButton, rematchOffer } from "./rematch.js";
import { Scene } from "./scene.js";
import { departure, sitterName } from "./sitters.js";
import { teamName } from "./teams.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/**
 * @param {LiveGame} live
 * @param {import("./surroundings.js").Surroundings} around
 * @param {Child} chart
 */
export function outcome(live, around, chart) {
  const scene = Scene.of(live.game);
  const result = scene?.state.result;
  const abort = live.events.findLast((event) => event.type === "game_aborted");
  return h(
    "section.card.outcome",
    { "aria-label": "Result" },
    h(
      "div.prompt-head",
      h(
        "h2",
        { tabindex: -1 },
        h(
          "small",
          result
            ? endCause(result.reason, scene, live.events)
            : abort && abortCause(abort, live.game),
        ),
        " ",
        result ? verdict(scene, result) : "The game was called off",
      ),
      rematchButton(live, around),
    ),
    rematchOffer(live, around),
    result && [standings(scene, result, around.ratings), chart],
  );
}

/** @param {Scene} scene @param {Api.Result} result */
function verdict(scene, { standings }) {
  const winners = standings.filter(({ rank }) => rank === 1).map(({ seat }) => seat);
  const names = listed(winners.map((seat) => scene.subject(seat)));
  const [team, ...tied] = new Set(winners.flatMap((seat) => scene.game.seats[seat]?.team ?? []));
  if (team !== undefined) {
    const teams = listed([team, ...tied].map(teamName));
    return [icon("crown"), teams, tied.length ? " share the win" : [" wins: ", names]];
  }
  const verb =
    winners.length > 1 ? " share the win" : winners[0] === scene.game.you ? " win" : " wins";
  return [icon("crown"), names, verb];
}

/** @param {Scene} scene @param {Api.Result} result @param {Api.Schemas["SeatRating"][]} ratings */
function standings({ game }, result, ratings) {
  /** @param {number} seat */
  function player(seat) {
    const [sitter, rating] = [game.seats[seat], ratings.find((each) => each.seat === seat)];
    return (
      sitter && [
        h("div.sitter", swatch(seat), sitterName(game, sitter)),
        sitter.team !== null && teamTotal(sitter.team, result),
        sitter.resigned && h("small.note", departure(sitter)),
        rating && ratingChange(rating),
      ]
    );
  }
  const headings = ["Rank", "Player", "Cash before", "Final bonuses", "Shares sold", "Total"];
  const rows = result.standings.map(({ seat, rank, cash, bonuses, sales }) =>
    h(
      "tr",
      { class: [seat === game.you && "mine"] },
      h("td", ordinal(rank)),
      h("th", { scope: "row" }, player(seat)),
      h("td", money(cash - bonuses - sales)),
      h("td", money(bonuses)),
      h("td", money(sales)),
      h("td", h("b", money(cash))),
    ),
  );
  return h(
    "table.standings",
    { "aria-label": "Standings" },
    h(
      "thead",
      h(
        "tr",
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h("tbody", rows),
  );
}

/** @param {number} team @param {Api.Result} result */
function teamTotal(team, { standings }) {
  const total = standings.reduce((sum, each) => sum + (each.team === team ? each.cash : 0), 0);
  return h("small.note", `${teamName(team)}: ${money(total)} in all`);
}

/** @param {Api.Schemas["SeatRating"]} rating */
function ratingChange({ before, after }) {
  const change = after < before ? `−${before - after}` : `+${after - before}`;
  return h(
    "small.note",
    `Rating ${after} `,
    h("b", { class: [after < before ? "loss" : "gain"] }, change),
  );
}
