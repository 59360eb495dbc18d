// Keeping lists of games true while they are on the screen.

import { client } from "../api/client.js";
import { Refusal } from "../client/index.js";
import { every, sleep } from "../timers.js";
import { isAbort } from "../ui/notices.js";

/** The socket says nothing when other people's games end, so those are looked for. */
const POLL_MS = 10_000;
const LEAST_GAP_MS = 1000;

/**
 * Read lists again whenever they may have changed.
 * @param {{reload: () => Promise<void>}[]} lists
 * @param {AbortSignal} signal
 */
export function keepFresh(lists, signal) {
  /** @type {Map<string, string>} */
  const rows = new Map();
  let [stale, reading] = [false, false];

  async function reload() {
    stale = true;
    if (reading) return;
    reading = true;
    while (stale && !signal.aborted && !document.hidden) {
      stale = false;
      await Promise.all(lists.map((list) => list.reload().catch(unlessRefused)));
      await sleep(LEAST_GAP_MS);
    }
    reading = false;
  }

  /** @param {Api.ServerMessage} message */
  function matters(message) {
    if (message.type === "lobby_changes") return message.gone.length > 0;
    if (message.type !== "game") return message.type === "hello";
    const { id, status, seats, held_seats, legal_moves, deadline } = message.game;
    const times = [deadline, message.game.paused_until, message.game.pause_seconds];
    const row = JSON.stringify([status, seats, held_seats, legal_moves.length > 0, times]);
    const changed = rows.get(id) !== row;
    rows.set(id, row);
    return changed;
  }

  client.on("message", (message) => matters(message) && reload(), { signal });
  document.addEventListener("visibilitychange", reload, { signal });
  every(POLL_MS, reload, signal);
}

/**
 * After a refusal a list stays as it was, until the next reading. Logging out aborts a reading.
 * @param {unknown} error
 */
function unlessRefused(error) {
  if (!(error instanceof Refusal || isAbort(error))) reportError(error);
}
