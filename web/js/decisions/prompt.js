// Who must act, on what and for how long; and the controls, if it is the viewer.

import { client } from "../api/client.js";
import { mergerView } from "../table/merger.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { countdown } from "../ui/words.js";
import { buy } from "./buy.js";
import { chooseDefunct, chooseSurvivor, found } from "./chains.js";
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

const HURRY_SECONDS = 10;

/**
 * @param {Scene} scene
 * @param {Decision | undefined} decision
 * @param {Child} news What has just happened.
 */
export function prompt(scene, decision, news) {
  const { game, state } = scene;
  if (state.phase === "over" || state.to_act === null) return null;
  const [order, doing, control] = PHASES[state.phase];
  const resigned = game.seats[game.you ?? -1]?.resigned;
  const standing = game.you === null ? "Watching" : resigned ? "You resigned" : "Waiting";
  return h(
    "section.card.prompt",
    { "aria-label": "Next move", "data-move": state.move_number, class: [decision && "mine"] },
    h(
      "div.prompt-head",
      h(
        "h2",
        { tabindex: -1, "aria-live": "polite", "aria-atomic": true },
        h("small", decision ? (decision.sent ? "Sending your move…" : "Your move") : standing),
        " ",
        decision ? order : [scene.name(state.to_act), " ", doing],
      ),
      h("div.clock", clockFace(game)),
    ),
    mergerView(scene),
    h(
      "div.controls",
      { "data-key": decision?.number, "aria-busy": !!decision?.sent },
      decision ? control(scene, decision) : !state.merger && rack(scene),
    ),
    (!decision || state.phase === "place") && news,
  );
}

/** @param {Api.Game} game */
export function clockFace({ clock, deadline }) {
  if (!clock || !deadline) return !clock && h("small", "No clock");
  const left = Math.ceil((Date.parse(deadline) - client.now()) / 1000);
  const seconds = Math.min(Math.max(left, 0), clock.move_seconds);
  return h(
    "span",
    {
      role: "timer",
      "aria-label": "Time left",
      class: [seconds <= HURRY_SECONDS && "hurry"],
      vars: { left: seconds / clock.move_seconds },
    },
    icon("clock"),
    countdown(seconds),
  );
}
