import { call } from "../api/client.js";
import { h } from "../ui/dom.js";
import { keepFresh } from "./fresh.js";
import { pagedGames } from "./game-lists.js";
import { card } from "./parts.js";

/** @type {import("../router.js").Page} */
export async function profilePage({ id, signal }) {
  const [player, games] = await Promise.all([
    call("get", "/v1/players/{player_id}", { path: { player_id: id } }),
    pagedGames({ player: id }, "No games yet.", id),
  ]);
  keepFresh([games], signal);
  return h(
    "div.page",
    h(
      "div.page-head",
      h("h1", h("bdi", player.name)),
      player.kind === "bot" && h("span.tag", "Bot"),
    ),
    figures(player),
    card("Games", games.element),
  );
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
    "dl.card.figures",
    Object.entries(all).map(([label, figure]) => h("div", h("dt", label), h("dd", figure))),
  );
}
