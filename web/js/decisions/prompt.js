// Who must act, on what and for how long; and the controls, if it is the viewer.

import { client } from "../api/client.js";
import { session } from "../api/session.js";
import { mergerView } from "../table/merger.js";
import { lastMove, moveWords } from "../table/narration.js";
import { orderNews, orderOffers } from "../table/ordering.js";
import { pauseNotice } from "../table/pause.js";
import { recap } from "../table/recap.js";
import { departure } from "../table/sitters.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { listed } from "../ui/words.js";
import { buy } from "./buy.js";
import { chooseDefunct, chooseSurvivor, found } from "./chains.js";
import { clockFace, timeoutWarning } from "./clock.js";
import { dispose } from "./dispose.js";
import { rack } from "./hand.js";

/** @typedef {import("../table/scene.js").Scene} Scene */
/** @typedef {import("./decision.js").Decision} Decision */
/** @typedef {(scene: Scene, decision: Decision) => Child} Control */

/** @type {Record<Api.Move["type"], [order: string, doing: string, control: Control]>} */
const PHASES = {
  place: ["Place a tile", "is placing a tile", rack],
  found: ["Found a chain", "is founding a chain", found],
  choose_survivor: ["Choose the survivor", "is choosing the survivor", chooseSurvivor],
  choose_defunct: ["Choose the chain to settle next", "is ordering the merger", chooseDefunct],
  dispose: ["Sell, trade or keep", "is selling, trading or keeping", dispose],
  buy: ["Buy shares", "is buying shares", buy],
};

/**
 * @param {Scene} scene
 * @param {Decision | undefined} decision
 * @param {import("../table/live.js").LiveGame} live
 * @param {import("../table/orders.js").Orders} orders
 * @param {import("../table/recap.js").Turn[]} recent
 * @param {Map<number, boolean>} online By seat.
 */
export function prompt(scene, decision, live, orders, recent, online) {
  const [{ game, state }, { events }] = [scene, live];
  if (state.phase === "over" || state.to_act === null) return null;
  const [order, doing, control] = PHASES[state.phase];
  const complete = decision?.turn.isComplete;
  const busy = decision?.turn.isSent || decision?.turn.isTrying;
  const task = complete ? "Confirm your move" : order;
  const deed = game.paused_until ? "is next" : doing;
  return h(
    "section.card.prompt",
    {
      "aria-label": "Next move",
      "data-move": state.move_number,
      class: [decision && "mine", !client.online && "stale"],
    },
    h(
      "div.prompt-head",
      h(
        "h2",
        { tabindex: -1, "aria-live": "polite", "aria-atomic": true },
        h("small", standing(game, decision)),
        " ",
        decision ? task : [scene.name(state.to_act), " ", deed],
      ),
      h("div.clock", clockFace(game)),
    ),
    client.online ? timeoutWarning(scene, live) : offlineWarning(scene, decision),
    client.online && !game.paused_until && absence(scene, online),
    pauseNotice(scene, live),
    h("div.order-news", orderNews(scene, orders)),
    mergerView(scene, events),
    h("div.order-offers", !decision && orderOffers(scene, orders)),
    decision && trial(scene, decision),
    h(
      "div.controls",
      { "data-key": `${decision?.position} ${complete}`, "aria-busy": !!busy },
      decision
        ? (complete ? confirmation : control)(scene, decision)
        : !state.merger && rack(scene),
    ),
    hasRoomForNews(scene, decision) &&
      (recent.length ? recap(recent, scene) : lastMove(events, scene)),
  );
}

/** @param {Scene} scene @param {Decision | undefined} decision */
export function hasRoomForNews({ state }, decision) {
  return !state.merger && (!decision || (state.phase === "place" && !decision.turn.isComplete));
}

/** @param {Api.Game} game @param {Decision | undefined} decision */
function standing({ you, seats, organiser, paused_until }, decision) {
  if (decision?.turn.isSent) return "Sending your move…";
  if (!client.online) return "Last seen";
  if (decision) return "Your move";
  if (paused_until) return "Paused";
  const mine = seats[you ?? -1];
  if (!mine) return organiser && organiser.id === session.me?.id ? "Hosting" : "Watching";
  return mine.resigned ? `You ${departure(mine)}` : "Waiting";
}

/** @param {Scene} scene @param {Map<number, boolean>} online */
function absence(scene, online) {
  const { seats, you, clock } = scene.game;
  const sitter = seats[scene.state.to_act ?? -1];
  if (!sitter || sitter.seat === you || sitter.resigned || online.get(sitter.seat) !== false) {
    return null;
  }
  const outlook = clock
    ? "A bot moves for them if their time runs out."
    : "The game waits for them.";
  return h("p.news", { role: "status" }, scene.name(sitter.seat), " is not connected. ", outlook);
}

/** @param {Scene} scene @param {Decision | undefined} decision */
function offlineWarning(scene, decision) {
  const moves = decision?.turn.unsent.map((move) => moveWords(move, scene));
  const words = moves?.length
    ? ["Your move, to ", listed(moves), ", goes as soon as you are back."]
    : `The game${scene.game.deadline ? " and its clock" : ""} may have moved on.`;
  return h("p.warning", h("b", "You are offline. "), words);
}

/** @type {Control} The moves that have been tried, and the way back. */
function trial(scene, { turn }) {
  if (!turn.tried.length || turn.isSent) return null;
  const moves = listed(turn.tried.map((move) => moveWords(move, scene)));
  return h(
    "div.trial",
    h("p", "Not sent yet: ", moves),
    h("button.chip", { onclick: action(() => turn.undo()) }, icon("undo"), "Undo"),
  );
}

/** @type {Control} */
function confirmation(_, { turn }) {
  return h("div.commit", h("button.primary", { onclick: action(() => turn.confirm()) }, "Confirm"));
}
