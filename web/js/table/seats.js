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
import { everySeat, freeSeats, seatName } from "./scene.js";
import { presenceDot, sitterName } from "./sitters.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/** @param {Api.Game} game A matchmade table runs itself. */
export const amHost = (game) => game.host === session.me?.id && !game.matchmade;

/** @param {LiveGame} live @param {Map<number, boolean>} online By seat. */
export function seatList(live, online) {
  const { game } = live;
  const declined = game.declined_seats;
  // The host's next choice goes to one seat, so only one seat offers it.
  const offers = amHost(game) && refills(live);
  return h(
    "ol.seats",
    everySeat(game).map((sitter) =>
      declined.includes(sitter)
        ? declinedSeat(live, sitter, sitter === declined[0] && offers)
        : takenSeat(live, sitter, online),
    ),
    Array.from({ length: freeSeats(game) }, (_, index) =>
      h("li.free", h("span", "Free seat"), index === 0 && !declined.length && offers),
    ),
  );
}

/** @param {LiveGame} live @param {Api.Seat} sitter @param {Map<number, boolean>} online */
function takenSeat(live, sitter, online) {
  const { game } = live;
  const { seat, player } = sitter;
  const held = game.held_seats.includes(sitter);
  const tags = [
    player.id === session.me?.id && "You",
    player.id === game.host && !game.matchmade && "Host",
    held && "Invited",
    game.fill_asked.includes(seat) && "Asked for bots",
  ];
  const removal = {
    "aria-label": `Remove ${seatName(game, seat)}`,
    onclick: action(() => remove(live, sitter)),
  };
  return h(
    "li",
    { "data-key": player.id },
    icon(player.kind === "bot" ? "bot" : "person"),
    sitterName(game, sitter),
    !held && presenceDot(sitter, online),
    tags.map((tag) => tag && h("span.tag", tag)),
    amHost(game) && seat !== game.you && h("button.icon-only", removal, icon("close")),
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
