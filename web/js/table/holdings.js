// Each seat's cash and shares, as far as the server shows them.

import { bankFace } from "../decisions/clock.js";
import { badge, paint } from "../ui/chains.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { money } from "../ui/words.js";
import { departure, presenceDot, sitterName } from "./sitters.js";
import { teamName } from "./teams.js";

/**
 * @param {import("./scene.js").Scene} scene
 * @param {Map<number, boolean>} online By seat.
 * @param {Child} [orders] The viewer's own.
 */
export function holdings(scene, online, orders) {
  const headings = [
    "Player",
    ...scene.chains.map((chain) => badge(chain, { named: true })),
    "Cash",
  ];
  return h(
    "section.card.holdings",
    { "aria-label": "Holdings", vars: { chains: scene.chains.length } },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          headings.map((heading) => h("th", { scope: "col" }, heading)),
        ),
      ),
      h(
        "tbody",
        scene.state.turn_order.map((seat) => row(scene, seat, online)),
      ),
    ),
    orders,
  );
}

/**
 * @param {import("./scene.js").Scene} scene
 * @param {number} seat
 * @param {Map<number, boolean>} online
 */
function row(scene, seat, online) {
  const { game, state, chains } = scene;
  const { cash = null, shares, hand } = state.players[seat] ?? {};
  const sitter = game.seats[seat];
  if (!sitter) return null;
  const bank = game.banks && !sitter.house_bot && h("span.bank", bankFace(game, seat));
  const note = departure(sitter) || bank;
  const acting = seat === state.to_act && game.status === "playing";
  const cells = chains.map((chain) => {
    const held = shares?.[chain.id];
    return h("td", !!held && h("span.holding", { vars: paint(chain), "data-key": held }, held));
  });
  return h(
    "tr",
    { class: [acting && "acting"] },
    h(
      "th",
      { scope: "row" },
      h(
        "div.sitter",
        acting && icon("play", "to move"),
        sitterName(game, sitter),
        presenceDot(sitter, online),
        sitter.player.kind === "bot" && icon("bot", "bot"),
        seat === game.you && h("small", "you"),
        sitter.team !== null && h("small", h("b", teamName(sitter.team))),
      ),
      note && h("small.note", note),
      hand && h("small.tiles", hand.join(" ")),
    ),
    cash === null
      ? h("td.face-down", { colspan: chains.length + 1 }, "Face down")
      : [cells, h("td", h("b.cash", { "data-key": cash }, money(cash)))],
  );
}
