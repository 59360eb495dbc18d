// The table before the game starts.

import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { optionList } from "../pages/choices.js";
import { refresh } from "../router.js";
import { action } from "../ui/controls.js";
import { confirmed, introduced } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { count, titled } from "../ui/words.js";
import { inviteLink } from "./invite.js";
import { everySeat, seatName } from "./scene.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/** @param {LiveGame} live */
export function waitingRoom(live) {
  const { game } = live;
  const free = game.seat_count - everySeat(game).length;
  return h(
    "section.card.waiting",
    { "aria-label": "Seats" },
    h("h2", `Waiting for ${count(game.seat_count - game.seats.length, "more player")}`),
    h("p.hint", "The game starts when the last seat is taken."),
    h(
      "ol.seats",
      everySeat(game).map((seat) => takenSeat(live, seat)),
      Array.from({ length: free }, (_, index) => freeSeat(live, index === 0)),
    ),
    h("div.row", game.you === null ? outsidersButtons(live, free) : playersButtons(live)),
    inviteLink(game),
    optionList(game.options),
  );
}

/** @param {Api.Game} game A matchmade table runs itself. */
const amHost = (game) => game.host === session.me?.id && !game.matchmade;

/** @param {LiveGame} live @param {Api.Seat} sitter */
function takenSeat({ game, where }, sitter) {
  const { seat, player } = sitter;
  const name = seatName(game, seat);
  const path = { ...where.path, player_id: player.id };
  const remove = () => call("delete", "/v1/games/{game_id}/players/{player_id}", { path });
  return h(
    "li",
    { "data-key": player.id },
    icon(player.kind === "bot" ? "bot" : "person"),
    h("bdi.name", name),
    seat === game.you && h("span.tag", "You"),
    player.id === game.host && !game.matchmade && h("span.tag", "Host"),
    game.held_seats.includes(sitter) && h("span.tag", "Invited"),
    amHost(game) &&
      seat !== game.you &&
      h(
        "button.icon-only",
        { "aria-label": `Remove ${name}`, onclick: action(remove) },
        icon("close"),
      ),
  );
}

/** @param {LiveGame} live @param {boolean} next */
function freeSeat({ game, where }, next) {
  const bots = catalogue.bots.map(({ name, description }) => {
    const add = () => call("post", "/v1/games/{game_id}/bots", { ...where, body: { name } });
    const attributes = { title: description, "aria-label": `Add ${titled(name)}` };
    return h("button.chip", { ...attributes, onclick: action(add) }, icon("bot"), titled(name));
  });
  return h(
    "li.free",
    h("span", "Free seat"),
    next && amHost(game) && !game.rated && h("div.row", bots),
  );
}

/** @param {LiveGame} live @param {number} free */
function outsidersButtons(live, free) {
  async function join() {
    if (!(await introduced())) return;
    await call("post", "/v1/games/{game_id}/join", live.where);
    await refresh(); // A player may read the earlier chat, which a spectator's events left out.
  }
  const held = live.game.held_seats.some(({ player }) => player.id === session.me?.id);
  return [
    (held || free > 0) && h("button.primary", { onclick: action(join) }, "Take a seat"),
    held && h("button", { onclick: action(() => leave(live)) }, "Decline"),
  ];
}

/** @param {LiveGame} live */
function playersButtons(live) {
  const { game, where } = live;
  const start = () => call("post", "/v1/games/{game_id}/start", where);
  async function cancel() {
    if (await confirmed("Cancel the game?", "Everyone loses their seat.", "Cancel the game")) {
      await call("post", "/v1/games/{game_id}/cancel", where);
    }
  }
  const enough = game.seats.length >= catalogue.ruleset(game.ruleset).min_players;
  return [
    amHost(game) &&
      enough &&
      h("button.primary", { onclick: action(start) }, `Start with ${game.seats.length}`),
    h("button", { onclick: action(() => leave(live)) }, "Leave"),
    amHost(game) && h("button.danger", { onclick: action(cancel) }, "Cancel game"),
  ];
}

/** @param {LiveGame} live The game may start as the button is pressed, and that must not resign. */
async function leave({ where: { path } }) {
  await call("post", "/v1/games/{game_id}/leave", { path, query: { resign: false } });
  location.hash = "#/lobby";
}
