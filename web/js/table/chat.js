// The players' chat. Muting is this browser's own affair.

import { call } from "../api/client.js";
import { preferences } from "../preferences.js";
import { Stored } from "../stored.js";
import { form, valueOf } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { seatName } from "./scene.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/** @param {LiveGame} live The lines that the viewer may read, and has not muted. */
export function heardLines({ events, game }) {
  const { muted, chatMuted } = preferences;
  const me = game.seats.find(({ seat }) => seat === game.you)?.player.id;
  return events
    .filter((event) => event.type === "chat")
    .filter(({ text }) => text !== null)
    .filter(({ player }) => player === me || !(chatMuted.value || muted.value.includes(player)));
}

/** @param {LiveGame} live */
export function chat(live) {
  const [mutes, lines, entry] = [h("div.mutes"), h("div.lines"), chatForm(live)];

  function draw() {
    const { game } = live;
    const heard = heardLines(live).map((line) =>
      h("p", author(game, line), " ", h("bdi", line.text)),
    );
    const silence = game.you === null ? "Only the players can read the chat." : "No messages.";
    entry.hidden = game.you === null;
    render(mutes, game.you !== null && muteButtons(live));
    render(lines, heard.length ? heard : h("p.hint", silence));
  }

  live.changes.listen(draw);
  draw();
  const scroll = h("div.scroll", { role: "log", "aria-label": "Messages", tabindex: 0 }, lines);
  return h("div.chat", mutes, scroll, entry);
}

/**
 * Seats move up when someone leaves a waiting table, so a line goes by its author's id.
 * @param {Api.Game} game
 * @param {Api.Of<Api.Event, "chat">} line
 */
function author(game, line) {
  const sitter = game.seats.find(({ player }) => player.id === line.player);
  return h("bdi.name", sitter ? seatName(game, sitter.seat) : "Someone who left");
}

/** @param {LiveGame} live */
function muteButtons({ game, events, changes }) {
  const { muted, chatMuted } = preferences;
  /** @param {Child} whom @param {boolean} pressed @param {() => unknown} flip */
  function toggle(whom, pressed, flip) {
    function onclick() {
      flip();
      changes.tell();
    }
    return h("button.chip", { "aria-pressed": pressed, onclick }, h("span", "Mute ", whom));
  }
  const speakers = new Set(events.map((event) => event.type === "chat" && event.player));
  const others = game.seats.filter(
    ({ seat, player }) => seat !== game.you && speakers.has(player.id),
  );
  return [
    toggle("all", chatMuted.value, () => (chatMuted.value = !chatMuted.value)),
    others.map(({ seat, player: { id } }) => {
      const rest = muted.value.filter((other) => other !== id);
      const pressed = rest.length < muted.value.length;
      const flip = () => (muted.value = pressed ? rest : [...rest, id]);
      return toggle(h("bdi", seatName(game, seat)), pressed, flip);
    }),
  ];
}

/** @param {LiveGame} live What is typed outlives a reload, and a refusal. */
function chatForm({ game, where }) {
  const unsent = new Stored("sessionStorage", `chat:${game.id}`, "");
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
    const text = input.value;
    await call("post", "/v1/games/{game_id}/chat", { ...where, body: { text } });
    // Whatever has been typed meanwhile stays.
    if (input.value.startsWith(text)) unsent.value = input.value = input.value.slice(text.length);
  }
  return form(say, h("div.entry", input, h("button", "Send")));
}
