// Events, in words. Every figure comes from the event itself.

import { h } from "../ui/dom.js";
import { dateAndTime } from "../ui/sanctions.js";
import { count, duration, listed, money } from "../ui/words.js";
import { abortCause, endCause } from "./endings.js";

/** @typedef {import("./scene.js").Scene} Scene */

/** @type {{[T in Api.Event["type"]]?: (event: Api.Of<Api.Event, T>, scene: Scene) => Child}} */
const TELLINGS = {
  seats_shuffled: () => "The seats were dealt at random.",
  game_started: ({ turn_order, start_tiles }, scene) => [
    "The order of play is ",
    listed(turn_order.map((s) => [scene.name(s), start_tiles[s] && ` (${start_tiles[s]})`])),
    ".",
  ],
  step_skipped: ({ seat, step }, scene) =>
    step !== "dispose" && [
      scene.name(seat),
      step === "place" ? " had no playable tile." : " could not buy a share.",
    ],
  tile_placed: ({ seat, tile, effect, chains }, scene) => [
    [scene.name(seat), " placed ", h("b", tile)],
    effect === "merge" && [", merging ", labels(chains, scene)],
    ".",
  ],
  chain_founded: ({ seat, chain, price, transfers }, scene) => [
    [scene.name(seat), " founded ", scene.label(chain), ` at ${money(price)}`],
    transfers.length ? ", and got a free share." : ". The bank had no free share.",
  ],
  chain_grew: ({ chain, absorbed, size, price, safe }, scene) => [
    scene.label(chain),
    absorbed.length > 0 && [" took over ", labels(absorbed, scene), ", and"],
    ` grew to ${size} tiles: ${money(price)}${safe ? ", safe" : ""}.`,
  ],
  survivor_chosen: ({ seat, chain, automatic }, scene) =>
    automatic
      ? [scene.label(chain), " is the survivor."]
      : [scene.name(seat), " chose ", scene.label(chain), " as the survivor."],
  defunct_chosen: ({ seat, chain, automatic }, scene) =>
    !automatic && [scene.name(seat), " chose to settle ", scene.label(chain), " next."],
  bank_drew: ({ chain, tile, shares }, scene) => [
    ["The bank drew ", h("b", tile), `, so it counts as holding ${shares} `],
    [scene.label(chain), "."],
  ],
  bonuses_paid: ({ chain, holdings, transfers }, scene) => [
    [scene.label(chain), transfers.length ? " paid bonuses: " : " had no player to pay"],
    listed(transfers.map((t) => [paid(t, scene), ` for ${count(holdings[t.seat] ?? 0, "share")}`])),
    ".",
  ],
  shares_disposed({ seat, chain, survivor, sold, traded, kept, transfers }, scene) {
    const gained = total(
      transfers.filter((t) => t.chain === survivor),
      "shares",
    );
    const deeds = [
      sold > 0 && `sold ${sold} for ${money(total(transfers, "cash"))}`,
      traded > 0 && [`traded ${traded} for ${gained} `, scene.label(survivor)],
      kept > 0 && `kept ${kept}`,
    ];
    return [
      scene.name(seat),
      " settled ",
      scene.label(chain),
      ": ",
      listed(deeds.filter(Boolean)),
      ".",
    ];
  },
  shares_bought({ seat, end_game, transfers }, scene) {
    const lots = transfers.map(({ chain, shares }) => [`${shares} `, scene.label(chain)]);
    const bought = [listed(lots), ` for ${money(-total(transfers, "cash"))}`];
    const ending = end_game ? ", and ended the game." : ".";
    return [scene.name(seat), " bought ", lots.length ? bought : "nothing", ending];
  },
  tiles_discarded: ({ seat, tiles }, scene) => [
    [scene.name(seat), ` discarded ${count(tiles.length, "dead tile")}: `, listed(tiles), "."],
  ],
  tiles_drawn: ({ tiles }) => !!tiles?.length && ["You drew ", listed(tiles), "."],
  seat_resigned: ({ seat, by }, scene) => [
    scene.name(seat),
    by === "clock" ? " lost the seat to the clock." : " resigned.",
  ],
  seat_returned: ({ seat }, scene) => [scene.name(seat), " took the seat back."],
  pause_asked: ({ seat, seconds }, scene) => [
    [scene.name(seat), ` asked for a pause of ${duration(seconds)}.`],
  ],
  pause_withdrawn: ({ seat }, scene) => [scene.name(seat), " no longer asks for a pause."],
  game_paused: ({ until }) => `The game was paused until ${dateAndTime(until)}.`,
  resume_asked: ({ seat }, scene) => [scene.name(seat), " asked to go on."],
  game_resumed: () => "The pause ended.",
  shares_sold: ({ chain, price, transfers }, scene) =>
    transfers.length > 0 && [
      [scene.label(chain), ` was sold at ${money(price)}: `],
      [listed(transfers.map((transfer) => paid(transfer, scene))), "."],
    ],
  game_ended: ({ reason }, scene) => [
    h("b", "Game over. "),
    reason !== "declared" && endCause(reason, scene),
  ],
  game_aborted: (event, { game }) => [h("b", "The game was called off. "), abortCause(event, game)],
  clock_expired: ({ seat, in_a_row }, scene) => [
    [scene.name(seat), " ran out of time", in_a_row > 1 && `, ${in_a_row} turns in a row`, "."],
  ],
  clock_extended: ({ seat }, scene) => [scene.name(seat), " got back the time lost to an outage."],
  rematch_offered: ({ seat }, scene) => [scene.name(seat), " asked for a rematch."],
};

