// The player's moves from the click to the server. With "Confirm my turn" they are first only
// tried: the server says what each would do, and stores nothing until they are sent together.

import { call, client } from "../api/client.js";
import { outbox } from "../api/outbox.js";
import { Refusal } from "../client/index.js";
import { preferences } from "../preferences.js";
import { Stored } from "../stored.js";

/** A clock may be running, and a move can be confirmed without being seen. */
const PATIENCE_MS = 4000;

/** @typedef {{number: number, moves: Api.Move[]}} Trial The first move answers `number`. */

export class Turn {
  /** Where each move on trial leads; null where that cannot be shown. @type {(Api.Game | null)[]} */
  #outcomes = [];
  /** Moves have been sent for every position before this one. */
  #sentUpTo = 0;
  #trial;
  #live;

  /** @param {import("../table/live.js").LiveGame} live Its `changes` tell of the turn's too. */
  constructor(live) {
    this.#live = live;
    const name = `trial:${live.game.id}`;
    this.#trial = new Stored("sessionStorage", name, /** @type {Trial | null} */ (null));
    live.changes.listen(() => this.#dropIfOvertaken());
    this.#dropIfOvertaken();
    void this.#explore();
  }

  /** The moves that wait to be confirmed. They outlive a reload. */
  get tried() {
    return this.#trial.value?.moves ?? [];
  }

  /** Whether the last of those can be followed by no other, so that only confirming is left. */
  get isComplete() {
    return this.#outcomes.at(-1) === null;
  }

  /** Whether the server has yet to say what a move on trial would do. */
  get isTrying() {
    return this.#outcomes.length < this.tried.length;
  }

  /** Whether a move for the present position is on its way to the server, or has arrived. */
  get isSent() {
    return this.#number < this.#sentUpTo || this.unsent.length > 0;
  }

  /** The moves that are sent, and that the server has yet to answer. */
  get unsent() {
    return outbox.movesFrom(this.#live.game.id, this.#number);
  }

  /** @returns {Api.Game} The game as it would be after the moves on trial. */
  get game() {
    const outcome = this.#outcomes.findLast(Boolean);
    if (!outcome) return this.#live.game;
    const { state, legal_moves, previews } = outcome;
    return { ...this.#live.game, state, legal_moves, previews };
  }

  /**
   * Names the position that `game` shows. A move number alone does not, since the real game may
   * reach the same number by other moves than those on trial.
   */
  get position() {
    const shown = this.tried.slice(0, this.#outcomes.findLastIndex(Boolean) + 1);
    return JSON.stringify([this.game.state?.move_number, ...shown]);
  }

  /** @param {Api.Move} move Send it, or try it if the player confirms their turns. */
  async make(move) {
    if (!preferences.confirmTurn.value) return this.confirm(move);
    this.#trial.value = { number: this.#number, moves: [...this.tried, move] };
    this.#live.changes.tell();
    void this.#explore();
  }

  undo() {
    if (this.isSent) return;
    const moves = this.tried.slice(0, -1);
    this.#trial.value = moves.length ? { number: this.#number, moves } : null;
    this.#outcomes = this.#outcomes.slice(0, moves.length);
    this.#live.changes.tell();
    void this.#explore();
  }

  /**
   * A move names the number that it answers, so sending it again can never play it twice.
   * @param {Api.Move[]} last Any that follow the moves on trial.
   */
  async confirm(...last) {
    if (this.isSent) return;
    const [number, moves] = [this.#number, [...this.tried, ...last]];
    this.#sentUpTo = number + moves.length;
    if (await outbox.send(this.#live.game.id, number, moves)) return;
    if (this.#sentUpTo === number + moves.length) this.#sentUpTo = 0;
    this.#live.changes.tell();
  }

  get #number() {
    return this.#live.game.state?.move_number ?? 0;
  }

  #dropIfOvertaken() {
    const trial = this.#trial.value;
    const standing = trial?.number === this.#number || this.#number < this.#sentUpTo;
    if (!trial || (standing && this.#live.game.legal_moves.length)) return;
    this.#trial.value = null;
    this.#outcomes = [];
  }

  async #explore() {
    const trial = this.#trial.value;
    while (trial && this.isTrying) {
      const outcome = await this.#whatIf(trial.moves.slice(0, this.#outcomes.length + 1));
      if (trial !== this.#trial.value) return;
      this.#outcomes.push(outcome);
      this.#live.changes.tell();
    }
  }

  /** @param {Api.Move[]} moves */
  async #whatIf(moves) {
    if (!client.online) return null;
    const body = { move_number: this.#number, moves };
    const input = { path: this.#live.where.path, query: { previews: true }, body };
    const signal = AbortSignal.timeout(PATIENCE_MS);
    try {
      return (await call("post", "/v1/games/{game_id}/what-if", input, { signal })).game;
    } catch (error) {
      if (signal.aborted || error instanceof Refusal) return null;
      throw error;
    }
  }
}
