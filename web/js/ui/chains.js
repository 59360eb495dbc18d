// A chain's colour never appears without its letter or its name.

import { h } from "./dom.js";

/**
 * The custom properties with which the stylesheets paint a chain.
 * @param {Api.Chain} chain
 */
export function paint({ colour }) {
  return { chain: colour, "on-chain": luminance(colour) > 0.18 ? "#000" : "#fff" };
}

/**
 * A chain's letter, in its colour.
 * @param {Api.Chain} chain
 * @param {{named?: boolean}} [options] `named` is for where the chain's name is not beside it.
 */
export function badge(chain, { named = false } = {}) {
  const name = { role: "img", "aria-label": chain.name, title: chain.name };
  return h(
    "span.badge",
    { vars: paint(chain), ...(named ? name : { "aria-hidden": true }) },
    chain.letter,
  );
}

/** @param {Api.Chain} chain */
export function chainLabel(chain) {
  return h("span.chain-label", badge(chain), chain.name);
}

/** @param {string} colour `#rrggbb`. Above 0.18, black has more contrast with it than white. */
function luminance(colour) {
  const light = (/** @type {number} */ at) => (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2;
  return 0.2126 * light(1) + 0.7152 * light(3) + 0.0722 * light(5);
}
