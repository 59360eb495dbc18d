// Where a game's page offers standing orders, shows them, and tells what they did.

import { isOwnDoing } from "../decisions/clock.js";
import { badge } from "../ui/chains.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { moveWords, story } from "./narration.js";
import { DISPOSALS, orderDisposal, orderPurchase } from "./order-dialogs.js";
import { isOwnMerger, isYetToSettle } from "./orders.js";

/** @typedef {import("./orders.js").Orders} Orders */
/** @typedef {import("./scene.js").Scene} Scene */

/** @type {Record<Exclude<Api.OrderOutcome["fate"], "used">, string>} */
const CAUSES = {
  other_survivor: "another chain survived",
  illegal: "not all of it could be bought",
  can_end_game: "you can now end the game",
  buy_skipped: "you could not buy a share",
  overtaken: "you moved first",
};

/**
 * For the holdings: a button for each chain that the viewer could have to dispose of.
 * @param {Scene} scene
 * @param {Orders} orders
 */
export function orderButtons(scene, orders) {
  if (!orders.canBeGiven) return null;
  const { dispose, buy } = orders.standing;
  const buttons = scene.chains.flatMap((chain) => {
    const order = dispose.find((each) => each.chain === chain.id);
    const isAtRisk = scene.held(chain.id) && !chain.safe && isYetToSettle(scene.game, chain.id);
    if (!order && !isAtRisk) return [];
    const words = order ? DISPOSALS[order.do][0] + (order.survivor ? ", if…" : "") : "ask me";
    const attributes = {
      class: [order && "ordered"],
      onclick: action(() => orderDisposal(scene, orders, chain.id)),
    };
    return h("button.chip", attributes, badge(chain, { named: true }), words);
  });
  return [
    buttons.length > 0 &&
      h(
        "div.orders",
        { role: "group", "aria-label": "Standing orders" },
        h("small", "If taken over"),
        buttons,
      ),
    buy && !isOwnMerger(scene.game) && purchaseLine(scene, orders),
  ];
}

/**
 * For the prompt, while others settle a merger: what the viewer can decide already.
 * @param {Scene} scene
 * @param {Orders} orders
 */
export function orderOffers(scene, orders) {
  const { merger } = scene.state;
  if (!merger?.survivor || !orders.canBeGiven) return null;
  const { defunct } = merger;
  const isToCome = defunct && isYetToSettle(scene.game, defunct);
  return [
    isToCome && disposalLine(scene, orders, defunct),
    isOwnMerger(scene.game) && purchaseLine(scene, orders),
  ];
}

/**
 * What orders have done since the viewer last moved by hand.
 * @param {Scene} scene
 * @param {Orders} orders
 */
export function orderNews(scene, { outcomes, live }) {
  if (!outcomes.length) return null;
  const mine = live.events.filter((e) => "seat" in e && e.seat === scene.game.you && isOwnDoing(e));
  const ordered = outcomes.filter(({ move }) => move).map(({ move_number }) => move_number);
  const byHand = mine.findLast(({ move_number }) => !ordered.includes(move_number));
  return outcomes
    .filter(({ move_number }) => move_number > (byHand?.move_number ?? -1))
    .map(({ move_number, fate, chain }) => {
      const about = chain ? ["for ", scene.label(chain)] : "to buy";
      if (fate !== "used") return news("Your order ", about, ` was dropped: ${CAUSES[fate]}.`);
      const made = mine.filter((event) => event.move_number === move_number);
      return made.length > 0 && news(h("b", "By your order: "), story(made, scene));
    });
}

/** @param {Child[]} words */
const news = (...words) => h("p.news", { role: "status" }, words);

/** @param {string} label @param {() => unknown} work */
const chip = (label, work) => h("button.chip", { onclick: action(work) }, label);

/** @param {Scene} scene @param {Orders} orders */
function purchaseLine(scene, orders) {
  const { buy } = orders.standing;
  if (!buy) {
    const offer = chip("Order my purchase…", () => orderPurchase(scene, orders));
    return h("div.orders", h("small", "You buy once this is settled."), offer);
  }
  const words = moveWords({ type: "buy", shares: buy.shares, end_game: false }, scene);
  const withdraw = () => orders.change((now) => ({ ...now, buy: null }));
  return h("div.orders", h("small", "Your order: ", words, "."), chip("Withdraw order", withdraw));
}

/** @param {Scene} scene @param {Orders} orders @param {string} defunct */
function disposalLine(scene, orders, defunct) {
  const fits = [null, scene.state.merger?.survivor];
  const order = orders.standing.dispose.find(
    ({ chain, survivor }) => chain === defunct && fits.includes(survivor ?? null),
  );
  const words = order ? `Your order: ${DISPOSALS[order.do][0]}.` : "You need not wait to settle.";
  const offer = chip(order ? "Change…" : "Decide now…", () =>
    orderDisposal(scene, orders, defunct),
  );
  return h("div.orders", h("small", words), offer);
}
