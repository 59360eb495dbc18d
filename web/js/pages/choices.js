// The choices that several forms offer, and words for a game's settings.

import { catalogue } from "../api/catalogue.js";
import { session } from "../api/session.js";
import { checkbox, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { duration, titled } from "../ui/words.js";

/** @type {{[O in keyof Api.Options]: [label: string, values: Record<Api.Options[O], string>]}} */
const OPTIONS = {
  start: [
    "Who starts",
    {
      top_left_leads: "Nearest the top left, by draw",
      tiles_order_seats: "Drawn tiles set the whole order",
      empty_board: "By lot, on an empty board",
    },
  ],
  dead_tiles: [
    "Dead tiles",
    {
      once_at_draw: "Swapped once, when you draw",
      repeat_at_draw: "All swapped, when you draw",
      every_turn: "Swapped in every hand, every turn",
    },
  ],
  split: ["Shared bonuses", { round_up_100: "Rounded up to $100", exact: "Split to the dollar" }],
  defunct_order: [
    "Order of defunct chains",
    { player_chooses: "The merging player chooses", largest_first: "Largest first" },
  ],
  holdings: ["Others’ cash and shares", { hidden: "Hidden", open: "Shown" }],
  bonuses: ["Bonuses", { two: "Two: majority and minority", three: "Three, with a middle bonus" }],
  bank_holds: [
    "With two players",
    { never: "Only they compete for bonuses", with_two_players: "The bank competes for bonuses" },
  ],
  teams: ["Teams", { none: "No teams", two: "Two teams", three: "Three teams" }],
};

/**
 * An option and one of its values, in words. A newer server's own get their ids.
 * @param {string} option
 * @param {string} [value]
 */
export function optionWords(option, value = "") {
  /** @type {Record<string, [string, Record<string, string>]>} */
  const known = OPTIONS;
  const [label, values] = known[option] ?? [titled(option), {}];
  return { label, value: values[value] ?? titled(value) };
}

/** @param {Api.Game["clock"]} clock */
export const clockWords = (clock) =>
  clock ? `${duration(clock.move_seconds)} a move` : "No clock";

/** @param {Api.Game | Api.GameSummary} game What its creator did not leave to chance. */
export function dealFacts({ own_deck, first_seat, options }) {
  const leads = first_seat !== null && options.start === "empty_board";
  return [
    ...(own_deck ? ["Fixed deck"] : []),
    ...(leads ? [`Seat ${first_seat + 1} goes first`] : []),
  ];
}

/** @param {Api.Game | Api.GameSummary} game What kind of game it is, in a few words each. */
export function tableFacts(game) {
  const facts = [
    catalogue.ruleset(game.ruleset).name,
    game.options.teams !== "none" && optionWords("teams", game.options.teams).value,
    clockWords(game.clock),
    game.bank_seconds && `${duration(game.bank_seconds)} in bank`,
    game.tournament && "Tournament",
    game.rated && "Rated",
    game.visibility === "private" && "Private",
    ...dealFacts(game),
    game.status === "waiting" && game.open_to === "humans" && "People only",
    game.status === "waiting" && game.open_to === "bots" && "Bots only",
  ];
  return facts.filter(Boolean);
}

/** @param {Attributes} [more] */
export function rulesetSelect(more) {
  return select(
    { name: "ruleset", ...more },
    catalogue.rulesets.map(({ id, name }) => [id, name]),
  );
}

/** @param {Attributes} [more] */
export function seatsSelect(more) {
  const { min_players: least, max_players: most } = catalogue.ruleset();
  const counts = Array.from({ length: most - least + 1 }, (_, index) => least + index);
  return select(
    { name: "seats", ...more },
    counts.map((seats) => [seats, `${seats} players`]),
    4,
  );
}

/**
 * @param {HTMLInputElement} box
 * @param {string} meaning What it would mean here, for someone who may tick it.
 */
export function ratedBox(box, meaning) {
  box.disabled = !session.hasAccount;
  const need = ["Needs ", h("a", { href: "#/account" }, "an account"), "."];
  return checkbox("Rated", box, box.disabled ? need : meaning);
}

/** Bots are listed weakest first, so the middle one is a fair first opponent. */
export function botSelect() {
  const { bots } = catalogue;
  return select(
    { name: "bot" },
    bots.map(({ name }) => [name, titled(name)]),
    bots[Math.floor(bots.length / 2)]?.name,
  );
}

/**
 * @param {Api.Options} options
 * @param {Record<string, string>} [more] Other facts, by their labels.
 */
export function optionList(options, more = {}) {
  const words = [
    ...Object.entries(options).map(([option, value]) => optionWords(option, value)),
    ...Object.entries(more).map(([label, value]) => ({ label, value })),
  ];
  return h(
    "dl.facts",
    words.map(({ label, value }) => h("div", h("dt", label), h("dd", value))),
  );
}
