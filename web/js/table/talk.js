// The log and the chat, which share a card.

import { h, render } from "../ui/dom.js";
import { chat, heardLines } from "./chat.js";
import { gameLog } from "./log.js";

/** @param {import("./live.js").LiveGame} live */
export function talk(live) {
  const tabs = h("div.tabs");
  const panels = { Log: gameLog(live), Chat: chat(live) };
  /** @type {string | undefined} */
  let chosen;
  let readUpTo = live.openedAt;
  panels.Chat.addEventListener("input", () => (chosen = "Chat"));

  function draw() {
    const open = chosen ?? (live.game.state ? "Log" : "Chat");
    if (open === "Chat") readUpTo = live.game.seq;
    const unread = heardLines(live).filter(({ seq }) => seq > readUpTo).length;
    const tally = h("span.tally", { role: "img", "aria-label": `${unread} unread` }, unread);
    const buttons = Object.entries(panels).map(([name, panel]) => {
      panel.hidden = name !== open;
      const hidden = name === "Log" && !live.game.state;
      const attributes = { hidden, "aria-pressed": name === open, onclick: () => choose(name) };
      return h("button", attributes, name, name === "Chat" && unread > 0 && tally);
    });
    render(tabs, buttons);
  }

  /** @param {string} name */
  function choose(name) {
    chosen = name;
    draw();
  }

  live.changes.listen(draw);
  draw();
  return h("section.card.talk", { "aria-label": "Log and chat" }, tabs, Object.values(panels));
}
