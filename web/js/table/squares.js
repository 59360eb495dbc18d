// What is on each square of a game's board.

import { handOf } from "../decisions/hand.js";
import { seatName } from "./scene.js";

/** @typedef {import("./board.js").Square} Square */

/**
 * @param {import("./scene.js").Scene} scene
 * @param {object} extras
 * @param {import("../decisions/decision.js").Decision} [extras.decision]
 * @param {import("./recap.js").Turn[]} extras.recent
 * @param {import("./analysis.js").Mistake} [extras.mistake] Made in this position.
 * @returns {Square[][]}
 */
export function squaresOf(scene, { decision, recent, mistake }) {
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
    mark(tile, { discarded: true, words: "out of the game" });
  for (const held of handOf(scene, decision)) mark(held.tile, { ...held, held: true });
  mark(merger?.tile, { merging: true, words: "the merging tile" });
  mark(state.last_tile, { last: true, words: "placed last" });
  for (const [index, { seat, tile }] of recent.entries())
    mark(tile, { order: index + 1, words: `placed by ${seatName(scene.game, seat)}` });
  if (mistake) {
    const { made, best } = mistake;
    for (const tile of tilesOf(best, scene)) mark(tile, { better: true, words: "the better move" });
    if (made.type === "place") mark(made.tile, { mistaken: true, words: "the move made" });
  }

  return rules.rows.map((row) =>
    rules.columns.map((column) => squares.get(column + row) ?? { tile: column + row }),
  );
}

/**
 * Where a move is on the board: its tile, or the chains that it is about.
 * @param {Api.Move} move
 * @param {import("./scene.js").Scene} scene
 */
function tilesOf(move, scene) {
  const { last_tile, merger } = scene.state;
  /** @param {(string | null | undefined)[]} ids */
  const chains = (...ids) =>
    scene.chains.flatMap(({ id, tiles }) => (ids.includes(id) ? tiles : []));
  if (move.type === "place") return [move.tile];
  if (move.type === "found") return [last_tile];
  if (move.type === "buy") return chains(...move.shares);
  return move.type === "dispose" ? chains(merger?.defunct) : chains(move.chain);
}
