// The seats of a table that waits, and what its host can do about each.

import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { choosePlayer } from "../pages/choose-player.js";
import { DECLINE_REASONS } from "../pages/invitees.js";
import { action } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { titled } from "../ui/words.js";
import { places, seatName } from "./scene.js";
import { presenceDot, sitterName } from "./sitters.js";
import { teamNameAt } from "./teams.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/** @param {Api.Game} game A matchmade table runs itself. */
export const amHost = (game) => game.host === session.me?.id && !game.matchmade;

/** @param {LiveGame} live @param {Map<number, boolean>} online By seat. */
export function seatList(live, online) {
  const { game } = live;
  const declined = game.declined_seats;
  // The host's next choice goes to one seat, so only one seat offers it.
  const offers = amHost(game) && refills(live);
  const sitters = places(game);
  const next = declined[0]?.seat ?? sitters.indexOf(undefined);
  const rows = sitters.map((sitter, seat) => {
    const offered = seat === next && offers;
    if (!sitter) return h("li.free", teamTag(game, seat), h("span", "Free seat"), offered);
    return declined.includes(sitter)
      ? declinedSeat(live, sitter, offered)
      : takenSeat(live, sitter, online);
  });
  return h("ol.seats", rows);
}

/** @param {Api.Game} game @param {number} seat */
function teamTag({ options }, seat) {
  const name = teamNameAt(options.teams, seat);
  return name && h("b.tag", name);
}

/**
 * The host chooses the teams by having a player change places with the seat above or below.
 * @param {LiveGame} live
 * @param {number} seat
 */
function moveButtons({ game, where }, seat) {
  /** @param {"up" | "down"} way @param {number} other */
  function button(way, other) {
    const ids = places(game).map((sitter) => sitter?.player.id ?? null);
    if (!(other in ids)) return null;
    const players = ids.with(seat, ids[other] ?? null).with(other, ids[seat] ?? null);
    const swap = () => call("put", "/v1/games/{game_id}/seats", { ...where, body: { players } });
    const label = `Move ${seatName(game, seat)} ${way}`;
    return h("button.icon-only", { "aria-label": label, onclick: action(swap) }, icon(way));
  }
  return game.options.teams !== "none" && [button("up", seat - 1), button("down", seat + 1)];
}

/** @param {LiveGame} live @param {Api.Seat} sitter @param {Map<number, boolean>} online */
function takenSeat(live, sitter, online) {
  const { game } = live;
  const { seat, player } = sitter;
  const held = game.held_seats.includes(sitter);
  const invitation = live.events.findLast(
    (event) => event.type === "player_invited" && event.player === player.id,
  );
  const tags = [
    player.id === session.me?.id && "You",
    player.id === game.host && !game.matchmade && "Host",
    held && (invitation?.by === "clock" ? "Seat held" : "Invited"),
    game.fill_asked.includes(seat) && "Asked for bots",
  ];
  const removal = {
    "aria-label": `Remove ${seatName(game, seat)}`,
    onclick: action(() => remove(live, sitter)),
  };
  return h(
    "li",
    { "data-key": player.id },
    teamTag(game, seat),
    icon(player.kind === "bot" ? "bot" : "person"),
    sitterName(game, sitter),
    !held && presenceDot(sitter, online),
    tags.map((tag) => tag && h("span.tag", tag)),
    amHost(game) &&
      h(
        "div.powers",
        moveButtons(live, seat),
        player.id !== session.me?.id && h("button.icon-only", removal, icon("close")),
      ),
  );
}

/** @param {LiveGame} live @param {Api.Seat} sitter @param {Child} offers */
function declinedSeat(live, sitter, offers) {
  const { game, events } = live;
  const answers = events.filter((event) => event.type === "invitation_declined");
  const withdrawn = answers.findLast(({ player }) => player === sitter.player.id)?.removed;
  const tag = h("span.tag", withdrawn ? "Withdrawn" : "Declined");
  const open = h("button.chip", { onclick: action(() => vacate(live, sitter)) }, "Open the seat");
  const reason = sitter.decline_reason && h("small", " ", DECLINE_REASONS[sitter.decline_reason]);
  return h(
    "li.free",
    teamTag(game, sitter.seat),
    h("span", sitterName(game, sitter), " ", tag, reason),
    amHost(game) && open,
    offers,
  );
}

/** @param {LiveGame} live */
function refills(live) {
  const { game, where } = live;
  async function invite() {
    const taken = [...game.seats, ...game.held_seats].map(({ player }) => player);
    const player = await choosePlayer(taken, game);
    if (!player) return;
    await call("post", "/v1/games/{game_id}/invitations", {
      ...where,
      body: { player: player.id },
    });
  }
  const lastForAPerson = game.seats.filter((s) => s.house_bot).length + 1 === game.seat_count;
  const bots = catalogue.bots.map(({ name, description }) => {
    const add = () => call("post", "/v1/games/{game_id}/bots", { ...where, body: { name } });
    const attributes = { title: description, "aria-label": `Add ${titled(name)}` };
    return h("button.chip", { ...attributes, onclick: action(add) }, icon("bot"), titled(name));
  });
  return h(
    "div.row",
    h("button.chip", { onclick: action(invite) }, icon("person"), "Invite…"),
    !game.rated && !lastForAPerson && bots,
  );
}

/** @param {LiveGame} live @param {Api.Seat} sitter A house bot can be put back, so it just goes. */
async function remove(live, sitter) {
  const [{ game, stage }, { seat, house_bot }] = [live, sitter];
  const loss = [h("bdi.name", seatName(game, seat)), " loses the seat, and cannot take it again."];
  if (!house_bot && !(await confirmed("Remove this player?", loss, "Remove", stage))) return;
  await vacate(live, sitter);
}

/** @param {LiveGame} live @param {Api.Seat} sitter Removing one who declined opens their seat. */
async function vacate({ where }, { player }) {
  const path = { ...where.path, player_id: player.id };
  await call("delete", "/v1/games/{game_id}/players/{player_id}", { path });
}
