import { h } from "../ui/dom.js";
import { narrate } from "./narration.js";
import { Scene } from "./scene.js";

/**
 * The game so far. It runs to hundreds of lines, so new ones are added, and old ones left alone.
 * @param {import("./live.js").LiveGame} live
 */
export function gameLog(live) {
  const lines = h("div.lines");
  let [told, names] = [0, ""];

  function extend() {
    const scene = Scene.of(live.game);
    if (!scene) return;
    const namesNow = JSON.stringify(live.game.seats.map(({ player }) => player.name));
    if (namesNow !== names) {
      [told, names] = [0, namesNow];
      lines.replaceChildren();
    }
    for (const event of live.events.slice(told)) {
      const words = narrate(event, scene);
      if (words) lines.append(h("p", words));
      if (event.type === "turn_started")
        lines.append(h("p.turn", scene.name(event.seat), "’s turn"));
    }
    told = live.events.length;
  }

  live.changes.listen(extend);
  return h("div.scroll", { role: "log", "aria-label": "Moves", tabindex: 0 }, lines);
}
