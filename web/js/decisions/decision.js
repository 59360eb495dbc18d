// One decision that is the player's to make: its legal moves, what each would cost or bring, and
// the one that is being put together.

import { call, patiently } from "../api/client.js";
import { Stored } from "../stored.js";
import { report } from "../ui/notices.js";

/** @typedef {{position: string, move: Api.Move} | null} Draft */

export class Decision {
  /** @type {Api.Preview[]} */
  #previews;
  #over = new AbortController();
  #game;
  #draft;
  #redraw;

  /**
   * @param {import("../table/scene.js").Scene} scene
   * @param {import("./turn.js").Turn} turn
   * @param {() => void} redraw
   * @param {AbortSignal} signal
   */
  constructor({ game, state }, turn, redraw, signal) {
    this.position = turn.position;
    this.turn = turn;
    /** Aborts when the decision is no longer the player's to make. */
    this.signal = AbortSignal.any([signal, this.#over.signal]);
    this.#game = game;
    this.#previews = game.previews ?? [];
    this.#draft = new Stored("sessionStorage", `draft:${game.id}`, /** @type {Draft} */ (null));
    this.#redraw = redraw;
    // A hand says what each tile would do, so placing one needs no preview.
    if (state.phase !== "place" && !game.previews) this.#loadPreviews().catch(report);
  }

  end() {
    this.#over.abort();
  }

  /** Whether the player has answered it. */
  get made() {
    return this.turn.isSent || this.turn.isTrying || this.turn.isComplete;
  }

  /**
   * @template {Api.Move["type"]} Type
   * @param {Type} type
   */
  moves(type) {
    const moves = this.#game.legal_moves.filter((move) => move.type === type);
    return /** @type {Api.Of<Api.Move, Type>[]} */ (moves);
  }

  /**
   * The legal move that the player has put together so far. It outlives a reload.
   * @template {Api.Move} M
   * @param {M[]} moves
   */
  drafted(moves) {
    const draft = this.#draft.value;
    return draft?.position === this.position ? moves.find((m) => same(m, draft.move)) : undefined;
  }

  /** @param {Api.Move} move */
  draft(move) {
    if (this.made) return;
    this.#draft.value = { position: this.position, move };
    this.#redraw();
  }

  /** @param {Api.Move} move Undefined until the previews have arrived. */
  preview(move) {
    return this.#previews.find((preview) => same(preview.move, move));
  }

  /** @param {Api.Move} move One that a single click chooses, which may yet be undone. */
  async choose(move) {
    if (!this.made) await this.turn.make(move);
  }

  /** @param {Api.Move} move One that the player has put together, and now confirms. */
  async send(move) {
    if (!this.made) await this.turn.confirm(move);
  }

  async #loadPreviews() {
    const input = { path: { game_id: this.#game.id }, query: { previews: true } };
    const { state, previews } = await call(
      "get",
      "/v1/games/{game_id}",
      input,
      patiently(this.signal),
    );
    if (state?.move_number === this.#game.state?.move_number) this.#previews = previews ?? [];
    this.#redraw();
  }
}

/** The server writes a move the same way every time. @param {Api.Move} a @param {Api.Move} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
