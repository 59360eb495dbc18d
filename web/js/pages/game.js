import { where } from "../api/client.js";
import { session } from "../api/session.js";
import { attention } from "../attention.js";
import { gameLink, giveUp, isAtGame, replaceAddress } from "../router.js";
import { LiveGame } from "../table/live.js";
import { seatName } from "../table/scene.js";
import { screen } from "../table/screen.js";
import { notify } from "../ui/notices.js";

/** @type {import("../router.js").Page} */
export async function gamePage({ id, query, signal }) {
  const live = await LiveGame.open(where(id, query.get("invite") ?? query.get("watch")), signal);
  live.hasInvite = query.has("invite");
  live.failures.listen(giveUp);

  let hasLostSeat = false;

  function announce() {
    attention.note(live.game);
    attention.entitle(title(live.game));
    makeAddressShareable(live.game);
    const loss = !hasLostSeat && seatLoss(live);
    if (!loss) return;
    hasLostSeat = true;
    notify(loss);
    if (!live.game.state || live.game.visibility === "private") location.hash = "#/lobby";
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
  if (game.paused_until) return "Paused";
  return game.legal_moves.length ? "" : `${seatName(game, seat)} to move`;
}

/**
 * People pass on the address that their browser shows, so a private game's must work for others. It
 * gives a seat only while the table waits.
 * @param {Api.Game} game
 */
function makeAddressShareable({ id, status, invite, watch_invite: watch }) {
  const link = gameLink(id, status === "waiting" ? { invite } : { watch });
  if (invite && isAtGame(id) && location.hash !== link) replaceAddress(link);
}

/** @param {LiveGame} live How the host has taken the viewer's seat since the page was opened. */
function seatLoss({ game, events, openedAt }) {
  const me = session.me?.id ?? "";
  const loss = events.findLast(
    (event) =>
      (event.type === "player_left" || event.type === "invitation_declined") &&
      event.removed &&
      event.player === me &&
      event.seq > openedAt,
  );
  if (!loss || game.you !== null) return null;
  if (game.state) return "The host has started that game without you.";
  if (!game.removed.includes(me)) return null;
  return loss.type === "player_left"
    ? "The host has removed you from that table."
    : "The host has withdrawn your invitation.";
}
