// Each seat's net worth, turn by turn. A seat's line has its own dashes as well as its own colour.

import { h } from "../ui/dom.js";

const [WIDTH, HEIGHT] = [400, 150];
const PLOT = { left: 40, right: WIDTH - 6, top: 8, bottom: HEIGHT - 18 };
const SHORT_DOLLARS = new Intl.NumberFormat("en-US", { notation: "compact" });

/** @param {number} seat A piece of its line, for a legend. */
export function swatch(seat) {
  const line = h("line.worth", { "data-seat": seat, x1: 0, x2: 24, y1: 4, y2: 4 });
  return h("svg.swatch", { viewBox: "0 0 24 8", "aria-hidden": true }, line);
}

/**
 * @param {Api.TurnWorth[]} turns
 * @param {number} at The move number to mark.
 */
export function chart(turns, at) {
  const end = turns.at(-1);
  if (!end?.move_number) return null;
  const levels = gridLevels(Math.max(...turns.flatMap(({ net_worth }) => net_worth)));
  const top = levels.at(-1) ?? 1;
  const x = (/** @type {number} */ move) =>
    PLOT.left + ((PLOT.right - PLOT.left) * move) / end.move_number;
  const y = (/** @type {number} */ worth) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * worth) / top;

  const grid = levels.map((level) => [
    h("line.level", { x1: PLOT.left, x2: PLOT.right, y1: y(level), y2: y(level) }),
    h("text", { x: PLOT.left - 5, y: y(level) + 4 }, `$${SHORT_DOLLARS.format(level)}`),
  ]);
  const lines = end.net_worth.map((_, seat) => {
    const points = turns.map((turn) => `${x(turn.move_number)},${y(turn.net_worth[seat] ?? 0)}`);
    return h("polyline.worth", { "data-seat": seat, points: points.join(" ") });
  });
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Net worth by turn" },
    grid,
    h("text", { x: PLOT.right, y: HEIGHT - 3 }, "Net worth, from the first turn to the last"),
    lines,
    at < end.move_number && h("line.now", { x1: x(at), x2: x(at), y1: PLOT.top, y2: PLOT.bottom }),
  );
}

/** @param {number} highest Round figures from 0, of which the last is at least this. */
function gridLevels(highest) {
  const unit = 10 ** Math.floor(Math.log10(highest / 5));
  const gap = [1, 2, 5].map((times) => times * unit).find((gap) => 5 * gap >= highest) ?? 10 * unit;
  return Array.from({ length: Math.ceil(highest / gap) + 1 }, (_, index) => index * gap);
}
