// What the others have done since the viewer's last turn, in a line each. The board marks their
// tiles with the same numbers.

import { badge } from "../ui/chains.js";
import { h } from "../ui/dom.js";
import { money } from "../ui/words.js";

/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {{seat: number, tile?: string, events: Api.Event[]}} Turn */

/**
 * The turns since the viewer's last, oldest first. A spectator gets the last round.
 * @param {Api.Event[]} events
 * @param {Api.Game} game
 */
export function recentTurns(events, { you, seats, state }) {
  /** @type {Turn[]} */
  const turns = [];
  for (const event of events) {
    if (event.type === "turn_started") turns.push({ seat: event.seat, events: [] });
    const turn = turns.at(-1);
    turn?.events.push(event);
    if (turn && event.type === "tile_placed") turn.tile = event.tile;
  }
  const current = turns.at(-1);
  if (current?.seat === you || (!current?.tile && state?.phase === "place")) turns.pop();
  return turns.slice(turns.findLastIndex(({ seat }) => seat === you) + 1).slice(1 - seats.length);
}

/** @param {Turn[]} turns @param {Scene} scene */
export function recap(turns, scene) {
  const lines = turns.map(({ seat, tile, events }, index) =>
    h(
      "li",
      h("span.order", { "aria-hidden": true, "data-order": index + 1 }),
      h(
        "span",
        [scene.name(seat), " ", tile ? ["placed ", h("b", tile)] : "had no tile"],
        events.map((event) => gist(event, scene)).map((words) => words && [", ", words]),
      ),
    ),
  );
  return h("ol.recap", { "aria-label": "Recent turns" }, lines);
}

/** @param {Api.Event} event @param {Scene} scene @returns {Child} */
function gist(event, scene) {
  /** @param {string[]} ids */
  const badges = (...ids) => ids.map((id) => badge(scene.chain(id), { named: true }));
  switch (event.type) {
    case "chain_founded":
      return ["founded ", badges(event.chain)];
    case "chain_grew":
      return event.absorbed.length
        ? ["merged ", badges(...event.absorbed), " into ", badges(event.chain)]
        : ["grew ", badges(event.chain)];
    case "bonuses_paid": {
      const mine = event.transfers.find(({ seat }) => seat === scene.game.you);
      return mine && h("b.gain", `${money(mine.cash)} to you`);
    }
    case "shares_bought":
      return ["bought ", event.shares.length ? badges(...event.shares) : "nothing"];
    default:
      return null;
  }
}
