// Lists of games, for the lobby, a profile and the player's own.

import { catalogue } from "../api/catalogue.js";
import { call, client, where } from "../api/client.js";
import { session } from "../api/session.js";
import { gameLink, goToGame } from "../router.js";
import { seatName } from "../table/scene.js";
import { action } from "../ui/controls.js";
import { introduced } from "./introduction.js";
import { h, render } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { ago, count, listed, ordinal } from "../ui/words.js";
import { clockWords } from "./choices.js";
import { paged } from "./paged.js";

/**
 * The public tables that wait for players, kept up to date.
 * @param {AbortSignal} signal
 */
export function openTables(signal) {
  const list = h("div", h("p.empty", "Looking…"));
  const create = h("a", { href: "#/new" }, "Open one");
  const none = () => ["No table is waiting for players. ", create.cloneNode(true), "."];
  async function follow() {
    for await (const games of client.followLobby({ signal })) render(list, gameList(games, none()));
  }
  follow().catch(report);
  return list;
}

/**
 * @param {Api.Input<"get", "/v1/games">["query"]} query
 * @param {string} none What to say if there are no such games.
 */
export function pagedGames(query, none) {
  return paged(
    (cursor) => call("get", "/v1/games", { query: { ...query, cursor, limit: 10 } }),
    (games) => gameList(games, none),
  );
}

/**
 * @param {Api.GameSummary[]} games
 * @param {Child} none
 */
export function gameList(games, none) {
  return games.length ? h("ul.games", games.map(gameRow)) : h("p.empty", none);
}

/** @param {Api.GameSummary} game */
function gameRow(game) {
  const facts = [
    catalogue.ruleset(game.ruleset).name,
    clockWords(game.clock),
    game.rated && "Rated",
    game.visibility === "private" && "Private",
    game.fixed_deck && "Fixed deck",
    ago((client.now() - Date.parse(game.created_at)) / 1000),
  ];
  const names = game.seats.map(({ seat }) => h("bdi", seatName(game, seat)));
  return h(
    "li",
    { "data-key": game.id },
    h(
      "div",
      h("a", { href: gameLink(game.id) }, names.length ? listed(names) : "An empty table"),
      h("small", facts.filter(Boolean).join(" · ")),
    ),
    standing(game),
    way(game),
  );
}

/** @param {Api.GameSummary} game */
function standing(game) {
  const { status, you, result } = game;
  if (status === "waiting") return h("span.tag", `${game.seats.length} of ${game.seat_count}`);
  if (status === "aborted") return h("span.tag", "Called off");
  if (!result) {
    const mine = game.to_act === you && !game.seats[you ?? -1]?.resigned;
    return mine
      ? h("span.tag.hot", "Your move")
      : h("span.tag", count(game.move_number ?? 0, "move"));
  }
  const rank = result.standings.find(({ seat }) => seat === you)?.rank;
  return (
    rank && h("span.tag", { class: [rank === 1 && "hot"] }, rank === 1 ? "Won" : ordinal(rank))
  );
}

/** @param {Api.GameSummary} game */
function way(game) {
  // The lobby is the same for everyone, so its `you` is always null.
  const mine = [...game.seats, ...game.held_seats].some((s) => s.player.id === session.me?.id);
  const free = game.seats.length + game.held_seats.length < game.seat_count;
  if (game.status === "waiting" && free && !mine) {
    return h("button.primary", { onclick: action(() => join(game)) }, "Join");
  }
  const label = game.result ? "Replay" : mine ? "Open" : "Watch";
  return h("a.button", { href: gameLink(game.id) }, label);
}

/** @param {Api.GameSummary} game */
async function join({ id }) {
  if (await introduced()) goToGame(await call("post", "/v1/games/{game_id}/join", where(id)));
}
