// Lists of games, for the lobby, a profile and the player's own.

import { call, client, where } from "../api/client.js";
import { ratedWait } from "../api/rated-wait.js";
import { seats } from "../api/seats.js";
import { session } from "../api/session.js";
import { timeLeft } from "../decisions/clock.js";
import { gameLink, goToGame } from "../router.js";
import { freeSeats, seatName } from "../table/scene.js";
import { action } from "../ui/controls.js";
import { introduced } from "./introduction.js";
import { h, render } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { dateAndTime } from "../ui/sanctions.js";
import { listed, ordinal } from "../ui/words.js";
import { tableFacts } from "./choices.js";
import { paged } from "./paged.js";
import { playerLink, when } from "./parts.js";

/**
 * The public tables that wait for players, kept up to date.
 * @param {AbortSignal} signal
 */
export function openTables(signal) {
  const list = h("div", h("p.empty", "Looking…"));
  const create = h("a", { href: "#/new" }, "Open one");
  const none = () => ["No table is waiting for players. ", create.cloneNode(true), "."];
  /** @type {Api.GameSummary[] | undefined} */
  let latest;
  const draw = () => latest && render(list, gameList(latest, none()));
  async function follow() {
    for await (latest of client.followLobby({ signal })) draw();
  }
  ratedWait.changes.listen(draw, signal);
  follow().catch(report);
  return list;
}

/**
 * @param {Api.Input<"get", "/v1/games">["query"]} query
 * @param {string} none What to say if there are no such games.
 * @param {string} [whose] The id of the player whose results to show, if not the viewer's.
 */
export function pagedGames(query, none, whose) {
  return paged(
    (cursor) => call("get", "/v1/games", { query: { ...query, cursor, limit: 10 } }),
    (games) => gameList(games, none, whose),
  );
}

/**
 * @param {Api.GameSummary[]} games
 * @param {Child} none
 * @param {string} [whose]
 */
export function gameList(games, none, whose = session.me?.id) {
  const rows = games.map((game) => gameRow(game, standing(game, whose), way(game)));
  return games.length ? h("ul.rows.games", rows) : h("p.empty", none);
}

/**
 * Games in play, the most urgent first, each with the time on its clock. Draw it again each second.
 * @param {Api.GameSummary[]} games
 * @param {Child} none
 */
export function urgentFirst(games, none) {
  /** @param {Api.GameSummary} game */
  const due = ({ deadline }) => (deadline ? Date.parse(deadline) : Number.MAX_SAFE_INTEGER);
  const rows = games
    .toSorted((a, b) => due(a) - due(b))
    .map((game) => {
      const { time, reserve } = timeLeft(game, game.to_act);
      const left = game.deadline && h("small.time-left", time, reserve, " left");
      const isAsked = game.pause_seconds && !game.pause_asked.includes(game.you ?? -1);
      const asked = isAsked && h("span.tag", "Pause asked");
      return gameRow(game, left, asked, standing(game), way(game));
    });
  return games.length ? h("ul.rows.games", rows) : h("p.empty", none);
}

/**
 * @param {Api.Game | Api.GameSummary} game
 * @param {Child[]} controls
 */
export function gameRow(game, ...controls) {
  const names = listed(
    game.seats.map(({ seat, player, gone }) => {
      const name = seatName(game, seat);
      return gone ? h("bdi", name) : playerLink({ ...player, name });
    }),
  );
  return h(
    "li",
    { "data-key": game.id },
    h(
      "div.about",
      game.label && h("b", h("bdi", game.label)),
      h(game.label ? "span" : "b", names.length ? names : "An empty table"),
      game.organiser && h("small", "Hosted by ", playerLink(game.organiser)),
      h("small", tableFacts(game).join(" · "), " · ", when(game.created_at)),
    ),
    h("div.row", controls),
  );
}

/** @param {Api.GameSummary} game */
export function awaitsMe(game) {
  const { status, you, to_act } = game;
  return (
    status === "playing" &&
    !game.paused_until &&
    game.seats.some((s) => s.seat === you && you === to_act && !s.resigned)
  );
}

/** @param {Api.GameSummary} game @param {string} [whose] */
function standing(game, whose = session.me?.id) {
  const { status, result } = game;
  if (status === "waiting") return h("span.tag", `${game.seats.length} of ${game.seat_count}`);
  if (status === "aborted") return h("span.tag", "Called off");
  const theirs = game.seats.find(({ player }) => player.id === whose);
  if (whose === session.me?.id && game.may_return.includes(theirs?.seat ?? -1)) {
    return h("span.tag.hot", "Timed out: you can come back");
  }
  if (theirs?.resigned) return h("span.tag", theirs.timed_out ? "Timed out" : "Resigned");
  if (!result) {
    const mine = whose === session.me?.id && awaitsMe(game);
    return mine
      ? h("span.tag.hot", "Your move")
      : h("span.tag", game.paused_until ? "Paused" : "In play");
  }
  const rank = result.standings.find(({ seat }) => seat === theirs?.seat)?.rank;
  return (
    rank && h("span.tag", { class: [rank === 1 && "hot"] }, rank === 1 ? "Won" : ordinal(rank))
  );
}

/** @param {Api.Game | Api.GameSummary} game Why the viewer could not take a free seat at it. */
export function whyBarred({ removed, open_to, rated }) {
  if (removed.includes(session.me?.id ?? "")) return "The host has removed you from this table.";
  if (rated && ratedWait.until) return ratedWaitWords(ratedWait.until);
  const others = session.me?.kind === "bot" ? "humans" : "bots";
  return open_to === others && `This table is for ${others === "bots" ? "bots" : "people"} only.`;
}

/** @param {number} until */
export const ratedWaitWords = (until) =>
  `You failed to show for rated games, so you can take no rated seat until ${dateAndTime(until)}.`;

/** @param {Api.GameSummary} game */
function way(game) {
  // The lobby is the same for everyone, so its `you` is always null.
  const players = [...game.seats, ...game.held_seats].map(({ player }) => player.id);
  const mine = [...players, game.organiser?.id].some((id) => id && id === session.me?.id);
  if (game.status === "waiting" && freeSeats(game) > 0 && !mine && !whyBarred(game)) {
    return h("button.primary", { onclick: action(() => join(game)) }, "Join");
  }
  const label = game.result ? "Replay" : mine || game.status === "aborted" ? "Open" : "Watch";
  return h("a.button", { href: gameLink(game.id) }, label);
}

/** @param {Api.Game | Api.GameSummary} game */
export async function join(game) {
  if (!(await introduced(game))) return;
  if (game.pace === "live") await seats.endSearches();
  goToGame(await call("post", "/v1/games/{game_id}/join", where(game.id)));
}
