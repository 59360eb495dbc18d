// The game's page: which parts it has, and drawing them again whenever anything changes.

import { client } from "../api/client.js";
import { outbox } from "../api/outbox.js";
import { ratedWait } from "../api/rated-wait.js";
import { bankFace, clockFace, secondsUntil } from "../decisions/clock.js";
import { Decision } from "../decisions/decision.js";
import { hasRoomForNews, prompt } from "../decisions/prompt.js";
import { Turn } from "../decisions/turn.js";
import { every } from "../timers.js";
import { h, render } from "../ui/dom.js";
import { analysisView, mistakeView } from "./analysis.js";
import { boardGrid } from "./board.js";
import { worthChart } from "./chart.js";
import { holdings } from "./holdings.js";
import { market } from "./market.js";
import { nextMove } from "./narration.js";
import { orderButtons } from "./ordering.js";
import { Orders } from "./orders.js";
import { recentTurns } from "./recap.js";
import { Replay } from "./replay.js";
import { Scene } from "./scene.js";
import { squaresOf } from "./squares.js";
import { outcome } from "./standings.js";
import { Surroundings } from "./surroundings.js";
import { talk } from "./talk.js";
import { toolbar } from "./toolbar.js";
import { waitingRoom } from "./waiting.js";

const CLOCK_TICK_MS = 250;

/**
 * @param {import("./live.js").LiveGame} live
 * @param {AbortSignal} signal
 */
