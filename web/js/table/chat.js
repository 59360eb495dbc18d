// The players' chat, which a rematch carries on. Muting is this browser's own affair.

import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { reportOrBlock } from "../pages/report.js";
import { preferences } from "../preferences.js";
import { Stored } from "../stored.js";
import { action, form, valueOf } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { count } from "../ui/words.js";
import { linkedName } from "./sitters.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */
/** @typedef {import("./surroundings.js").Surroundings} Surroundings */

const MOST_MUTED = 500;

/**
 * The lines that the viewer may read, at this table and the one before, in order.
 * @param {LiveGame} live
 * @param {Surroundings} around
 */
function allLines(live, { earlier }) {
  return (earlier ? [earlier, live] : [live])
    .flatMap((table) =>
      table.events.flatMap((line) => (line.type === "chat" ? { line, table } : [])),
    )
    .filter(({ line }) => line.text !== null)
    .sort((a, b) => Date.parse(a.line.at) - Date.parse(b.line.at));
}

/** @param {LiveGame} live @param {Surroundings} around Those of them that are not muted. */
export function heardLines(live, around) {
  const { muted, mutedGames } = preferences;
  const allMuted = mutedGames.value.includes(live.game.id);
  return allLines(live, around).filter(
    ({ line: { player } }) =>
      player === session.me?.id || !(allMuted || muted.value.includes(player)),
  );
}

/** @param {LiveGame} live @param {Surroundings} around */
export function chat(live, around) {
  const [mutes, lines, entry] = [h("div.mutes"), h("div.lines"), chatForm(live, around)];

  function draw() {
    const { game } = live;
    const heard = heardLines(live, around).map(({ line: { player, text } }) =>
      h("p", linkedName(player, around.nameOf(player)), " ", h("bdi", text)),
    );
    const silence = game.you === null ? "Only the players can read the chat." : "No messages.";
    entry.hidden = game.you === null;
    render(mutes, game.you !== null && muteButtons(live, around));
    const muted = allLines(live, around).length - heard.length;
    const note = muted ? `${count(muted, "message")} muted.` : !heard.length && silence;
    render(lines, note && h("small", note), heard);
  }

  live.changes.listen(draw);
  draw();
  const scroll = h("div.scroll", { role: "log", "aria-label": "Messages", tabindex: 0 }, lines);
  return h("div.chat", mutes, scroll, entry);
}

/** @param {LiveGame} live @param {Surroundings} around */
function muteButtons(live, around) {
  const { muted, mutedGames } = preferences;
  /** @param {Child} whom @param {Stored<string[]>} list @param {string} id */
  function toggle(whom, list, id) {
    const pressed = list.value.includes(id);
    function onclick() {
      const rest = list.reload().filter((other) => other !== id);
      list.value = pressed ? rest : [...rest, id].slice(-MOST_MUTED);
      live.changes.tell();
    }
    return h("button.chip", { "aria-pressed": pressed, onclick }, h("span", "Mute ", whom));
  }
  const speakers = new Map(allLines(live, around).map(({ line, table }) => [line.player, table]));
  speakers.delete(session.me?.id ?? "");
  return [
    toggle("all", mutedGames, live.game.id),
    [...speakers].map(([id, { game }]) => {
      const name = around.nameOf(id);
      const label = `Report or block ${name}`;
      const onclick = action(() => reportOrBlock({ id, name }, game.id));
      return h(
        "div",
        toggle(h("bdi", name), muted, id),
        h("button.icon-only", { "aria-label": label, title: label, onclick }, icon("flag")),
      );
    }),
  ];
}

/**
 * While a rematch waits, some of its players are still at the old table and can read only that
 * chat. Everyone who has come over reads both.
 * @param {LiveGame} live
 * @param {Surroundings} around
 */
function tableThatAllHear(live, { earlier }) {
  if (!earlier || live.game.status !== "waiting") return live;
  const known = new Set(earlier.game.seats.map(({ player }) => player.id));
  const newcomer = live.game.seats.some(
    ({ player, house_bot }) => !house_bot && !known.has(player.id),
  );
  return newcomer ? live : earlier;
}

/** @param {LiveGame} live @param {Surroundings} around What is typed outlives a reload. */
function chatForm(live, around) {
  const unsent = new Stored("sessionStorage", `chat:${live.game.id}`, "");
  const input = h("input", {
    name: "text",
    value: unsent.value,
    required: true,
    autocomplete: "off",
    dir: "auto",
    "aria-label": "Message",
    oninput: (event) => (unsent.value = valueOf(event)),
  });
  async function say() {
    const [text, { where }] = [input.value, tableThatAllHear(live, around)];
    await call("post", "/v1/games/{game_id}/chat", { ...where, body: { text } });
    // Whatever has been typed meanwhile stays.
    if (input.value.startsWith(text)) unsent.value = input.value = input.value.slice(text.length);
  }
  return form(say, h("div.entry", input, h("button", "Send")));
}
