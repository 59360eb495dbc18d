// One decision that is the player's to make: its legal moves, what each would cost or bring, the
// one that is being put together, and the sending of it.

import { call, patiently } from "../api/client.js";
import { outbox } from "../api/outbox.js";
import { Stored } from "../stored.js";
import { report } from "../ui/notices.js";

/** @typedef {{number: number, move: Api.Move} | null} Draft */

export class Decision {
  #made = false;
  /** @type {Api.Preview[]} */
  #previews = [];
  #game;
  #draft;
  #redraw;
  #signal;

  /**
   * @param {import("../table/scene.js").Scene} scene
   * @param {() => void} redraw
   * @param {AbortSignal} signal
   */
  constructor({ game, state }, redraw, signal) {
    this.number = state.move_number;
    this.#game = game;
    this.#draft = new Stored("sessionStorage", `draft:${game.id}`, /** @type {Draft} */ (null));
    this.#redraw = redraw;
    this.#signal = signal;
    // A hand says what each tile would do, so placing one needs no preview.
    if (state.phase !== "place") this.#loadPreviews().catch(report);
  }

  /** Whether a move for it is on its way to the server, or has arrived. */
  get sent() {
    return this.#made || !!outbox.moveFor(this.#game.id, this.number);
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
    return draft?.number === this.number ? moves.find((m) => same(m, draft.move)) : undefined;
  }

  /** @param {Api.Move} move */
  draft(move) {
    if (this.sent) return;
    this.#draft.value = { number: this.number, move };
    this.#redraw();
  }

  /** @param {Api.Move} move Undefined until the previews have arrived. */
  preview(move) {
    return this.#previews.find((preview) => same(preview.move, move));
  }

  /**
   * A move names the number that it answers, so sending it again can never play it twice.
   * @param {Api.Move} move
   */
  async send(move) {
    if (this.sent) return;
    this.#made = true;
    this.#made = await outbox.send(this.#game.id, this.number, [move]);
    if (this.#made && this.#draft.value?.number === this.number) this.#draft.value = null;
    this.#redraw();
  }

  async #loadPreviews() {
    const input = { path: { game_id: this.#game.id }, query: { previews: true } };
    const { state, previews } = await call(
      "get",
      "/v1/games/{game_id}",
      input,
      patiently(this.#signal),
    );
    if (state?.move_number === this.number) this.#previews = previews ?? [];
    this.#redraw();
  }
}

/** The server writes a move the same way every time. @param {Api.Move} a @param {Api.Move} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
