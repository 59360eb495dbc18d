// Who can be invited to which table. A bot that is online says which games it takes.

import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { duration, listed } from "../ui/words.js";

/** @typedef {Api.Profile & {terms?: Api.Schemas["Terms"] | null}} Invitee Only an online bot has `terms`. */
/** @typedef {Pick<Api.Game, "rated" | "ruleset" | "seat_count" | "clock" | "bank_seconds">} Table */

/** @type {Record<NonNullable<Api.Seat["decline_reason"]>, string>} */
export const DECLINE_REASONS = {
  busy: "They have enough games for now.",
  too_many_with_host: "They have enough games with this host for now.",
  no_clock: "They play only with a clock.",
  too_fast: "They want more time for each move.",
  too_slow: "They want a shorter clock, or a smaller time bank.",
  ruleset: "They do not play by these rules.",
  table_size: "They do not play at a table of this size.",
  not_started: "The table took too long to start.",
  stopping: "They have stopped playing for now.",
};

/** @param {string} id @returns {Promise<Invitee>} */
export async function findInvitee(id) {
  const player = await call("get", "/v1/players/{player_id}", { path: { player_id: id } });
  if (player.kind !== "bot") return player;
  /** @type {string | undefined} */
  let cursor;
  do {
    const page = await call("get", "/v1/bots/online", { query: { cursor, limit: 100 } });
    const online = page.items.find((bot) => bot.id === player.id);
    if (online) return online;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return player;
}

/**
 * Why an invitation would come to nothing, in words that follow the player's name.
 * @param {Invitee} player
 * @param {Table} table
 */
export function whyNotInvite(
  { rating, terms },
  { rated, ruleset, seat_count, clock, bank_seconds },
) {
  if (rated && rating === null) return "is a guest, and rated games are for accounts.";
  if (terms === undefined) return null;
  if (!clock) return "plays only with a clock.";
  if (!terms) return null;
  if (clock.move_seconds < terms.min_move_seconds || clock.move_seconds > terms.max_move_seconds) {
    return `plays only with ${clockRange(terms)}.`;
  }
  if ((bank_seconds ?? 0) > terms.max_bank_seconds) {
    const most = terms.max_bank_seconds;
    return most ? `takes a time bank of ${duration(most)} at most.` : "plays with no time bank.";
  }
  if (seat_count < terms.min_seats || seat_count > terms.max_seats) {
    return `plays only at tables of ${sizeRange(terms)}.`;
  }
  return terms.rulesets?.includes(ruleset) === false ? `plays only ${rulesets(terms)}.` : null;
}

/** @param {Api.Schemas["Terms"]} terms In a few words each. */
export const termsFacts = (terms) =>
  [clockRange(terms), sizeRange(terms), rulesets(terms)].filter(Boolean);

/** @param {Api.Schemas["Terms"]} terms */
const clockRange = (terms) =>
  `${range(duration(terms.min_move_seconds), duration(terms.max_move_seconds))} a move`;

/** @param {Api.Schemas["Terms"]} terms */
const sizeRange = (terms) => `${range(terms.min_seats, terms.max_seats)} players`;

/** @param {Api.Schemas["Terms"]} terms */
const rulesets = (terms) =>
  listed((terms.rulesets ?? []).map((id) => catalogue.ruleset(id).name)).join("");

/** @param {string | number} least @param {string | number} most */
const range = (least, most) => (least === most ? least : `${least} to ${most}`);
