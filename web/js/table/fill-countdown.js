// The time until house bots take a matchmade table's free seats.

import { secondsUntil } from "../decisions/clock.js";
import { h } from "../ui/dom.js";
import { countdown } from "../ui/words.js";

/** @param {Api.Game} game Whoever shows this draws it again as time passes. */
export function fillCountdown({ fill_at, open_to, fill_asked, you }) {
  if (!fill_at) return null;
  const left = countdown(Math.max(Math.ceil(secondsUntil(fill_at)), 0));
  const mayLoseSeat = open_to === "humans" && you !== null && !fill_asked.includes(you);
  return h(
    "p",
    "Bots take the free seats in ",
    h("b", { role: "timer", "aria-live": "off" }, left),
    ".",
    mayLoseSeat && " If you chose people only, you then lose your seat.",
  );
}
