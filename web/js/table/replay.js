// Looking back over a game that has ended. The server gives each position; none is worked out here.

import { call, patiently } from "../api/client.js";
import { every } from "../timers.js";
import { h, render } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { report } from "../ui/notices.js";
import { Analysis } from "./analysis.js";
import { moveName } from "./narration.js";

const STEP_MS = 700;

export class Replay {
  /** Empty until it has arrived, and for a game that was called off. @type {Api.TurnWorth[]} */
  netWorth = [];
  /** Only a finished game can have one. @type {Analysis | undefined} */
  analysis;

  /** @type {Map<number, Api.Game>} */
  #positions = new Map();
  #loading = false;
  #playing = false;
  #buttons = h("div.row");
  #count = h("span.count");
  #marks = h("div.marks", { "aria-hidden": true });
  /** @type {HTMLInputElement} */
  #slider;
  #where;
  #redraw;
  #signal;

  /**
   * @param {import("./live.js").LiveGame} live
   * @param {() => void} redraw
   * @param {AbortSignal} signal
   */
  constructor(live, redraw, signal) {
    const { game, where } = live;
    this.#where = where;
    this.#redraw = redraw;
    this.#signal = signal;
    this.end = game.state?.move_number ?? 0;
    /** The position to show. */
    this.game = game;
    this.#positions.set(this.end, game);
    const range = { type: "range", max: this.end, value: this.end, "aria-label": "Replay" };
    this.#slider = h("input", { ...range, oninput: () => this.go(this.#wanted) });
    this.element = h(
      "div.replay",
      this.#buttons,
      h("div.track", this.#slider, this.#marks),
      this.#count,
    );
    this.#drawControls();
    every(STEP_MS, () => this.#playing && !this.#loading && this.go(this.#wanted + 1), signal);
    if (game.status !== "finished") return;
    this.#loadNetWorth().catch(report);
    this.analysis = new Analysis(live, () => this.#drawAnalysis(), signal);
  }

  get #wanted() {
    return this.#slider.valueAsNumber;
  }

  /** @param {number} move The slider keeps it within the game. */
  go(move) {
    this.#slider.valueAsNumber = move;
    if (this.#wanted === this.end) this.#playing = false;
    this.#drawControls();
    this.#catchUp().catch(report);
  }

  /** One request at a time, each for wherever the slider is by then. */
  async #catchUp() {
    if (this.#loading) return;
    this.#loading = true;
    try {
      while (this.game.state?.move_number !== this.#wanted) {
        const at = this.#wanted;
        const input = { ...this.#where, query: { ...this.#where.query, at } };
        const read = () => call("get", "/v1/games/{game_id}", input, patiently(this.#signal));
        this.game = this.#positions.get(at) ?? (await read());
        this.#positions.set(at, this.game);
        this.#redraw();
      }
    } finally {
      this.#loading = false;
    }
  }

  #togglePlay() {
    this.#playing = !this.#playing;
    this.go(this.#playing && this.#wanted === this.end ? 0 : this.#wanted);
  }

  #drawControls() {
    /** @param {Parameters<typeof icon>[0]} name @param {string} label @param {() => void} onclick */
    const button = (name, label, onclick) =>
      h("button.icon-only", { "aria-label": label, title: label, onclick }, icon(name));
    render(
      this.#buttons,
      button("back", "Previous move", () => this.go(this.#wanted - 1)),
      this.#playing
        ? button("pause", "Pause", () => this.#togglePlay())
        : button("play", "Play the replay", () => this.#togglePlay()),
      button("forward", "Next move", () => this.go(this.#wanted + 1)),
    );
    const atEnd = this.#wanted === this.end;
    render(this.#count, atEnd ? "End" : `${this.#wanted + 1} / ${this.end}`);
    this.#slider.ariaValueText = atEnd ? "End" : `${moveName(this.#wanted)} of ${this.end}`;
  }

  #drawAnalysis() {
    const marks = this.analysis?.mistakes.map(({ move_number, verdict }) =>
      h("span.verdict", {
        class: [verdict],
        vars: { along: move_number / this.end },
        onclick: () => this.go(move_number),
      }),
    );
    render(this.#marks, marks);
    this.#redraw();
  }

  async #loadNetWorth() {
    const read = () =>
      call("get", "/v1/games/{game_id}/net-worth", this.#where, patiently(this.#signal));
    this.netWorth = (await read()).turns;
    this.#redraw();
  }
}
