// The log and the chat, which share a card.

import { session } from "../api/session.js";
import { h, render } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { count } from "../ui/words.js";
import { chat, heardLines } from "./chat.js";
import { gameLog } from "./log.js";

/** The newest lines are at the bottom, so most of the card must show for them to be read. */
const ENOUGH_IN_SIGHT = 0.7;

/**
 * @param {import("./live.js").LiveGame} live
 * @param {import("./surroundings.js").Surroundings} around
 * @param {AbortSignal} signal
 * @returns The card, and a call to read it for where the card is out of sight.
 */
export function talk(live, around, signal) {
  const [tabs, call] = [h("div.tabs"), h("div.unread")];
  const panels = { Log: gameLog(live), Chat: chat(live, around, signal) };
  const card = h(
    "section.card.talk",
    { "aria-label": "Log and chat" },
    tabs,
    Object.values(panels),
  );
  /** @type {string | undefined} */
  let chosen;
  let inSight = false;
  /** @type {WeakSet<Api.Event>} */
  const read = new WeakSet();
  panels.Chat.addEventListener("input", () => (chosen = "Chat"));

  function draw() {
    const open = chosen ?? (live.game.state ? "Log" : "Chat");
    const fresh = heardLines(live, around).filter(
      ({ line, table }) => line.seq > table.openedAt && line.player !== session.me?.id,
    );
    if (open === "Chat" && inSight) for (const { line } of fresh) read.add(line);
    const unread = fresh.filter(({ line }) => !read.has(line)).length;
    const tally = h("span.tally", { role: "img", "aria-label": `${unread} unread` }, unread);
    const buttons = Object.entries(panels).map(([name, panel]) => {
      panel.hidden = name !== open;
      const hidden = name === "Log" && !live.game.state;
      const attributes = { hidden, "aria-pressed": name === open, onclick: () => choose(name) };
      return h("button", attributes, name, name === "Chat" && unread > 0 && tally);
    });
    render(tabs, buttons);
    const reading = { "aria-label": `Read ${count(unread, "new message")}`, onclick: showChat };
    render(call, unread > 0 && h("button.chip.primary", reading, icon("chat"), unread));
  }

  /** @param {string} name */
  function choose(name) {
    chosen = name;
    draw();
  }

  function showChat() {
    choose("Chat");
    card.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement} */ (panels.Chat.querySelector(".scroll")).focus();
  }

  const sight = new IntersectionObserver(
    (entries) => {
      inSight = (entries.at(-1)?.intersectionRatio ?? 0) >= ENOUGH_IN_SIGHT;
      draw();
    },
    { threshold: ENOUGH_IN_SIGHT },
  );
  sight.observe(card);
  signal.addEventListener("abort", () => sight.disconnect());
  live.changes.listen(draw);
  draw();
  return { card, call };
}
