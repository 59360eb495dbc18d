// The chat of a table's players and its organiser, which a rematch carries on.

import { blocks } from "../api/blocks.js";
import { call } from "../api/client.js";
import { sanctions } from "../api/sanctions.js";
import { session } from "../api/session.js";
import { Refusal } from "../client/index.js";
import { block, reportOrBlock, unblock } from "../pages/report.js";
import { preferences } from "../preferences.js";
import { Stored } from "../stored.js";
import { action, form, valueOf } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { isAbort } from "../ui/notices.js";
import { muteNotice } from "../ui/sanctions.js";
import { count } from "../ui/words.js";
import { isLine } from "./live.js";
import { linkedName } from "./sitters.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */
/** @typedef {import("./surroundings.js").Surroundings} Surroundings */

const MOST_MUTED_GAMES = 500;

/** @param {Api.Game} game Whether the viewer reads and writes its chat. */
const takesPart = ({ you, organiser, organiser_chats }) =>
  you !== null || Boolean(organiser_chats && organiser && organiser.id === session.me?.id);

/**
 * The lines that the viewer may read, at this table and the one before, in order.
 * @param {LiveGame} live
 * @param {Surroundings} around
 */
function allLines(live, { earlier }) {
  return (earlier ? [earlier, live] : [live])
    .flatMap((table) => table.events.filter(isLine).map((line) => ({ line, table })))
    .filter(({ line }) => line.text !== null && !blocks.has(line.player))
    .sort((a, b) => Date.parse(a.line.at) - Date.parse(b.line.at));
}

/** @param {LiveGame} live @param {Surroundings} around Those that "Mute all" does not hide. */
export function heardLines(live, around) {
  const allMuted = preferences.mutedGames.value.includes(live.game.id);
  return allLines(live, around).filter(({ line }) => !allMuted || line.player === session.me?.id);
}

/** @param {LiveGame} live @param {Surroundings} around @param {AbortSignal} signal */
export function chat(live, around, signal) {
  const [buttons, lines, notes] = [h("div.mutes"), h("div.lines"), h("div.chat-notes")];
  const entry = chatForm(live, around);

  function draw() {
    const [isIn, mute] = [takesPart(live.game), session.me?.mute];
    const heard = heardLines(live, around).map(({ line: { type, player, text } }) =>
      h(
        "p",
        linkedName(player, around.nameOf(player)),
        type === "organiser_chat" && [" ", h("span.tag", "Organiser")],
        " ",
        h("bdi", text),
      ),
    );
    const silence = isIn ? "No messages." : "Only the players can read the chat.";
    entry.hidden = !isIn || Boolean(mute);
    render(buttons, isIn && [muteAllButton(live), blockButtons(live, around)]);
    const muted = allLines(live, around).length - heard.length;
    const note = muted ? `${count(muted, "message")} muted.` : !heard.length && silence;
    render(lines, note && h("small", note), heard);
    const { game } = tableThatAllHear(live, around);
    render(notes, isIn && [organiserNote(game), mute && muteNotice(mute)]);
  }

  live.changes.listen(draw);
  sanctions.muteChanges.listen(draw, signal);
  keepUpWithOtherDevices(live);
  draw();
  const scroll = h("div.scroll", { role: "log", "aria-label": "Messages", tabindex: 0 }, lines);
  return h("div.chat", buttons, scroll, notes, entry);
}

/**
 * The socket tells of no mute, and of no block that was made on another device. So ask on coming to
 * the chat, and again when someone's new line comes without its text.
 * @param {LiveGame} live
 */
function keepUpWithOtherDevices(live) {
  /** @type {number | undefined} */
  let askedAt;
  function ask() {
    if (!takesPart(live.game)) return;
    const since = askedAt;
    if (since === undefined) void sanctions.check();
    else {
      const unexplained = live.events
        .filter(isLine)
        .some(({ seq, text, player }) => seq > since && text === null && !blocks.has(player));
      if (!unexplained) return;
    }
    askedAt = live.game.seq;
    blocks
      .load()
      .catch((error) => error instanceof Refusal || isAbort(error) || reportError(error));
  }
  live.changes.listen(ask);
  ask();
}

/** @param {Api.Game} game */
function organiserNote({ organiser, organiser_chats }) {
  if (!organiser_chats || !organiser || organiser.id === session.me?.id) return null;
  return h("p.hint", "The organiser, ", h("bdi", organiser.name), ", reads this chat.");
}

/** @param {LiveGame} live This hides one game's chat, in this browser only. */
function muteAllButton(live) {
  const [{ mutedGames }, { id }] = [preferences, live.game];
  const pressed = mutedGames.value.includes(id);
  function onclick() {
    const rest = mutedGames.reload().filter((other) => other !== id);
    mutedGames.value = pressed ? rest : [...rest, id].slice(-MOST_MUTED_GAMES);
    live.changes.tell();
  }
  return h("button.chip", { "aria-pressed": pressed, onclick }, "Mute all");
}

/**
 * For each other person who has spoken, or is blocked.
 * @param {LiveGame} live
 * @param {Surroundings} around
 */
function blockButtons(live, around) {
  const spoke = new Set(allLines(live, around).map(({ line }) => line.player));
  /** By player, the last game at which they were. @type {Map<string, Api.Game>} */
  const people = new Map();
  for (const { game, events } of around.earlier ? [around.earlier, live] : [live]) {
    for (const { player } of game.seats) people.set(player.id, game);
    if (game.organiser) people.set(game.organiser.id, game);
    for (const { player } of events.filter(isLine)) people.set(player, game);
  }
  people.delete(session.me?.id ?? "");
  return [...people].map(([id, game]) => {
    const blocked = blocks.has(id);
    if (!blocked && !spoke.has(id)) return null;
    const player = { id, name: around.nameOf(id) };
    const toggle = action(() => (blocked ? unblock : block)(player));
    const label = `Report or block ${player.name}`;
    // A report can name a game only if its author has a seat there.
    const onclick = action(() => reportOrBlock(player, game.you === null ? undefined : game.id));
    return h(
      "div",
      { "data-key": id },
      h(
        "button.chip",
        { onclick: toggle },
        h("span", blocked ? "Unblock " : "Block ", h("bdi", player.name)),
      ),
      h("button.icon-only", { "aria-label": label, title: label, onclick }, icon("flag")),
    );
  });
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
