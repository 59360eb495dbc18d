// The merger that is under way, as everyone at the table sees it.

import { h } from "../ui/dom.js";
import { count, listed, money } from "../ui/words.js";

/** @param {import("./scene.js").Scene} scene */
export function mergerView(scene) {
  const { merger } = scene.state;
  if (!merger) return null;
  const { tile, survivor, defunct, holdings, bonuses } = merger;
  const others = listed(merger.chains.filter((id) => id !== survivor).map((id) => scene.label(id)));
  const holders = scene.state.turn_order
    .filter((seat) => holdings[seat])
    .sort((a, b) => (holdings[b] ?? 0) - (holdings[a] ?? 0));
  const rows = holders.map((seat) =>
    h(
      "li",
      scene.name(seat),
      h("span", count(holdings[seat] ?? 0, "share")),
      h("b", !!bonuses[seat] && `+${money(bonuses[seat] ?? 0)}`),
    ),
  );
  const price = defunct && money(scene.chain(defunct).price ?? 0);
  return h(
    "div.merger",
    h(
      "p",
      survivor ? [scene.label(survivor), " takes over ", others] : [others, " merge"],
      " at ",
      h("b", tile),
    ),
    defunct && [
      h("p.hint", `${scene.chain(defunct).name} sells at ${price} a share. Its bonuses:`),
      h("ul", rows),
    ],
  );
}
