// The game's page: which parts it has, and drawing them again whenever anything changes.

import { outbox } from "../api/outbox.js";
import { Decision } from "../decisions/decision.js";
import { clockFace, prompt } from "../decisions/prompt.js";
import { every } from "../timers.js";
import { h, render } from "../ui/dom.js";
import { boardGrid } from "./board.js";
import { chart } from "./chart.js";
import { holdings } from "./holdings.js";
import { market } from "./market.js";
import { lastMove } from "./narration.js";
import { Replay } from "./replay.js";
import { Scene } from "./scene.js";
import { squaresOf } from "./squares.js";
import { outcome } from "./standings.js";
import { talk } from "./talk.js";
import { toolbar } from "./toolbar.js";
import { waitingRoom } from "./waiting.js";

const CLOCK_TICK_MS = 250;

/**
 * @param {import("./live.js").LiveGame} live
 * @param {AbortSignal} signal
 */
export function screen(live, signal) {
  const parts = {
    toolbar: h("div.toolbar"),
    market: h("div.quotes"),
    board: h("div"),
    replay: h("div"),
    caption: h("div.caption"),
    panel: h("div.panel"),
    holdings: h("div"),
  };
  const element = h(
    "div.game",
    parts.toolbar,
    parts.market,
    h("div.game-main", parts.board, parts.replay, parts.caption),
    h("div.game-side", parts.panel, parts.holdings, talk(live)),
  );
  /** @type {Decision | undefined} */
  let decision;
  /** @type {Replay | undefined} */
  let replay;

  function update() {
    const { game } = live;
    const scene = Scene.of(game);
    const before = decision ?? replay;
    if (!scene || !game.legal_moves.length) decision = undefined;
    else if (decision?.number !== scene.state.move_number)
      decision = new Decision(scene, draw, signal);
    if (scene && game.status !== "playing" && !replay) {
      replay = new Replay(live, draw, signal);
      if (replay.end > 0) parts.replay.append(replay.element);
    }
    draw();
    const now = decision ?? replay;
    if (now && now !== before) offerFocus(parts.panel);
  }

  function draw() {
    const { game, events } = live;
    const scene = Scene.of(replay?.game ?? game);
    const at = scene?.state.move_number ?? 0;
    element.dataset.status = game.status;
    render(parts.toolbar, toolbar(live, scene));
    render(parts.market, scene && market(scene));
    render(parts.holdings, scene && holdings(scene));
    render(parts.caption, scene && replay && at < replay.end && lastMove(events, scene));
    if (scene) render(parts.board, boardGrid(squaresOf(scene, decision)));
    else render(parts.board, game.status === "waiting" ? waitingRoom(live) : outcome(live, null));
    if (replay) render(parts.panel, outcome(live, chart(replay.netWorth, at)));
    else render(parts.panel, scene && prompt(scene, decision, lastMove(events, scene)));
  }

  function tick() {
    const clock = parts.panel.querySelector(".clock");
    if (clock && live.game.deadline) render(clock, clockFace(live.game));
  }

  live.changes.listen(update);
  outbox.changes.listen(draw, signal);
  every(CLOCK_TICK_MS, tick, signal);
  for (const type of ["pointerover", "focusin"]) element.addEventListener(type, pointOut);
  update();
  // By then the router has put the page in the document.
  setTimeout(() => decision && offerFocus(parts.panel));
  return element;
}

/**
 * Bring the controls into view, unless the player is busy elsewhere. The focus goes just before
 * them, so that a key which is still down makes no second move.
 * @param {HTMLElement} panel
 */
function offerFocus(panel) {
  if (document.activeElement?.closest("input, dialog, .talk")) return;
  panel.querySelector("h2")?.focus({ preventScroll: true });
  panel.firstElementChild?.scrollIntoView({ block: "nearest" });
}

/** @param {Event} event Show where on the board a tile of the rack would go. */
function pointOut({ target }) {
  const tile = target instanceof Element && target.closest(".rack-tile")?.getAttribute("data-tile");
  document.querySelector(".square.pointed")?.classList.remove("pointed");
  if (tile)
    document.querySelector(`.square[data-tile="${CSS.escape(tile)}"]`)?.classList.add("pointed");
}
