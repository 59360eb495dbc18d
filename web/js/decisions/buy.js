// Buying shares, and ending the game. The basket is always one of the legal moves.

import { badge, paint } from "../ui/chains.js";
import { action, disabled, step } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { count, money } from "../ui/words.js";

/**
 * @param {import("../table/scene.js").Scene} scene
 * @param {import("./decision.js").Decision} decision
 */
export function buy(scene, decision) {
  const moves = decision.moves("buy");
  /** @param {string[]} shares */
  const legal = (shares, ending = false) =>
    moves.find((move) => move.end_game === ending && sameShares(move.shares, shares));
  const chosen = decision.drafted(moves) ?? legal([]);
  if (!chosen) return null;
  const basket = chosen.shares;
  const ending = legal(basket, true);
  const cost = basket.length ? decision.preview(chosen)?.cash : 0;

  /** @param {import("../table/scene.js").Chain} chain */
  function offer(chain) {
    const more = legal([...basket, chain.id]);
    const left = chain.available - basket.filter((id) => id === chain.id).length;
    const [gist, reason] = obstacle(chain, left);
    const use = more ? { onclick: step(() => decision.draft(more)) } : disabled(reason);
    return h(
      "button.chain-choice",
      { vars: paint(chain), "data-chain": chain.id, ...use },
      h("b", badge(chain), chain.name),
      h("small", `${money(chain.price ?? 0)} · ${left} left`),
      h("small", more ? `You hold ${scene.held(chain.id)}` : gist),
    );
  }

  /**
   * Why one more share cannot be had, in brief and in full.
   * @param {import("../table/scene.js").Chain} chain
   * @param {number} left
   * @returns {[string, string]}
   */
  function obstacle({ name }, left) {
    const most = scene.rules.shares_per_turn;
    if (!left) return ["Sold out", `The bank has no more shares of ${name}.`];
    if (basket.length < most) return ["Too costly", `You cannot afford another share of ${name}.`];
    return [`${most} at most`, `You can buy at most ${count(most, "share")} in a turn.`];
  }

  /** @param {number} index @param {string} id The focus goes with the share, back to its chain. */
  function putBack(index, id) {
    const fewer = legal(basket.toSpliced(index, 1));
    if (!fewer) return;
    const home = document.querySelector(`.chain-choice[data-chain="${CSS.escape(id)}"]`);
    if (index === fewer.shares.length && home instanceof HTMLElement) home.focus();
    decision.draft(fewer);
  }

  /** @param {unknown} _ @param {number} index */
  function slot(_, index) {
    const id = basket[index];
    if (!id) return h("span.share");
    const chain = scene.chain(id);
    return h(
      "button.share",
      {
        vars: paint(chain),
        "aria-label": `Put back ${chain.name}`,
        onclick: step(() => putBack(index, id)),
      },
      chain.letter,
      icon("close"),
    );
  }

  async function end() {
    const first = basket.length
      ? `You buy ${count(basket.length, "share")}, and then every`
      : "Every";
    const winner =
      scene.game.options.teams === "none" ? "Most cash" : "The team with the most cash";
    const scoring = `${first} chain pays its bonuses and buys back its shares. ${winner} wins.`;
    if (ending && (await confirmed("End the game?", scoring, "End the game", decision.signal))) {
      await decision.send(ending);
    }
  }

  const left = cost === undefined ? "…" : money((scene.mine?.cash ?? 0) + cost);
  const price = cost ? ` for ${money(-cost)}` : "";
  const purchase = basket.length ? `${count(basket.length, "share")}${price}` : "nothing";
  const verb = decision.turn.tried.length ? "Confirm, and buy" : "Buy";
  return [
    h("div.chain-choices", scene.chains.filter(({ size }) => size > 0).map(offer)),
    h(
      "div.basket",
      Array.from({ length: scene.rules.shares_per_turn }, slot),
      h("p", { role: "status" }, h("small", "Cash left"), " ", h("b", left)),
    ),
    h(
      "div.commit",
      h(
        "button",
        { class: [basket.length > 0 && "primary"], onclick: action(() => decision.send(chosen)) },
        `${verb} ${purchase}`,
      ),
      ending && h("button.danger", { onclick: action(end) }, "End the game…"),
    ),
  ];
}

/** @param {string[]} a @param {string[]} b */
const sameShares = (a, b) => a.toSorted().join() === b.toSorted().join();
