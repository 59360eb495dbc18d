// Selling, trading and keeping a defunct chain's shares. Each button steps to another legal move.

import { action, disabled, step } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { listed, money } from "../ui/words.js";

/** @typedef {Api.Of<Api.Move, "dispose">} Disposal */

/**
 * @param {import("../table/scene.js").Scene} scene
 * @param {import("./decision.js").Decision} decision
 */
export function dispose(scene, decision) {
  const moves = decision.moves("dispose");
  const chosen = decision.drafted(moves) ?? moves.find(({ sell, trade }) => !sell && !trade);
  const { defunct, survivor } = scene.state.merger ?? {};
  if (!chosen || !defunct || !survivor) return null;
  const preview = decision.preview(chosen);
  const kept = scene.held(defunct) - chosen.sell - chosen.trade;
  const tradeLimit =
    kept < 2
      ? `A trade takes two shares, and you have ${kept} left.`
      : `The bank has no more shares of ${scene.chain(survivor).name}.`;

  /**
   * @param {Child} face
   * @param {string} label
   * @param {Disposal | undefined} move
   * @param {string} reason Why there is no such move.
   */
  function stepTo(face, label, move, reason) {
    const use = move ? { onclick: step(() => decision.draft(move)) } : disabled(reason);
    return h("button", { "aria-label": label, ...use }, face);
  }

  /**
   * @param {string} verb
   * @param {"sell" | "trade"} part
   * @param {"sell" | "trade"} other
   * @param {Child} proceeds
   */
  const row = (verb, part, other, proceeds) => {
    const line = moves.filter((m) => m[other] === chosen[other]).sort((a, b) => a[part] - b[part]);
    const at = line.indexOf(chosen);
    const limit = part === "sell" ? "You have no share left to sell." : tradeLimit;
    return h(
      "div",
      { role: "group", "aria-label": verb },
      h("b", verb),
      stepTo(icon("minus"), `${verb} fewer`, line[at - 1], `You ${part} none as it is.`),
      h("output", chosen[part]),
      stepTo(icon("plus"), `${verb} more`, line[at + 1], limit),
      stepTo("Max", `${verb} max`, line.slice(at + 1).at(-1), limit),
      h("span.proceeds", preview ? proceeds : "…"),
    );
  };

  const parts = Object.entries({ sell: chosen.sell, trade: chosen.trade, keep: kept });
  const summary = listed(parts.filter(([, shares]) => shares).map((part) => part.join(" ")));
  return [
    h(
      "div.disposal",
      row("Sell", "sell", "trade", `+${money(preview?.cash ?? 0)}`),
      row("Trade", "trade", "sell", [`+${preview?.shares[survivor] ?? 0} `, scene.label(survivor)]),
      h("div.kept", h("b", "Keep"), h("output", kept), h("span.proceeds", scene.label(defunct))),
    ),
    h(
      "div.commit",
      h("button.primary", { onclick: action(() => decision.send(chosen)) }, "Confirm: ", summary),
    ),
  ];
}
