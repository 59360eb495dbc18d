// The tiles in the hand: what each would do, and placing one.

import { badge } from "../ui/chains.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { listed } from "../ui/words.js";

/** @typedef {import("../table/scene.js").Scene} Scene */
/** @typedef {import("./decision.js").Decision} Decision */

/** @type {Record<Api.HandTile["effect"], string>} */
const GISTS = {
  lone: "Loose",
  found: "Found",
  extend: "Grow",
  merge: "Merge",
  blocked: "Blocked",
  dead: "Dead",
};

/**
 * @param {Scene} scene
 * @param {Decision} [decision]
 */
export function handOf(scene, decision) {
  return (scene.state.hand ?? []).map((held) => {
    const { tile, effect } = held;
    const move = decision?.moves("place").find((move) => move.tile === tile);
    const unplayable = effect === "blocked" || effect === "dead";
    const words = explanation(scene, held);
    const onclick = action(() => (move ? decision?.send(move) : notify(`${tile} ${words}.`)));
    return { ...held, words, unplayable, playable: !!move && !decision?.sent, onclick };
  });
}

/**
 * @param {Scene} scene
 * @param {Decision} [decision]
 */
export function rack(scene, decision) {
  const hand = handOf(scene, decision);
  const tiles = hand.map(({ tile, effect, chains, words, unplayable, playable, onclick }) =>
    h(
      "button.rack-tile",
      {
        class: [unplayable && "unplayable", playable && "playable"],
        "data-key": tile,
        "data-tile": tile,
        "aria-disabled": !playable,
        title: `${tile} ${words}`,
        onclick,
      },
      h("b", tile),
      h("small", GISTS[effect]),
      h(
        "span.touches",
        chains.map((id) => badge(scene.chain(id), { named: true })),
      ),
    ),
  );
  const reasons = hand.filter(({ unplayable }) => unplayable);
  return (
    hand.length > 0 && [
      h("div.rack", { role: "group", "aria-label": "Your tiles" }, tiles),
      reasons.map(({ tile, words }) => h("p.hint", h("b", tile), ` ${words}.`)),
    ]
  );
}

/**
 * @param {Scene} scene
 * @param {Api.HandTile} held
 */
function explanation(scene, { effect, chains }) {
  const touched = chains.map((id) => scene.chain(id));
  const names = (some = touched) => listed(some.map(({ name }) => name)).join("");
  return {
    lone: "would lie loose",
    found: "would found a chain",
    extend: `would grow ${names()}`,
    merge: `would merge ${names()}`,
    blocked: "cannot be played yet: it would found a chain, and all are on the board",
    dead: `can never be played: ${names(touched.filter(({ safe }) => safe))} are safe from merging`,
  }[effect];
}
