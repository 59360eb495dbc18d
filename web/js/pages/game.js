import { where } from "../api/client.js";
import { session } from "../api/session.js";
import { attention } from "../attention.js";
import { giveUp } from "../router.js";
import { LiveGame } from "../table/live.js";
import { seatName } from "../table/scene.js";
import { screen } from "../table/screen.js";
import { notify } from "../ui/notices.js";

/** @type {import("../router.js").Page} */
export async function gamePage({ id, query, signal }) {
  const live = await LiveGame.open(where(id, query.get("invite") ?? query.get("watch")), signal);
  live.hasInvite = query.has("invite");
  live.failures.listen(giveUp);

  function announce() {
    attention.note(live.game);
    attention.entitle(title(live.game));
    if (wasRemoved(live)) {
      notify("The host has removed you from that table.");
      location.hash = "#/lobby";
    }
  }

  attention.leaveToPage(live.game.id, signal);
  live.changes.listen(announce);
  announce();
  return screen(live, signal);
}

/** @param {Api.Game} game */
function title(game) {
  const seat = game.state?.to_act ?? null;
  if (game.status === "waiting") return "Waiting for players";
  if (game.status !== "playing" || seat === null) return "Game over";
  return game.legal_moves.length ? "" : `${seatName(game, seat)} to move`;
}

/** @param {LiveGame} live */
function wasRemoved({ events, openedAt }) {
  return events.some(
    (event) =>
      (event.type === "player_left" || event.type === "invitation_declined") &&
      event.removed &&
      event.player === session.me?.id &&
      event.seq > openedAt,
  );
}
