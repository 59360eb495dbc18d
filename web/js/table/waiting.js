// The table before the game starts.

import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { seats } from "../api/seats.js";
import { session } from "../api/session.js";
import { optionList } from "../pages/choices.js";
import { whyBarred } from "../pages/game-lists.js";
import { introduced } from "../pages/introduction.js";
import { DECLINE_REASONS } from "../pages/invitees.js";
import { action } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { dateAndTime } from "../ui/sanctions.js";
import { count } from "../ui/words.js";
import { fillCountdown } from "./fill-countdown.js";
import { inviteLink, watchLink } from "./invite.js";
import { freeSeats } from "./scene.js";
import { amHost, seatList } from "./seats.js";
import { linkedName } from "./sitters.js";
import { teamsOf } from "./teams.js";
import { tableRules } from "./toolbar.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */
/** @typedef {import("./surroundings.js").Surroundings} Surroundings */

const NEWS_LINES = 3;

/** @param {LiveGame} live @param {Surroundings} around */
export function waitingRoom(live, around) {
  const { game } = live;
  const outsider = game.you === null && !amHost(game);
  return h(
    "section.card.waiting",
    { "aria-label": "Seats" },
    h(
      "h2",
      { tabindex: -1 },
      `Waiting for ${count(game.seat_count - game.seats.length, "more player")}`,
    ),
    h("p.hint", hosting(game), "The game starts when the last seat is taken."),
    game.pace === "daily" &&
      !outsider &&
      h("p.hint", "You can close this page. Your seat is kept."),
    amHost(game) &&
      game.options.teams !== "none" &&
      h("p.hint", "Until then, move players up or down to choose the teams."),
    seatList(live, around.online),
    fillCountdown(game),
    h("div.comings", { role: "status" }, news(live, around)),
    h("div.row", outsider ? outsidersButtons(live) : insidersButtons(live)),
    inviteLink(game),
    !outsider && linkLimits(game).map((limit) => h("p.hint", limit)),
    game.visibility === "private" && watchLink(game),
    optionList(game.options, tableRules(game)),
    game.expires_at &&
      h("p.hint", `If nothing happens here, it is called off on ${dateAndTime(game.expires_at)}.`),
  );
}

/** @param {Api.Game} game */
function hosting({ organiser }) {
  if (!organiser) return null;
  if (organiser.id === session.me?.id) return "You host this table, and do not play. ";
  return [linkedName(organiser.id, organiser.name), " hosts this table, and does not play. "];
}

/** @param {Api.Game} game What would stop a friend who is sent the invite link from sitting down. */
function linkLimits(game) {
  const remedy = game.declined_seats.length ? " until the host opens a declined one" : "";
  const site = {
    open: null,
    code: "Someone who is new to this site also needs its sign-up code, so send that too.",
    closed: "This site takes no new players, so the link works only for those with an account.",
  };
  return [
    !freeSeats(game) && `Every seat is taken or kept, so the link gives no seat${remedy}.`,
    site[catalogue.site.sign_up],
  ].filter(Boolean);
}

/**
 * What has lately happened at the table that its seats do not show by themselves.
 * @param {LiveGame} live
 * @param {Surroundings} around
 */
function news({ game, events }, around) {
  /** @type {Set<string>} */
  const sat = new Set();
  /** @type {[player: string, deed: string][]} */
  const lines = [];
  for (const event of events) {
    if (event.type === "player_joined") sat.add(event.player);
    if (event.type === "host_changed" && !game.matchmade)
      lines.push([event.host, "is now the host."]);
    if (event.type === "fill_asked")
      lines.push([event.player, "would rather play bots than wait."]);
    if (event.type === "player_invited") {
      const held = "was away when the game was to start, so their seat was held for them.";
      lines.push([event.player, event.by === "clock" ? held : "was invited."]);
    }
    if (event.type === "player_left" || event.type === "invitation_declined") {
      // The operator's removals are of players who are deleted or banned, and have no name.
      if (event.removed || event.by === "operator") continue;
      const offer = event.type === "player_left" ? "the rematch" : "the invitation";
      const choice = sat.delete(event.player) ? "left." : `declined ${offer}.`;
      const deed = event.by === "clock" ? "lost the seat." : choice;
      // A declined seat shows its own reason.
      const reason = event.type === "player_left" && event.reason && DECLINE_REASONS[event.reason];
      lines.push([event.player, reason ? `${deed} ${reason}` : deed]);
    }
  }
  return lines
    .slice(-NEWS_LINES)
    .map(([player, deed]) => h("p", h("bdi.name", around.nameOf(player)), " ", deed));
}

