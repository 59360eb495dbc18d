// The server's analysis of a finished game: everyone's chances, and the mistakes.

import { call, patiently } from "../api/client.js";
import { Refusal } from "../client/index.js";
import { Stored } from "../stored.js";
import { sleep } from "../timers.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { percent } from "../ui/words.js";
import { chancesChart, swatch } from "./chart.js";
import { moveName, moveWords } from "./narration.js";
import { teamCount, teamName } from "./teams.js";

const POLL_MS = 1500;

/** @typedef {Api.Schemas["MoveAnalysis"] & {made: Api.Move}} Mistake */
/** @typedef {import("./scene.js").Scene} Scene */

export class Analysis {
  /** Null until it is asked for. @type {Api.Schemas["Analysis"] | null} */
  report = null;
  /** @type {Mistake[]} */
  mistakes = [];
  /** A spectator looked for it, and no player has asked for one. */
  isMissing = false;

  #wanted;
  #where;
  #redraw;
  #signal;

  /**
   * @param {import("./live.js").LiveGame} live
   * @param {() => void} redraw
   * @param {AbortSignal} signal
   */
  constructor({ game, where }, redraw, signal) {
    this.#wanted = new Stored("sessionStorage", `analysis:${game.id}`, false);
    this.#where = where;
    this.#redraw = redraw;
    this.#signal = signal;
  }

  /** Carry on after a reload. */
  resume() {
    if (this.#wanted.value) this.#follow().catch(report);
  }

  /** @param {boolean} seated Only a player can have one made, but anyone can read it. */
  async request(seated) {
    if (seated) await call("post", "/v1/games/{game_id}/analysis", { path: this.#where.path });
    this.#wanted.value = true;
    this.resume();
  }

  /** @param {number} move */
  mistakeAt(move) {
    return this.mistakes.find(({ move_number }) => move_number === move);
  }

  /** @param {number} move */
  mistakeAfter(move) {
    return this.mistakes.find(({ move_number }) => move_number > move);
  }

  async #follow() {
    const options = patiently(this.#signal);
    this.report = { status: "queued", moves: [] };
    this.isMissing = false;
    this.#redraw();
    try {
      const record = await call("get", "/v1/games/{game_id}/record", this.#where, options);
      for (;;) {
        this.report = await call("get", "/v1/games/{game_id}/analysis", this.#where, options);
        this.mistakes = this.report.moves.flatMap((move) => {
          const made = record.moves[move.move_number];
          return move.verdict && made ? { ...move, made } : [];
        });
        this.#redraw();
        if (this.report.status === "done") return;
        await sleep(POLL_MS);
      }
    } catch (error) {
      if (this.#signal.aborted) return;
      this.report = null; // So that it can be asked for again.
      this.#wanted.value = false;
      if (error instanceof Refusal && error.code === "analysis_not_found") this.isMissing = true;
      this.#redraw();
      if (!this.isMissing) throw error;
    }
  }
}

/**
 * @param {Scene} scene The position on the screen.
 * @param {import("./replay.js").Replay} replay
 * @param {(move: number) => void} show
 */
export function analysisView(scene, { analysis, end }, show) {
  if (!analysis || !end) return null;
  const at = scene.state.move_number;
  /** @param {Mistake} mistake */
  const entry = ({ move_number, seat, verdict, loss }) =>
    h(
      "button.chip",
      { "aria-pressed": move_number === at, onclick: () => show(move_number) },
      h("span.verdict", { class: [verdict] }),
      `${moveName(move_number)}: `,
      scene.name(seat),
      ` ${verdict}, −${percent(loss)}`,
    );
  const { report, mistakes } = analysis;
  const seated = scene.game.you !== null;
  // Partners share their team's chance, so the first seat of each team stands for it.
  const teams = teamCount(scene.game.options.teams);
  const sides = scene.game.seats
    .slice(0, teams || undefined)
    .map(({ seat }) => (teams ? teamName(seat) : scene.name(seat)));
  const ask = [
    h(
      "button",
      { onclick: action(() => analysis.request(seated)) },
      seated ? "Analyse the game" : "Show the analysis",
    ),
    analysis.isMissing && h("p.hint", { role: "status" }, "None of its players has asked for one."),
  ];
  return h(
    "section.card.analysis",
    { "aria-label": "Analysis" },
    report
      ? [
          h("p.hint", { role: "status" }, progress(report, mistakes.length, end)),
          chancesChart(report.moves, sides.length, { at, end }),
          h(
            "div.row.legend",
            sides.map((name, side) => h("span.sitter", swatch(side), name)),
          ),
          h("div.mistakes", mistakes.map(entry)),
        ]
      : ask,
  );
}

/** @param {Api.Schemas["Analysis"]} report @param {number} mistakes @param {number} end */
function progress({ status, moves }, mistakes, end) {
  if (status === "queued") return "The analysis is waiting its turn…";
  if (status === "running") return `Analysing… ${moves.length} of ${end} moves`;
  const basis = "Each move is judged by what its player could know.";
  return mistakes ? basis : `No clear mistake was found. ${basis}`;
}

/** @param {Mistake} mistake @param {Scene} scene */
export function mistakeView({ move_number, seat, verdict, made, best, loss }, scene) {
  return h(
    "p.mistake",
    h("b", h("span.verdict", { class: [verdict] }), ` ${moveName(move_number)}: ${verdict}. `),
    [scene.subject(seat), " chose to ", moveWords(made, scene), ". "],
    [h("b.gain", "Better: "), moveWords(best, scene)],
    `, which adds ${percent(loss)} to the chance of winning.`,
  );
}
