// How a game ended, and the way to the next.

import { call } from "../api/client.js";
import { gameLink, goToGame } from "../router.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { listed, money, ordinal } from "../ui/words.js";
import { swatch } from "./chart.js";
import { ABORTS, ENDINGS } from "./narration.js";
import { Scene } from "./scene.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/**
 * @param {LiveGame} live
 * @param {Child} chart
 */
export function outcome(live, chart) {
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
        h("small", result ? ENDINGS[result.reason] : abort && ABORTS[abort.reason]),
        " ",
        result ? verdict(scene, result) : "The game was called off",
      ),
      rematch(live),
    ),
    result && [standings(scene, result), chart],
  );
}

/** @param {Scene} scene @param {Api.Result} result */
function verdict(scene, { standings }) {
  const winners = standings.filter(({ rank }) => rank === 1).map(({ seat }) => seat);
  const names = listed(winners.map((seat) => (seat === scene.game.you ? "You" : scene.name(seat))));
  const verb =
    winners.length > 1 ? " share the win" : winners[0] === scene.game.you ? " win" : " wins";
  return [icon("crown"), names, verb];
}

/** @param {Scene} scene @param {Api.Result} result */
function standings(scene, result) {
  const headings = ["Rank", "Player", "Final bonuses", "Shares sold", "Cash"];
  const rows = result.standings.map(({ seat, rank, cash, bonuses, sales }) =>
    h(
      "tr",
      { class: [seat === scene.game.you && "mine"] },
      h("td", ordinal(rank)),
      h(
        "th",
        { scope: "row" },
        h("div.sitter", swatch(seat), scene.name(seat)),
        scene.game.seats[seat]?.resigned && h("small", "resigned"),
      ),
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

/** @param {LiveGame} live */
function rematch({ game, where }) {
  if (game.you === null || !game.state) {
    const next = game.visibility === "public" && game.rematch;
    if (next) return h("a.button", { href: gameLink(next) }, "Watch the rematch");
    return h("a.button", { href: "#/lobby" }, "Find a game");
  }
  const ask = async () => goToGame(await call("post", "/v1/games/{game_id}/rematch", where));
  return h(
    "button.primary",
    { onclick: action(ask) },
    game.rematch ? "Join the rematch" : "Rematch",
  );
}
