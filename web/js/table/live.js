// A game as it goes on. House bots answer at once, so their moves are shown one by one, at a pace
// that a person can follow.

import { blocks } from "../api/blocks.js";
import { call, client, patiently } from "../api/client.js";
import { preferences } from "../preferences.js";
import { Topic } from "../client/topic.js";

/** The most of a player's clock that watching the bots may use up. */
const SHARE_OF_CLOCK = 0.1;

/** @typedef {Api.Of<Api.Event, "chat" | "organiser_chat">} Line */

/** @param {Api.Event} event @returns {event is Line} */
export const isLine = (event) => event.type === "chat" || event.type === "organiser_chat";

export class LiveGame {
  /** Every event up to `game`, once the past has arrived. @type {Api.Event[]} */
  events = [];
  /** Whether the viewer came by a link that gives a seat, rather than one for watching. */
  hasInvite = false;
  changes = new Topic();
  /** Why the game can no longer be followed. @type {Topic<unknown>} */
  failures = new Topic();

  /** @type {Api.Update[]} */
  #unseen = [];
  #shownAt = 0;
  #timer = 0;
  #stage = new AbortController();
  #signal;

  /**
   * @param {import("../api/client.js").Where} where
   * @param {Api.Game} game As it stands now.
   * @param {AbortSignal} signal
   */
  constructor(where, game, signal) {
    this.where = where;
    this.game = game;
    /** Events up to this one happened before the page was opened. */
    this.openedAt = game.seq;
    this.#signal = signal;
    this.#follow().catch((error) => this.#fail(error));
    blocks.changes.listen(() => {
      this.changes.tell();
      this.#rereadChat().catch((error) => this.#fail(error));
    }, signal);
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** @param {import("../api/client.js").Where} where @param {AbortSignal} signal */
  static async open(where, signal) {
    const game = await call("get", "/v1/games/{game_id}", where, { signal });
    signal.throwIfAborted();
    return new LiveGame({ ...where, path: { game_id: game.id } }, game, signal);
  }

  /** Aborts when the game's status next changes. A question about the game goes with it. */
  get stage() {
    return this.#stage.signal;
  }

  async #follow() {
    const signal = this.#signal;
    for await (const update of client.follow(this.game.id, { ...this.where.query, signal })) {
      this.#unseen.push(update);
      this.#advance();
    }
  }

  #advance() {
    clearTimeout(this.#timer);
    const before = this.#unseen.length;
    for (let next; (next = this.#unseen[0]); this.#unseen.shift()) {
      const wait = this.#shownAt + this.#pauseBefore(next) - performance.now();
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#advance(), wait);
        break;
      }
      this.events.push(...next.events);
      if (next.game.seq >= this.game.seq) this.#show(next.game);
      this.#shownAt = performance.now();
    }
    if (this.#unseen.length < before) this.changes.tell();
  }

  /** @param {Api.Game} game */
  #show(game) {
    const before = this.game;
    this.game = game;
    if (game.status !== before.status) {
      this.#stage.abort();
      this.#stage = new AbortController();
    }
    if (company(game) !== company(before)) this.#rereadChat().catch((error) => this.#fail(error));
  }

  /**
   * A line is erased with its author, and hidden while they are blocked. One who takes a seat may
   * read what came before.
   */
  async #rereadChat() {
    const lines = new Map(this.events.filter(isLine).map((e) => [e.seq, e]));
    for (const [seq] of lines) {
      const input = { ...this.where, query: { ...this.where.query, after: seq - 1 } };
      const page = await call("get", "/v1/games/{game_id}/events", input, patiently(this.#signal));
      for (const event of page.events) {
        const line = lines.get(event.seq);
        if (line && isLine(event)) line.text = event.text;
        lines.delete(event.seq);
      }
      this.changes.tell();
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!this.#signal.aborted) this.failures.tell(error);
  }

  /** @param {Api.Update} update */
  #pauseBefore({ game, events }) {
    if (document.hidden || game.seq <= this.openedAt || events[0]?.by !== "bot") return 0;
    const clock = 1000 * (game.clock?.move_seconds ?? Infinity);
    return Math.min(preferences.pace.value, (SHARE_OF_CLOCK * clock) / (this.#unseen.length + 2));
  }
}

/** @param {Api.Game} game Who sits there, and under which names. */
const company = ({ seats }) => JSON.stringify(seats.map(({ player }) => player));
