// Each chain's price, size and remaining shares, across the top of the table.

import { paint } from "../ui/chains.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { count, money } from "../ui/words.js";

/** @param {import("./scene.js").Scene} scene */
export function market(scene) {
  return h("ul.market", { "aria-label": "Chains" }, scene.chains.map(quote));
}

/** @param {import("./scene.js").Chain} chain */
function quote(chain) {
  const { price, size, available, middle_bonus } = chain;
  return h(
    "li",
    { vars: paint(chain), class: [!size && "off"] },
    h(
      "div.ticker",
      h("b", { "aria-hidden": true }, chain.letter),
      h("span.roomy", chain.name),
      chain.safe && icon("safe", "safe"),
    ),
    h("b.price", { "data-key": price }, price === null ? "–" : money(price)),
    h("span.stock", `${available} left`),
    h("span.size", size ? count(size, "tile") : h("span.roomy", "Not founded")),
    middle_bonus !== null && h("span.bonus.roomy", `Middle bonus ${money(middle_bonus)}`),
  );
}
