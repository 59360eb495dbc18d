// One tournament, with its standings and one of its rounds, kept true while it is on the screen.

import { call, client } from "../api/client.js";
import { Refusal } from "../client/index.js";
import { Topic } from "../client/topic.js";
import { every } from "../timers.js";

const POLL_MS = 3000;
/** A change of name does not show in the tournament itself, so all is read again this often. */
const REREAD_MS = 30_000;

/** @typedef {Api.Schemas["Tournament"]} Tournament */
/** @typedef {{path: {tournament_id: string}, query: {invite?: string}}} Where */

export class LiveTournament {
  changes = new Topic();
  /** It may no longer be seen. @type {Topic<Refusal>} */
  failures = new Topic();

  /** @type {Api.Schemas["StandingsPage"]} */
  standings = { items: [], next_cursor: null, you: null };
  /** @type {Api.Schemas["Rounds"]} */
  rounds = { items: [], players: [] };

  #pages = 1;
  /** An earlier round that the user has chosen to look at. @type {number | null} */
  #chosen = null;
  #readAt = 0;
  #latest = 0;
  #underWay = 0;

  /** @param {Where} where @param {Tournament} tournament */
  constructor(where, tournament) {
    this.where = where;
    this.tournament = tournament;
  }

  /** @param {string} id @param {string | null} invite @param {AbortSignal} signal */
  static async open(id, invite, signal) {
    const where = { path: { tournament_id: id }, query: { invite: invite ?? undefined } };
    const live = new LiveTournament(where, await read(where));
    await live.show(live.tournament);
    const poll = () => void live.#poll();
    every(POLL_MS, () => live.#underWay || poll(), signal);
    document.addEventListener("visibilitychange", poll, { signal });
    client.on("message", ({ type }) => ["tournament", "hello"].includes(type) && poll(), {
      signal,
    });
    return live;
  }

  /** @param {Tournament} tournament As the server has just given it. */
  async show(tournament) {
    const asked = ++this.#latest;
    const number = this.#chosen ?? tournament.round;
    const query = { ...this.where.query, number };
    const [standings, rounds] = await Promise.all([
      this.readStandings(this.#pages),
      number
        ? call("get", "/v1/tournaments/{tournament_id}/rounds", { ...this.where, query })
        : this.rounds,
    ]);
    if (asked !== this.#latest || tournament.version < this.tournament.version) return;
    [this.tournament, this.standings, this.rounds] = [tournament, standings, rounds];
    this.#readAt = Date.now();
    this.changes.tell();
  }

  /** @param {number} number The latest round stands for whichever is the latest from now on. */
  showRound(number) {
    this.#chosen = number === this.tournament.round ? null : number;
    return this.show(this.tournament);
  }

  showMore() {
    this.#pages++;
    return this.show(this.tournament);
  }

  /** @param {number} pages */
  async readStandings(pages) {
    /** @param {string} [cursor] */
    const page = (cursor) => {
      const query = { ...this.where.query, cursor };
      return call("get", "/v1/tournaments/{tournament_id}/standings", { ...this.where, query });
    };
    let all = await page();
    while (--pages > 0 && all.next_cursor) {
      const next = await page(all.next_cursor);
      all = { ...next, items: [...all.items, ...next.items] };
    }
    return all;
  }

  async #poll() {
    if (document.hidden) return;
    this.#underWay++;
    try {
      const now = await read(this.where);
      const differs = JSON.stringify(now) !== JSON.stringify(this.tournament);
      if (differs || Date.now() - this.#readAt > REREAD_MS) await this.show(now);
    } catch (error) {
      // After any other refusal the page stays as it was, until the next reading.
      if (error instanceof Refusal && error.status === 404) this.failures.tell(error);
      if (!(error instanceof Refusal || error instanceof DOMException)) throw error;
    } finally {
      this.#underWay--;
    }
  }
}

/** @param {Where} where */
const read = (where) => call("get", "/v1/tournaments/{tournament_id}", where);
