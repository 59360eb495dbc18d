// Drawing a board. `squares.js` says what is on each square of a game's.

import { paint } from "../ui/chains.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/**
 * @typedef {object} Square
 * @property {string} tile
 * @property {Api.Chain & {safe?: boolean}} [chain]
 * @property {boolean} [loose]
 * @property {boolean} [held] It is in the hand that is shown.
 * @property {boolean} [unplayable]
 * @property {boolean} [discarded]
 * @property {boolean} [last] It is the tile that was placed last.
 * @property {number} [order] Its number among the recent turns.
 * @property {boolean} [better] The analysis would have chosen this tile, or its chain.
 * @property {boolean} [mistaken] It was placed instead of a better one.
 * @property {boolean} [chosen] It is on its way to the server, or waits to be confirmed.
 * @property {boolean} [merging] It is the tile of the merger that is under way.
 * @property {boolean} [defunct] Its chain is being taken over.
 * @property {boolean} [playable] A click places it.
 * @property {string} [words] What is there, for screen readers and as a tooltip.
 * @property {(event: MouseEvent) => unknown} [onclick]
 */

const SIDES = /** @type {const} */ ([
  ["north", -1, 0],
  ["east", 0, 1],
  ["south", 1, 0],
  ["west", 0, -1],
]);

/** @param {Square[][]} rows */
export function boardGrid(rows) {
  /** A chain is drawn as one shape. @param {number} row @param {number} column */
  function joins(row, column) {
    const id = rows[row]?.[column]?.chain?.id;
    const joined = SIDES.filter(([, down, right]) => {
      return id && rows[row + down]?.[column + right]?.chain?.id === id;
    });
    return joined.map(([side]) => side);
  }
  return h(
    "div.board",
    { role: "table", "aria-label": "Board", vars: { columns: rows[0]?.length ?? 0 } },
    rows.map((squares, row) =>
      h(
        "div",
        { role: "row" },
        squares.map((square, column) => cell(square, joins(row, column))),
      ),
    ),
  );
}

/**
 * @param {Square} square
 * @param {string[]} joins
 */
function cell(square, joins) {
  const { tile, words, last, discarded, order, better, mistaken } = square;
  const label = words ? `${tile}: ${words}` : tile;
  return h(
    "div.square",
    {
      role: "cell",
      "aria-label": label,
      title: words && label,
      "data-tile": tile,
      class: [last && "last", discarded && "discarded", better && "better", mistaken && "mistaken"],
    },
    square.chain || square.loose ? piece(square, joins) : square.held ? offer(square, label) : tile,
    !!order && h("span.order", { "aria-hidden": true, "data-order": order }),
  );
}

/**
 * @param {Square} square
 * @param {string[]} joins
 */
function piece({ chain, merging, defunct }, joins) {
  const looks = [
    !chain && "loose",
    chain?.safe && "safe",
    merging && "merging",
    defunct && "defunct",
  ];
  return h(
    "span.piece",
    { class: [...joins, ...looks], vars: chain && paint(chain) },
    merging ? icon("merge") : chain?.letter,
  );
}

/**
 * The keyboard reaches the same tiles in the rack, so these are not stops for Tab.
 * @param {Square} square
 * @param {string} label
 */
function offer({ tile, unplayable, playable, chosen, onclick }, label) {
  const face = [h("b", unplayable ? "×" : "+"), h("small", tile)];
  const looks = { class: [unplayable && "unplayable", playable && "playable", chosen && "chosen"] };
  if (!onclick) return h("span.held", { ...looks, "data-key": "held" }, face);
  return h("button.held", { ...looks, tabindex: -1, "aria-label": label, onclick }, face);
}
