// The bar that follows a player round the site while they search for a match, and calls them when a
// table at which they wait has started.

import { seats } from "./api/seats.js";
import { attention } from "./attention.js";
import { preferences } from "./preferences.js";
import { gameLink, isAtGame, navigations } from "./router.js";
import { fillCountdown } from "./table/fill-countdown.js";
import { chime } from "./ui/chime.js";
import { action } from "./ui/controls.js";
import { byId, h, render } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { notify } from "./ui/notices.js";

const TICK_MS = 250;

let nextTick = 0;

export function startSeatBar() {
  seats.changes.listen(draw);
  navigations.listen(draw);
  seats.starts.listen(({ id }) => !isAtGame(id) && preferences.sound.value && chime());
  seats.lapses.listen(() => notify("Your search for a match ended while you were offline."));
}

function draw() {
  const seen = seats.started.find(({ id }) => isAtGame(id));
  if (seen) return seats.forget(seen.id);
  const searches = seats.searches.filter(({ id }) => !isAtGame(id));
  render(byId("seat-bar"), seats.started.map(summons), searches.map(search));
  clearTimeout(nextTick);
  if (searches.some(({ fill_at }) => fill_at)) nextTick = setTimeout(draw, TICK_MS);
  attention.noteStarted(seats.started.length > 0);
}

/** @param {Api.Game} game */
function search(game) {
  const { id, seats: taken, seat_count } = game;
  return h(
    "div.search",
    { "data-key": id },
    h(
      "p",
      "Searching for a match: ",
      h("a", { href: gameLink(id) }, `${taken.length} of ${seat_count} seats taken`),
    ),
    fillCountdown(game),
    h("button.chip", { onclick: action(() => seats.leave(id)) }, "Cancel"),
  );
}

/** @param {Api.Game} game */
function summons({ id, clock, tournament }) {
  const dismiss = { "aria-label": "Dismiss", onclick: () => seats.forget(id) };
  return h(
    "div.summons",
    { "data-key": `${id} started` },
    h(
      "p",
      h("b", `Your ${tournament ? "round" : "game"} has started.`),
      clock && " It has a clock.",
    ),
    h("a.button.chip.primary", { href: gameLink(id) }, "Go to the game"),
    h("button.icon-only", dismiss, icon("close")),
  );
}
