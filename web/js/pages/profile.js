import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { gameLink } from "../router.js";
import { action } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { keepFresh } from "./fresh.js";
import { pagedGames } from "./game-lists.js";
import { inviteButton } from "./invite-player.js";
import { paged } from "./paged.js";
import { card, rows, when } from "./parts.js";
import { reportOrBlock } from "./report.js";

/** @type {import("../router.js").Page} */
export async function profilePage({ id, signal }) {
  const path = { player_id: id };
  const read = () => call("get", "/v1/players/{player_id}", { path });
  let player = await read();
  const games = await pagedGames({ player: id }, "No games yet.", id);
  const [totals, history] = [h("div"), h("div")];

  async function showFigures() {
    render(totals, figures(player));
    const ratings = player.rated_games > 0 && (await ratingHistory(id));
    history.replaceChildren(ratings ? card("Rating history", ratings.element) : "");
    history.hidden = !ratings;
  }

  /** The figures are read after the list, so that they count every result that it shows. */
  async function reload() {
    await games.reload();
    const before = JSON.stringify(player);
    player = await read();
    if (JSON.stringify(player) !== before) await showFigures();
  }

  await showFigures();
  keepFresh([{ reload }], signal);
  const houseBot = id.startsWith("house:");
  const kind = houseBot ? "House bot" : player.kind === "bot" && "Bot";
  const report = h("button", { onclick: action(() => reportOrBlock(player)) }, "Report or block");
  return h(
    "div.page",
    h(
      "div.page-head",
      h("div.row", h("h1", h("bdi", player.name)), kind && h("span.tag", kind)),
      id !== session.me?.id && !houseBot && h("div.row", inviteButton(player), report),
    ),
    totals,
    history,
    card("Games", games.element),
  );
}

/** @param {string} id */
function ratingHistory(id) {
  const path = { player_id: id };
  return paged(
    (cursor) =>
      call("get", "/v1/players/{player_id}/ratings", { path, query: { cursor, limit: 10 } }),
    (changes) => rows(changes, "No change has been recorded.", ratingRow),
  );
}

/**
 * @param {Api.Schemas["RatingChange"]} change
 * @returns {[Child, Child]}
 */
function ratingRow({ game, at, before, after, correction }) {
  const gain = after - before;
  const figure = `${gain < 0 ? "−" : "+"}${Math.abs(gain)}`;
  return [
    [
      h("b", `${before} → ${after}`),
      h("small", correction && "A moderator’s correction for cheating · ", when(at)),
    ],
    [
      h("b", { class: [gain < 0 ? "fell" : "rose"] }, figure),
      game && h("a.button", { href: gameLink(game) }, "Replay"),
    ],
  ];
}

/** @param {Api.Profile} player */
export function figures(player) {
  const all = {
    Rating: player.rating ?? "None",
    "Rated games": player.rated_games,
    Played: player.games_played,
    Won: player.games_won,
  };
  return h(
    "div.card",
    h(
      "dl.figures",
      Object.entries(all).map(([label, figure]) => h("div", h("dt", label), h("dd", figure))),
    ),
    h(
      "p.hint",
      "These count finished public games. Private games, and those called off, are left out.",
    ),
  );
}
