// Giving up a game, after being told what that will do to it.

import { call } from "../api/client.js";
import { isOwnDoing } from "../decisions/clock.js";
import { confirmed } from "../ui/dialogs.js";
import { h, render } from "../ui/dom.js";
import { seatName } from "./scene.js";
import { teamName } from "./teams.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/** @param {LiveGame} live */
export async function resign(live) {
  const [words, open] = [h("span", consequence(live)), new AbortController()];
  // Another seat may resign while the question is open, and so change the answer.
  live.changes.listen(() => render(words, consequence(live)), open.signal);
  const agreed = await confirmed("Resign?", words, "Resign", live.stage);
  open.abort();
  if (agreed) await call("post", "/v1/games/{game_id}/resign", live.where);
}

/** @param {LiveGame} live @returns {Child} */
function consequence({ game, events }) {
  const left = game.seats.filter(({ seat, resigned }) => seat !== game.you && !resigned);
  const [next, ...more] = left;
  const hasMoved = events.some((e) => "seat" in e && e.seat === game.you && isOwnDoing(e));
  if (game.tournament && !hasMoved) {
    return "You have not moved yet, so you get no points, and are withdrawn from the tournament until you enter it again.";
  }
  if (game.rated && !hasMoved) {
    return "You have not moved yet, so the game is called off, and counts as your no-show.";
  }
  if (next && next.team !== null && more.every(({ team }) => team === next.team)) {
    return `The game ends now, and ${teamName(next.team)} wins.`;
  }
  if (next && !more.length) {
    return ["The game ends now, and ", h("bdi.name", seatName(game, next.seat)), " wins."];
  }
  if (next?.house_bot && more.every(({ house_bot }) => house_bot)) {
    return "Only bots would be left, so the game is called off, with no result.";
  }
  const mine = game.seats[game.you ?? -1]?.team ?? null;
  if (mine !== null && left.some(({ team }) => team === mine)) {
    return "A bot takes over your seat for good. Your team plays on, and you share its rank.";
  }
  return "A bot takes over your seat for good, and you rank below everyone who plays on.";
}
