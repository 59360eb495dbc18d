// A figure for each seat, through the game. A seat's line has its own dashes as well as its own
// colour.

import { h } from "../ui/dom.js";
import { percent } from "../ui/words.js";

const [WIDTH, HEIGHT] = [400, 150];
const PLOT = { left: 40, right: WIDTH - 6, top: 8, bottom: HEIGHT - 18 };
const SHORT_DOLLARS = new Intl.NumberFormat("en-US", { notation: "compact" });

/** @typedef {{move: number, values: number[]}} Point The values are by seat. */
/** @typedef {{at: number, end: number}} Span The move number to mark, and the game's last. */

/** @param {number} seat A piece of its line, for a legend. */
export function swatch(seat) {
  const line = h("line.series", { "data-seat": seat, x1: 0, x2: 24, y1: 4, y2: 4 });
  return h("svg.swatch", { viewBox: "0 0 24 8", "aria-hidden": true }, line);
}

/** @param {Api.TurnWorth[]} turns @param {Span} span */
export function worthChart(turns, span) {
  const points = turns.map((turn) => ({ move: turn.move_number, values: turn.net_worth }));
  return chart("Net worth by turn", points, span, (worth) => `$${SHORT_DOLLARS.format(worth)}`);
}

/** @param {Api.Schemas["MoveAnalysis"][]} moves @param {number} lines @param {Span} span */
export function chancesChart(moves, lines, span) {
  const points = moves.map((move) => ({
    move: move.move_number + 1,
    values: move.chances.slice(0, lines),
  }));
  return chart("Chance of winning by move", points, span, percent);
}

/**
 * @param {string} title
 * @param {Point[]} points
 * @param {Span} span
 * @param {(level: number) => string} written
 */
function chart(title, points, { at, end }, written) {
  if (!points[0] || !end) return null;
  const levels = gridLevels(Math.max(...points.flatMap(({ values }) => values)));
  const top = levels.at(-1) ?? 1;
  const x = (/** @type {number} */ move) => PLOT.left + ((PLOT.right - PLOT.left) * move) / end;
  const y = (/** @type {number} */ value) => PLOT.bottom - ((PLOT.bottom - PLOT.top) * value) / top;

  const grid = levels.map((level) => [
    h("line.level", { x1: PLOT.left, x2: PLOT.right, y1: y(level), y2: y(level) }),
    h("text", { x: PLOT.left - 5, y: y(level) + 4 }, written(level)),
  ]);
  const lines = points[0].values.map((_, seat) => {
    const path = points.map(({ move, values }) => `${x(move)},${y(values[seat] ?? 0)}`);
    return h("polyline.series", { "data-seat": seat, points: path.join(" ") });
  });
  return h(
    "svg.chart",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    grid,
    h("text", { x: PLOT.right, y: HEIGHT - 3 }, `${title}, from the first to the last`),
    lines,
    at < end && h("line.now", { x1: x(at), x2: x(at), y1: PLOT.top, y2: PLOT.bottom }),
  );
}

/** @param {number} highest Round figures from 0, of which the last is at least this. */
function gridLevels(highest) {
  const unit = 10 ** Math.floor(Math.log10(highest / 5));
  const gap = [1, 2, 5].map((times) => times * unit).find((gap) => 5 * gap >= highest) ?? 10 * unit;
  return Array.from({ length: Math.ceil(highest / gap) + 1 }, (_, index) => index * gap);
}
