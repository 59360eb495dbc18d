// A seat's player, as the waiting room, the holdings and the standings show them.

import { profileLink } from "../router.js";
import { h } from "../ui/dom.js";
import { seatName } from "./scene.js";

/** @param {string} id @param {string} name */
export const linkedName = (id, name) =>
  h("a.profile", { href: profileLink({ id }) }, h("bdi.name", name));

/** @param {Api.Game} game @param {Api.Seat} sitter A house bot, or someone who is gone, gets no link. */
export function sitterName(game, { seat, player, house_bot, gone }) {
  const name = seatName(game, seat);
  return house_bot || gone ? h("bdi.name", name) : linkedName(player.id, name);
}

/**
 * A full dot for someone who is connected, and a hollow one for someone who is not.
 * @param {Api.Seat} sitter
 * @param {Map<number, boolean>} online By seat.
 */
export function presenceDot({ seat, house_bot }, online) {
  if (house_bot || !online.has(seat)) return null;
  const [look, words] = online.get(seat) ? ["on", "connected"] : ["off", "not connected"];
  return h("span.presence", { class: [look], role: "img", "aria-label": words, title: words });
}

/** @param {Api.Seat} sitter How they lost their seat, if they did. */
export const departure = ({ resigned, timed_out }) =>
  resigned && (timed_out ? "ran out of time" : "resigned");
