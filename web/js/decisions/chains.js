// Choosing a chain: to found, to survive, or to be settled next.

import { badge, paint } from "../ui/chains.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count, money } from "../ui/words.js";

/** @typedef {import("../table/scene.js").Scene} Scene */
/** @typedef {import("./decision.js").Decision} Decision */

/** @param {Scene} scene @param {Decision} decision */
export function found(scene, decision) {
  return choices(scene, decision, "found", ({ id, available }, preview) => [
    preview?.price ? `${money(preview.price)} a share` : "…",
    preview &&
      (preview.shares[id] ? `${preview.shares[id]} free of ${available}` : "No free share"),
    scene.held(id) > 0 && `You hold ${scene.held(id)}`,
  ]);
}

/** @param {Scene} scene @param {Decision} decision */
export function chooseSurvivor(scene, decision) {
  return choices(scene, decision, "choose_survivor", (chain) => stakes(scene, chain));
}

/** @param {Scene} scene @param {Decision} decision */
export function chooseDefunct(scene, decision) {
  return choices(scene, decision, "choose_defunct", (chain) => stakes(scene, chain));
}

/**
 * @param {Scene} scene
 * @param {import("../table/scene.js").Chain} chain
 */
function stakes(scene, { id, size, price, majority_bonus, middle_bonus, minority_bonus }) {
  const bonuses = [majority_bonus, middle_bonus, minority_bonus].filter((bonus) => bonus !== null);
  return [
    `${count(size, "tile")}, ${money(price ?? 0)} a share`,
    `Bonuses ${bonuses.map(money).join(", ")}`,
    `You hold ${scene.held(id)}`,
  ];
}

/**
 * @param {Scene} scene
 * @param {Decision} decision
 * @param {"found" | "choose_survivor" | "choose_defunct"} type
 * @param {(chain: import("../table/scene.js").Chain, preview?: Api.Preview) => Child[]} facts
 */
function choices(scene, decision, type, facts) {
  const buttons = decision.moves(type).map((move) => {
    const chain = scene.chain(move.chain);
    return h(
      "button.chain-choice",
      { vars: paint(chain), onclick: action(() => decision.choose(move)) },
      h("b", badge(chain), chain.name),
      facts(chain, decision.preview(move)).map((fact) => fact && h("small", fact)),
    );
  });
  return h("div.chain-choices", { class: [type !== "found" && "wide"] }, buttons);
}
