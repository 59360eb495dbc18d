// The merger that is under way, as everyone at the table sees it.

import { h } from "../ui/dom.js";
import { count, listed, money } from "../ui/words.js";

/** @typedef {import("./scene.js").Scene} Scene */

/** @param {Scene} scene @param {Api.Event[]} events */
export function mergerView(scene, events) {
  const { merger, turn } = scene.state;
  if (!merger || turn === null) return null;
  const { tile, survivor, defunct } = merger;
  const others = listed(merger.chains.filter((id) => id !== survivor).map((id) => scene.label(id)));
  const chains = [others, survivor && [" into ", scene.label(survivor)]];
  return h(
    "div.merger",
    h("p", scene.subject(turn), " merged ", chains, " at ", h("b", tile)),
    survivor && defunct && [terms(scene, survivor, defunct), holders(scene, merger, events)],
  );
}

/** @param {Scene} scene @param {string} survivor @param {string} defunct */
function terms(scene, survivor, defunct) {
  const [old, heir] = [scene.chain(defunct), scene.chain(survivor)];
  return h(
    "p.hint",
    `${old.name} sells at ${money(old.price ?? 0)}. `,
    `${heir.name} is at ${money(heir.price ?? 0)}, ${heir.available} left.`,
  );
}

/**
 * In the order in which they decide, each with their bonus and what they did.
 * @param {Scene} scene
 * @param {Api.MergerView} merger
 * @param {Api.Event[]} events
 */
function holders(scene, { defunct, holdings, bonuses, to_dispose, bank_tile }, events) {
  const { turn_order, turn, to_act } = scene.state;
  const first = turn_order.indexOf(turn ?? 0);
  const disposals = events.filter((event) => event.type === "shares_disposed");

  /** @param {number} seat */
  function deed(seat) {
    if (to_dispose.includes(seat)) return seat === to_act ? "deciding" : "to come";
    const done = disposals.findLast((event) => event.seat === seat && event.chain === defunct);
    const parts = Object.entries({ sold: done?.sold, traded: done?.traded, kept: done?.kept });
    return parts.flatMap(([verb, shares]) => (shares ? `${verb}\u00a0${shares}` : [])).join(", ");
  }

  const rows = [...turn_order.slice(first), ...turn_order.slice(0, first)]
    .filter((seat) => holdings[seat])
    .map((seat) =>
      h(
        "li",
        scene.name(seat),
        h("span", count(holdings[seat] ?? 0, "share")),
        h("b.gain", !!bonuses[seat] && `+${money(bonuses[seat] ?? 0)}`),
        h("span.deed", deed(seat)),
      ),
    );
  return h("ul", { "aria-label": "Holders" }, bank_tile && bankRow(bank_tile), rows);
}

/** @param {string} tile Its name starts with its column, which is what the bank holds. */
function bankRow(tile) {
  const shares = h("span", count(Number.parseInt(tile), "share"));
  return h("li", h("span.name", "The bank"), shares, h("b"), h("span.deed", `drew ${tile}`));
}
