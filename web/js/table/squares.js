// What is on each square of a game's board.

import { handOf } from "../decisions/hand.js";

/** @typedef {import("./board.js").Square} Square */

/**
 * @param {import("./scene.js").Scene} scene
 * @param {import("../decisions/decision.js").Decision} [decision]
 * @returns {Square[][]}
 */
export function squaresOf(scene, decision) {
  const { state, rules } = scene;
  const { merger } = state;
  /** @type {Map<string, Square>} */
  const squares = new Map();
  /** @param {string | null | undefined} tile @param {Partial<Square>} marks */
  function mark(tile, marks) {
    if (!tile) return;
    const old = squares.get(tile);
    const words = [old?.words, marks.words].filter(Boolean).join(", ");
    squares.set(tile, { tile, ...old, ...marks, words });
  }

  for (const chain of scene.chains) {
    const defunct =
      !!merger?.survivor && merger.survivor !== chain.id && merger.chains.includes(chain.id);
    const words = chain.name + (chain.safe ? ", safe" : defunct ? ", defunct" : "");
    for (const tile of chain.tiles) mark(tile, { chain, defunct, words });
  }
  for (const tile of state.loose_tiles) mark(tile, { loose: true, words: "loose" });
  for (const tile of state.discarded_tiles)
    mark(tile, { discarded: true, words: "dead, discarded" });
  for (const held of handOf(scene, decision)) mark(held.tile, { ...held, held: true });
  mark(merger?.tile, { merging: true, words: "the merging tile" });
  mark(state.last_tile, { last: true, words: "placed last" });

  return rules.rows.map((row) =>
    rules.columns.map((column) => squares.get(column + row) ?? { tile: column + row }),
  );
}