export function screen(live, signal) {
  const [around, turn] = [new Surroundings(live, signal), new Turn(live)];
  const orders = new Orders(live, signal);
  const chatter = talk(live, around, signal);
  const parts = {
    toolbar: h("div.tools"),
    market: h("div.quotes"),
    board: h("div"),
    replay: h("div"),
    caption: h("div"),
    panel: h("div.panel"),
    analysis: h("div"),
    holdings: h("div"),
  };
  const element = h(
    "div.game",
    h("div.toolbar", parts.toolbar, chatter.call),
    parts.market,
    h("div.game-main", parts.board, parts.replay),
    h("div.game-side", parts.caption, parts.panel, parts.analysis, parts.holdings, chatter.card),
  );
  /** @type {Decision | undefined} */
  let decision;
  /** @type {Replay | undefined} */
  let replay;
  /** @type {string | null} */
  let checkedDeadline = null;
  /** These come after the question, and make the prompt taller. */
  const extras = () =>
    [live.events.length > 0, live.game.pause_seconds, orders.outcomes.length].join();
  let shownExtras = "";

  function update() {
    const { game } = turn;
    const scene = Scene.of(game);
    const before = decision ?? replay;
    if (!game.legal_moves.length || decision?.position !== turn.position) {
      decision?.end();
      decision =
        scene && game.legal_moves.length ? new Decision(scene, turn, draw, signal) : undefined;
    }
    if (scene && game.status !== "playing" && !replay) {
      replay = new Replay(live, draw, signal);
      if (replay.end > 0) parts.replay.append(replay.element);
      replay.analysis?.resume();
    }
    draw();
    const now = decision ?? replay;
    if (now && now !== before) offerFocus(parts);
    else if (decision && extras() !== shownExtras) showControls(parts);
    shownExtras = extras();
  }

  function draw() {
    const scene = Scene.of(replay?.game ?? turn.game);
    const focused = document.activeElement;
    element.dataset.status = live.game.status;
    element.classList.toggle("started", !!scene);
    render(parts.toolbar, toolbar(live, scene));
    if (!scene) drawUnstarted();
    else if (replay) drawOver(scene, replay);
    else drawPlay(scene);
    // The control that had the focus is gone, so the keyboard carries on from near where it was.
    if (focused && !focused.isConnected)
      element.querySelector("h2")?.focus({ preventScroll: true });
  }

  function drawUnstarted() {
    const waiting = live.game.status === "waiting";
    render(parts.board, waiting ? waitingRoom(live, around) : outcome(live, around, null));
  }

  /** @param {Scene} scene */
  function drawPlay(scene) {
    const recent = hasRoomForNews(scene, decision) ? recentTurns(live.events, live.game) : [];
    render(parts.market, market(scene));
    render(parts.board, boardGrid(squaresOf(scene, { decision, recent })));
    render(parts.panel, prompt(scene, decision, live, orders, recent, around.online));
    render(parts.holdings, holdings(scene, around.online, orderButtons(scene, orders)));
  }

  /** @param {Scene} scene @param {Replay} replay */
  function drawOver(scene, replay) {
    const [at, end] = [scene.state.move_number, replay.end];
    const mistake = replay.analysis?.mistakeAt(at);
    const caption = mistake ? mistakeView(mistake, scene) : nextMove(live.events, scene);
    const next = replay.analysis?.mistakeAfter(at);
    const onward =
      next && h("button.chip", { onclick: () => replay.go(next.move_number) }, "Next mistake");
    render(parts.market, market(scene));
    render(parts.board, boardGrid(squaresOf(scene, { recent: [], mistake })));
    render(parts.caption, at < end && h("div.card.caption", caption, onward));
    render(parts.panel, outcome(live, around, worthChart(replay.netWorth, { at, end })));
    render(parts.analysis, analysisView(scene, replay, showMove));
    render(parts.holdings, holdings(scene, around.online));
  }

  /** @param {number} move */
  function showMove(move) {
    replay?.go(move);
    parts.caption.parentElement?.scrollTo(0, 0);
    reveal(parts.board);
  }

  function tick() {
    if (live.game.status === "waiting" && live.game.fill_at) drawUnstarted();
    const [clock, { deadline }] = [parts.panel.querySelector(".clock"), live.game];
    if (!clock || !deadline) return;
    render(clock, clockFace(live.game));
    const bank = parts.holdings.querySelector(".acting .bank");
    if (bank) render(bank, bankFace(live.game, live.game.state?.to_act ?? -1));
    // A clock that runs out always brings news. If none comes, the connection may be dead.
    if (secondsUntil(deadline) > 0 || deadline === checkedDeadline) return;
    checkedDeadline = deadline;
    client.check();
  }

  live.changes.listen(update);
  outbox.changes.listen(draw, signal);
  ratedWait.changes.listen(draw, signal);
  client.on("online", draw, { signal });
  every(CLOCK_TICK_MS, tick, signal);
  for (const type of ["pointerover", "focusin"]) element.addEventListener(type, pointOut);
  update();
  const showTable = () => (decision ? showControls(parts) : live.game.state && reveal(parts.board));
  matchMedia("(orientation: landscape)").addEventListener("change", showTable, { signal });
  // By then the router has put the page in the document.
  setTimeout(() => (decision ? offerFocus(parts) : showTable()));
  return element;
}

const isBusyElsewhere = () => !!document.activeElement?.closest("input, dialog, .talk");

/**
 * For a new question only, or a player who has begun to answer would lose their place. The focus
 * goes just before the controls, so that a key which is still down makes no second move.
 * @param {{board: HTMLElement, panel: HTMLElement}} parts
 */
function offerFocus(parts) {
  if (!isBusyElsewhere()) parts.panel.querySelector("h2")?.focus({ preventScroll: true });
  showControls(parts);
}

/** @param {{board: HTMLElement, panel: HTMLElement}} parts */
function showControls({ board, panel }) {
  if (isBusyElsewhere()) return;
  reveal(board);
  reveal(panel);
}

/** @param {HTMLElement} part */
function reveal(part) {
  part.firstElementChild?.scrollIntoView({ block: "nearest" });
}

/** @param {Event} event Show where on the board a tile of the rack would go. */
function pointOut({ target }) {
  const tile = target instanceof Element && target.closest(".rack-tile")?.getAttribute("data-tile");
  document.querySelector(".square.pointed")?.classList.remove("pointed");
  if (tile)
    document.querySelector(`.square[data-tile="${CSS.escape(tile)}"]`)?.classList.add("pointed");
}
