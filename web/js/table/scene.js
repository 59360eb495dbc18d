// One position of a game, with the look-ups that every part of the page needs.

import { catalogue } from "../api/catalogue.js";
import { chainLabel } from "../ui/chains.js";
import { h } from "../ui/dom.js";
import { titled } from "../ui/words.js";

/** @typedef {Api.Chain & Api.ChainView} Chain How it looks, and how it stands. */

export class Scene {
  /**
   * @param {Api.Game} game
   * @param {Api.View} state The game's own, which it has once it has started.
   */
  constructor(game, state) {
    this.game = game;
    this.state = state;
    this.rules = catalogue.ruleset(game.ruleset);
    /** @type {Chain[]} */
    this.chains = state.chains.map((chain) => ({ ...find(this.rules.chains, chain.id), ...chain }));
    /** The viewer's cash and shares, unless they are a spectator. */
    this.mine = game.you === null ? undefined : state.players[game.you];
  }

  /** @param {Api.Game} game */
  static of(game) {
    return game.state && new Scene(game, game.state);
  }

  /** @param {string} id */
  chain(id) {
    return find(this.chains, id);
  }

  /** @param {string} id */
  label(id) {
    return chainLabel(this.chain(id));
  }

  /** @param {string} id How many of the chain's shares the viewer has. */
  held(id) {
    return this.mine?.shares?.[id] ?? 0;
  }

  /** @param {number} seat `bdi` keeps a right-to-left name from reordering the words around it. */
  name(seat) {
    return h("bdi.name", seatName(this.game, seat));
  }

  /** @param {number} seat Its name at the start of a sentence, or "You". */
  subject(seat) {
    return seat === this.game.you ? "You" : this.name(seat);
  }
}

/**
 * Names need not be unique, so namesakes at one table are numbered.
 * @param {Api.Game | Api.GameSummary} game
 * @param {number} seat
 */
export function seatName(game, seat) {
  const names = places(game).map(
    (sitter) => sitter && (sitter.house_bot ? titled(sitter.player.name) : sitter.player.name),
  );
  const name = names[seat] ?? `Seat ${seat + 1}`;
  const namesakes = names.flatMap((other, index) => (other === name ? [index] : []));
  return namesakes.length > 1 ? `${name} ${namesakes.indexOf(seat) + 1}` : name;
}

/** @param {Api.Game | Api.GameSummary} game The taken, held and declined seats, in order. */
export function everySeat({ seats, held_seats, declined_seats }) {
  return [...seats, ...held_seats, ...declined_seats].sort((a, b) => a.seat - b.seat);
}

/** @param {Api.Game | Api.GameSummary} game By seat, with nothing for one that is free. */
export function places(game) {
  const sitters = everySeat(game);
  return Array.from({ length: game.seat_count }, (_, at) =>
    sitters.find(({ seat }) => seat === at),
  );
}

/** @param {Api.Game | Api.GameSummary} game How many seats anyone may take. */
export const freeSeats = (game) => game.seat_count - everySeat(game).length;

/**
 * @template {{id: string}} T
 * @param {T[]} chains
 * @param {string} id
 */
function find(chains, id) {
  const found = chains.find((chain) => chain.id === id);
  if (!found) throw new Error(`This game has no chain "${id}".`);
  return found;
}
