// Asking for a pause, agreeing to one, and ending one early.

import { call } from "../api/client.js";
import { action, field, form, select } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { dateAndTime } from "../ui/sanctions.js";
import { duration, listed } from "../ui/words.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */
/** @typedef {import("./scene.js").Scene} Scene */

const SECONDS = [300, 900, 3600, 86400, 3 * 86400, 7 * 86400, 14 * 86400, 30 * 86400];

/** @param {LiveGame} live @param {number} seconds */
const pause = ({ where }, seconds) =>
  call("post", "/v1/games/{game_id}/pause", { ...where, body: { seconds } });

/** @param {LiveGame} live */
export function askForPause(live) {
  /** @type {[number, string][]} */
  const times = SECONDS.map((seconds) => [seconds, duration(seconds)]);
  const usual = SECONDS.find((seconds) => seconds > 2 * (live.game.clock?.move_seconds ?? 86400));
  return dialog(
    "Ask for a pause",
    (close) => [
      h("p", "The game and its clock stop if all the players agree before the next turn begins."),
      form(
        (value) => pause(live, Number(value("seconds"))).then(() => close()),
        field("For up to", select({ name: "seconds" }, times, usual)),
        h("div.actions", h("button.primary", "Ask")),
      ),
    ],
    live.stage,
  );
}

/**
 * How a pause, or a request for one, stands; and what the viewer can do about it.
 * @param {Scene} scene
 * @param {LiveGame} live
 */
export function pauseNotice(scene, live) {
  const { paused_until, pause_seconds, pause_asked, resume_asked, seats, you } = scene.game;
  if (!paused_until && !pause_seconds) return null;
  const asked = paused_until ? resume_asked : pause_asked;
  const people = seats.filter((s) => !s.house_bot && !s.resigned).map(({ seat }) => seat);
  /** @param {number[]} some */
  const names = (some) => listed(some.map((seat) => (seat === you ? "you" : scene.name(seat))));
  const silent = people.filter((seat) => !asked.includes(seat));
  const [hasAsked, mayAsk] = [asked, silent].map((some) => some.includes(you ?? -1));
  const resume = () => call("post", "/v1/games/{game_id}/resume", live.where);
  /** @param {string} label @param {() => unknown} work */
  const button = (label, work) => h("button.chip", { onclick: action(work) }, label);

  if (paused_until) {
    const sooner = asked.length
      ? ["To go on sooner, it still needs ", names(silent), "."]
      : "It goes on sooner if all the players ask.";
    const words = [h("b", `Paused until ${dateAndTime(paused_until)}. `), sooner];
    return notice(words, mayAsk && button("Ask to go on", resume));
  }
  const seconds = pause_seconds ?? 0;
  const needed = silent.length > 2 ? `${silent.length} more` : names(silent);
  return notice(
    [h("b", `A pause of ${duration(seconds)}?`), " It needs ", needed, " to agree in this turn."],
    mayAsk ? button("Agree", () => pause(live, seconds)) : hasAsked && button("Withdraw", resume),
  );
}

/** @param {Child} words @param {Child} button */
const notice = (words, button) => h("div.trial.pause", h("p", { role: "status" }, words), button);