/** @param {LiveGame} live */
function outsidersButtons(live) {
  const { game, where } = live;
  async function join() {
    if (!(await introduced())) return;
    if (game.pace === "live") await seats.endSearches();
    await call("post", "/v1/games/{game_id}/join", where);
  }
  const isMine = (/** @type {Api.Seat} */ { player }) => player.id === session.me?.id;
  const held = game.held_seats.some(isMine);
  const barred = whyBarred(game);
  if (barred) return h("p.hint", barred);
  const kept = held || game.declined_seats.some(isMine);
  const admitted = game.visibility === "public" || live.hasInvite;
  if (!kept && !admitted)
    return h("p.hint", "You can watch this game. A seat needs its invite link.");
  if (!kept && !freeSeats(game)) return h("p.hint", "Every seat is taken, or kept for someone.");
  const mustRegister = game.rated && !session.hasAccount;
  return [
    mustRegister && h("p", "Rated games are for players with an account."),
    mustRegister
      ? h("a.button.primary", { href: "#/account" }, "Create an account or log in")
      : h("button.primary", { onclick: action(join) }, "Take a seat"),
    held && h("button", { onclick: action(() => leave(live)) }, "Decline"),
  ];
}

/** @param {LiveGame} live */
function insidersButtons(live) {
  const { game, where, stage } = live;
  const start = () => call("post", "/v1/games/{game_id}/start", where);
  const fill = () => call("post", "/v1/games/{game_id}/fill", where);
  async function cancel() {
    if (
      await confirmed("Cancel the game?", "Everyone loses their seat.", "Cancel the game", stage)
    ) {
      await call("post", "/v1/games/{game_id}/cancel", where);
    }
  }
  const even = new Set(teamsOf(game).map(({ length }) => length)).size < 2;
  const enough =
    even && game.seats.length >= game.min_seats && game.seats.some(({ house_bot }) => !house_bot);
  const asked = game.fill_asked.includes(game.you ?? -1);
  const held = game.held_seats.some(({ player }) => player.id === session.me?.id);
  return [
    // The server holds even the host's seat, if they are away when the game is to start.
    held && outsidersButtons(live),
    amHost(game) &&
      !held &&
      enough &&
      h("button.primary", { onclick: action(start) }, `Start with ${game.seats.length}`),
    game.matchmade &&
      !game.rated &&
      (asked
        ? h("p.hint", "The bots come sooner, once everyone here has asked.")
        : h("button.primary", { onclick: action(fill) }, "Fill up with bots")),
    game.you !== null && h("button", { onclick: action(() => leave(live)) }, "Leave"),
    amHost(game) && h("button.danger", { onclick: action(cancel) }, "Cancel game"),
  ];
}

/** @param {LiveGame} live */
async function leave({ game, stage }) {
  const alone = game.seats.every(({ seat, house_bot }) => house_bot || seat === game.you);
  if (game.you !== null && alone && !game.organiser && game.held_seats.length) {
    const loss = `No one else has sat down, so the game is called off, with ${count(game.held_seats.length, "open invitation")}.`;
    if (!(await confirmed("Leave the table?", loss, "Leave", stage))) return;
  }
  await seats.leave(game.id);
  location.hash = "#/lobby";
}
