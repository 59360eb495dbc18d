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
  const answer = decision?.turn.unsent[0] ?? decision?.turn.tried.at(-1);
  return (scene.state.hand ?? []).map((held) => {
    const { tile, effect } = held;
    const move = decision?.moves("place").find((move) => move.tile === tile);
    const unplayable = effect === "blocked" || effect === "dead";
    const words = explanation(scene, held);
    const playable = !!move && !decision?.made;
    const chosen = answer?.type === "place" && answer.tile === tile;
    const why = playable || unplayable ? "" : ` ${whyNotNow(scene, decision)}`;
    const title = `${tile} ${words}.${why}`;
    const onclick = action(() => (playable ? decision?.choose(move) : notify(title)));
    return { ...held, words, title, unplayable, playable, chosen, onclick };
  });
}

/**
 * @param {Scene} scene
 * @param {Decision} [decision]
 */
export function rack(scene, decision) {
  const hand = handOf(scene, decision);
  const tiles = hand.map(({ tile, effect, chains, title, unplayable, playable, chosen, onclick }) =>
    h(
      "button.rack-tile",
      {
        class: [unplayable && "unplayable", playable && "playable", chosen && "chosen"],
        "data-key": tile,
        "data-tile": tile,
        "aria-disabled": !playable,
        title,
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
  const stuck = hand.filter(({ unplayable }) => unplayable);
  const reasons = [...new Set(stuck.map(({ words }) => words))].map((reason) => {
    const alike = stuck.filter(({ words }) => words === reason).map(({ tile }) => tile);
    return h("p.hint", h("b", alike.join(", ")), ` ${reason}.`);
  });
  return (
    hand.length > 0 && [
      h("div.rack", { role: "group", "aria-label": "Your tiles" }, tiles),
      reasons,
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

/** @param {Scene} scene @param {Decision} [decision] */
function whyNotNow({ game, state }, decision) {
  if (game.status !== "playing") return "The game is over.";
  if (!decision) return "It is not your move.";
  return state.phase === "place"
    ? "You have chosen your tile."
    : "This is not the time to place one.";
}
