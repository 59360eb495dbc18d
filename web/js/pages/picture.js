import { boardGrid } from "../table/board.js";
import { h } from "../ui/dom.js";

/**
 * A scrap of board, drawn from text: `.` is empty, `#` loose, `+` in the hand, and 1 to 7 a chain.
 * @param {string} drawing
 * @param {Api.Ruleset} ruleset
 * @param {string} [caption] Without one, the picture is only decoration.
 */
export function picture(drawing, ruleset, caption) {
  const lines = drawing.trim().split("\n");
  const squares = lines.map((line, row) =>
    line
      .trim()
      .split(" ")
      .map((mark, column) => ({
        tile: `${ruleset.columns[column]}${ruleset.rows[row]}`,
        chain: ruleset.chains[Number(mark) - 1],
        loose: mark === "#",
        held: mark === "+",
        playable: true,
      })),
  );
  const board = h("div", { "aria-hidden": true }, boardGrid(squares));
  return h("figure.picture", board, caption && h("figcaption", caption));
}
