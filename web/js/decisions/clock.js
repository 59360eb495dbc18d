// The clock of the seat to act, and what it has done to the viewer.

import { call, client } from "../api/client.js";
import { story } from "../table/narration.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { countdown } from "../ui/words.js";

const HURRY_SECONDS = 10;
/** The server resigns a seat that runs out of time in this many turns in a row. */
const TIMEOUTS_TO_RESIGN = 3;

/**
 * When the connection was lost. Clocks stand still from then on, since a server that is away gives
 * the time back, and only the server can say what is left.
 * @type {number | undefined}
 */
let lostAt;
client.on("online", (online) => (lostAt = online ? undefined : client.now()));

/** @param {string} deadline */
export const secondsUntil = (deadline) => (Date.parse(deadline) - (lostAt ?? client.now())) / 1000;

/** @param {Api.Game | Api.GameSummary} game On the clock of the seat to act. A pause stops it. */
function secondsLeft({ deadline, paused_until }) {
  if (!deadline) return Infinity;
  if (paused_until) return (Date.parse(deadline) - Date.parse(paused_until)) / 1000;
  return Math.max(secondsUntil(deadline), 0);
}

/** @param {Api.Game} game @param {number} seat What is in its bank, which may be running down. */
export function bankFace(game, seat) {
  const bank = game.banks?.[seat] ?? 0;
  const left = seat === game.state?.to_act ? secondsLeft(game) : bank;
  return `${countdown(Math.ceil(Math.min(left, bank)))} in bank`;
}

/**
 * The move's own time runs down first, and then the seat's bank.
 * @param {Api.Game | Api.GameSummary} game One whose clock is running, or paused.
 * @param {number | null | undefined} seat The one to act.
 */
export function timeLeft(game, seat) {
  const [move, bank] = [game.clock?.move_seconds ?? 0, game.banks?.[seat ?? -1] ?? 0];
  const left = Math.min(secondsLeft(game), move + bank);
  const inBank = bank > 0 && left <= bank;
  const [seconds, whole] = inBank ? [left, bank] : [left - bank, move];
  return {
    left,
    share: seconds / whole,
    time: countdown(Math.min(Math.ceil(seconds), Math.ceil(whole))),
    reserve: bank > 0 && (inBank ? " in bank" : ` + ${countdown(Math.ceil(bank))}`),
  };
}

/** @param {Api.Game} game */
export function clockFace(game) {
  if (!game.clock || !game.deadline) return !game.clock && h("small", "No clock");
  const { left, share, time, reserve } = timeLeft(game, game.state?.to_act);
  return h(
    "span",
    {
      role: "timer",
      "aria-label": "Time left",
      class: [left <= HURRY_SECONDS && "hurry"],
      vars: { left: share },
    },
    game.paused_until ? icon("pause", "stopped") : icon("clock"),
    time,
    reserve && h("small", reserve),
  );
}

/**
 * What the clock played for the viewer, until they next move themselves.
 * @param {import("../table/scene.js").Scene} scene
 * @param {import("../table/live.js").LiveGame} live
 */
export function timeoutWarning(scene, { events, where }) {
  const { you, seats, may_return } = scene.game;
  if (seats[you ?? -1]?.timed_out) {
    const onclick = action(() => call("post", "/v1/games/{game_id}/return", where));
    return warning(
      `You ran out of time in ${TIMEOUTS_TO_RESIGN} turns in a row. A bot plays on. `,
      may_return.includes(you ?? -1) && h("button.chip.primary", { onclick }, "Take my seat back"),
    );
  }
  const mine = events.filter((event) => "seat" in event && event.seat === you);
  const expiries = mine.filter((event) => event.type === "clock_expired");
  const last = expiries.at(-1);
  if (!last || mine.some((event) => event.seq > last.seq && isOwnDoing(event))) return null;
  const turnStart = mine.findLast(({ type, seq }) => type === "turn_started" && seq < last.seq);
  const played = mine.filter(
    (event) => event.seq > (turnStart?.seq ?? 0) && event.by === "clock" && isMove(event),
  );
  const spare = TIMEOUTS_TO_RESIGN - last.in_a_row;
  return warning(
    h("b", "Time ran out, so a bot moved for you. "),
    story(played, scene),
    h("b", `Miss ${spare > 1 ? `${spare} more turns` : "1 more turn"} and you lose your seat.`),
  );
}

/** @param {Child[]} words */
const warning = (...words) => h("p.warning", { role: "alert" }, words);

/** @param {Api.Event} event Whether it tells of a choice that its seat made. */
const isMove = (event) =>
  "automatic" in event
    ? !event.automatic
    : ["tile_placed", "shares_disposed", "shares_bought"].includes(event.type);

/** @param {Api.Event} event Whether its seat's player did it, rather than the clock or a bot. */
export const isOwnDoing = (event) =>
  ["seat_resigned", "seat_returned"].includes(event.type) ||
  (event.by === "player" && isMove(event));
