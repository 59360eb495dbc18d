// The table of prices and bonuses, as the server's ruleset gives it.

import { badge } from "../ui/chains.js";
import { h } from "../ui/dom.js";
import { scrollable } from "../ui/tables.js";
import { money, titled } from "../ui/words.js";

/**
 * One row for each price, with the sizes at which each tier has it.
 * @param {Api.Ruleset} rules
 * @param {import("./scene.js").Chain[]} [chains] A game's, to mark where they stand.
 * @param {Api.Options} [options] That game's.
 */
export function priceTable(rules, chains = [], options = rules.options) {
  const hasMiddle = options.bonuses === "three";
  const tiers = [...new Set(rules.chains.map(({ tier }) => tier))];
  const steps = [...new Map(rules.prices.map((row) => [row.price, row])).values()];

  /** @param {Api.Chain["tier"]} tier */
  function tierHeading(tier) {
    const members = rules.chains.filter((chain) => chain.tier === tier);
    return h("th", { scope: "col" }, titled(tier), badges(members));
  }

  /** @param {Api.Chain["tier"]} tier @param {number} price */
  function sizes(tier, price) {
    const row = rules.prices.find((row) => row.tier === tier && row.price === price);
    const here = chains.filter((chain) => chain.tier === tier && chain.price === price);
    return h("td", row && range(row), here.length > 0 && badges(here));
  }

  const rows = steps
    .sort((a, b) => a.price - b.price)
    .map(({ price, majority_bonus, middle_bonus, minority_bonus }) =>
      h(
        "tr",
        { class: [chains.some((chain) => chain.price === price) && "current"] },
        tiers.map((tier) => sizes(tier, price)),
        h("th", { scope: "row" }, money(price)),
        h("td", money(majority_bonus)),
        hasMiddle && h("td", money(middle_bonus ?? 0)),
        h("td", money(minority_bonus)),
      ),
    );
  const headings = ["Price", "Majority", hasMiddle && "Middle", "Minority"].filter(Boolean);
  const figures = headings.map((text) => h("th", { scope: "col" }, text));
  const table = h(
    "table.guide",
    { class: [hasMiddle && "with-middle"] },
    h(
      "caption",
      `A chain’s size in tiles sets its share price and its ${options.bonuses} bonuses.`,
    ),
    h("thead", h("tr", tiers.map(tierHeading), figures)),
    h("tbody", rows),
  );
  return scrollable("Prices", table);
}

/** @param {Api.Chain[]} chains */
const badges = (chains) =>
  h(
    "span.badges",
    chains.map((chain) => badge(chain, { named: true })),
  );

/** @param {Api.Ruleset["prices"][number]} row */
function range({ min_size: least, max_size: most }) {
  return most === null ? `${least}+` : most === least ? `${least}` : `${least}–${most}`;
}
