// Why a game is over, in words.

import { h } from "../ui/dom.js";
import { listed } from "../ui/words.js";
import { seatName } from "./scene.js";
import { departure } from "./sitters.js";

/**
 * @param {Api.Result["reason"]} reason
 * @param {import("./scene.js").Scene} scene
 * @param {Api.Event[]} [events] They say who declared the end.
 * @returns {Child}
 */
export function endCause(reason, scene, events = []) {
  const ender = events.filter((e) => e.type === "shares_bought").find((e) => e.end_game);
  return {
    declared: [ender ? scene.subject(ender.seat) : "A player", " ended the game."],
    tiles_exhausted: "The tiles ran out.",
    stalemate: "Nobody could place a tile.",
    resignation: [departures(scene.game), "."],
  }[reason];
}

/**
 * @param {Api.Of<Api.Event, "game_aborted">} event
 * @param {Api.Game} game
 * @returns {Child}
 */
export function abortCause({ reason, seat }, game) {
  return {
    cancelled: "The host cancelled it.",
    empty: "Everyone left.",
    expired: "It waited too long for players.",
    abandoned: "Nobody moved for too long.",
    only_bots_left: [departures(game), ", so only bots were left."],
    operator: "The server’s operator stopped it.",
    no_show: [subject(game, seat ?? null), " never moved, so no rating changes."],
  }[reason];
}

/** @param {Api.Game} game Such as "You ran out of time and Bo resigned". */
function departures(game) {
  const gone = game.seats.filter(({ resigned }) => resigned);
  const mineFirst = gone.toSorted((a, b) => +(b.seat === game.you) - +(a.seat === game.you));
  return listed(mineFirst.map((sitter) => [subject(game, sitter.seat), " ", departure(sitter)]));
}

/** @param {Api.Game} game @param {number | null} seat */
function subject(game, seat) {
  if (seat === null) return "A player";
  return seat === game.you ? "You" : h("bdi.name", seatName(game, seat));
}
