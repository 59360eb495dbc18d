// The rows of the moderators' lists. Each shows how things stand, and offers only what can work.

/** @import { Moderator } from "./moderator.js" */
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { lasting } from "../ui/sanctions.js";
import { titled } from "../ui/words.js";
import { chatLines } from "./moderator.js";
import { when } from "./parts.js";

/** @typedef {Api.Schemas["PlayerDetails"]} Details */

/** The server gives this name to a player whose own is erased, and lets no other player take it. */
const ERASED_NAME = "Banned player";

/**
 * @param {Api.Schemas["ReportDetails"] & {accused?: Details}} report A deleted player has no details.
 * @param {Moderator} moderator
 * @returns {[Child, Child]}
 */
export function reportRow(report, moderator) {
  const { id, game, game_status, accused } = report;
  const renamed = accused && accused.name !== report.name;
  return [
    [
      h("b", h("bdi", report.name), renamed && [", now ", h("bdi", accused.name)]),
      accused && sanctionLines(accused),
      h("bdi", report.reason),
      report.lines.length > 0 && chatLines(report.lines),
      h("small", "Reported by ", h("bdi", report.reporter_name), " · ", when(report.created_at)),
    ],
    [
      game && game_status && button(id, "Read chat", () => moderator.lookAt(game, game_status)),
      accused ? acts(accused, moderator) : h("span.tag", "Deleted"),
      report.status === "open" &&
        !accused?.moderator &&
        button(id, "Close report", () => moderator.close(report)),
    ],
  ];
}

/**
 * @param {Details} player
 * @param {Moderator} moderator
 * @returns {[Child, Child]}
 */
export function playerRow(player, moderator) {
  const deleted = player.standing === "deleted";
  const nameless = deleted ? "Their username or identity stays barred" : "No username";
  const account = player.username ? h("bdi", player.username) : nameless;
  return [
    [
      h("b", h("bdi", player.name)),
      sanctionLines(player),
      h("small", account, ` · ${player.id} · joined `, when(player.created_at)),
    ],
    acts(player, moderator),
  ];
}

/**
 * @param {Api.Schemas["LogEntry"]} entry
 * @returns {[Child]}
 */
export function logRow({ act, target, target_name, role, actor, actor_name, at }) {
  const who = [titled(role), " ", h("bdi", actor_name ?? actor)];
  return [
    [
      h("span", h("b", titled(act)), " ", h("bdi", target_name ?? target)),
      h("small", who, " · ", when(at)),
    ],
  ];
}

/** @param {Details} player */
function sanctionLines({ ban, mute }) {
  return Object.entries({ Banned: ban, Muted: mute }).map(
    ([state, sanction]) =>
      sanction &&
      h(
        "small",
        h("b", `${state} ${lasting(sanction)}`),
        sanction.reason && [": ", h("bdi", sanction.reason)],
      ),
  );
}

/** @param {Details} player @param {Moderator} moderator */
function acts(player, moderator) {
  /** @param {string} label @param {"rename" | "mute" | "unmute" | "ban" | "unban" | "erase" | "refund"} act */
  const offer = (label, act) => button(player.id, label, () => moderator[act](player));
  // A deleted player is listed only while a ban on their username or identity outlives them.
  if (player.standing === "deleted") {
    return [h("span.tag", "Banned and deleted"), offer("Unban", "unban")];
  }
  if (player.moderator) return h("span.tag", "Moderator");
  const banned = player.standing === "banned";
  return [
    offer("Rename", "rename"),
    player.mute ? offer("Unmute", "unmute") : !banned && offer("Mute", "mute"),
    banned ? offer("Unban", "unban") : offer("Ban", "ban"),
    banned && player.name !== ERASED_NAME && offer("Erase", "erase"),
    banned && player.rating !== null && offer("Give losses back", "refund"),
  ];
}

/**
 * @param {string} subject An id. When the rows move, the focus must not pass to another's button.
 * @param {string} label
 * @param {() => unknown} work
 */
function button(subject, label, work) {
  return h("button.chip", { "data-key": subject, onclick: action(work) }, label);
}