/**
 * @param {Api.Event} event
 * @param {Scene} scene
 * @returns {Child} Nothing, for an event that is not worth a line, or that a newer server added.
 */
export function narrate(event, scene) {
  return TELLINGS[event.type]?.(/** @type {never} */ (event), scene);
}

/**
 * What the move before this position did.
 * @param {Api.Event[]} events
 * @param {Scene} scene
 */
export function lastMove(events, scene) {
  const caused = events.filter((event) => event.move_number === scene.state.move_number - 1);
  return h("p.news", story(caused, scene));
}

/**
 * A replay's position is known by the move that it awaits, which people count from 1.
 * @param {number} moveNumber As the API counts, from 0.
 */
export const moveName = (moveNumber) => `Move ${moveNumber + 1}`;

/**
 * Whose move a replay's position awaits, and what led to it.
 * @param {Api.Event[]} events
 * @param {Scene} scene
 */
export function nextMove(events, scene) {
  const { move_number, to_act } = scene.state;
  const mover = to_act !== null && [": ", scene.name(to_act), " to play"];
  return h("div", h("p", h("b", moveName(move_number)), mover, "."), lastMove(events, scene));
}

/** @param {Api.Event[]} events @param {Scene} scene Several events, as one paragraph. */
export function story(events, scene) {
  const told = events.map((event) => event.type !== "tiles_drawn" && narrate(event, scene));
  return told.filter(Boolean).map((line) => [line, " "]);
}

/**
 * A move as an order, such as "place 5C".
 * @param {Api.Move} move
 * @param {Scene} scene
 * @returns {Child}
 */
export function moveWords(move, scene) {
  switch (move.type) {
    case "place":
      return ["place ", h("b", move.tile)];
    case "found":
      return ["found ", scene.label(move.chain)];
    case "choose_survivor":
      return ["let ", scene.label(move.chain), " survive"];
    case "choose_defunct":
      return ["settle ", scene.label(move.chain), " next"];
    case "dispose": {
      const parts = [move.sell > 0 && `sell ${move.sell}`, move.trade > 0 && `trade ${move.trade}`];
      return move.sell || move.trade ? listed(parts.filter(Boolean)) : "keep all";
    }
    case "buy": {
      const lots = [...new Set(move.shares)].map((id) => [
        `${move.shares.filter((other) => other === id).length} `,
        scene.label(id),
      ]);
      return [
        "buy ",
        lots.length ? listed(lots) : "nothing",
        move.end_game && ", and end the game",
      ];
    }
  }
}

/** @param {string[]} chains @param {Scene} scene */
const labels = (chains, scene) => listed(chains.map((id) => scene.label(id)));

/** @param {Api.Transfer} transfer @param {Scene} scene */
const paid = ({ seat, cash }, scene) => [h("b", money(cash)), " to ", scene.name(seat)];

/** @param {Api.Transfer[]} transfers @param {"cash" | "shares"} what */
const total = (transfers, what) => transfers.reduce((sum, transfer) => sum + transfer[what], 0);
