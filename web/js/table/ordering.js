// Giving standing orders, and being told what they did.

import { isOwnDoing } from "../decisions/clock.js";
import { Refusal } from "../client/index.js";
import { badge, paint } from "../ui/chains.js";
import { action, disabled, field, select, step } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h, render } from "../ui/dom.js";
import { count, money } from "../ui/words.js";
import { moveWords, story } from "./narration.js";

/** @typedef {import("./orders.js").Orders} Orders */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {Api.Orders["dispose"][number]["do"]} Disposal */

/** @type {Record<Disposal, [brief: string, inFull: string]>} */
const DISPOSALS = {
  sell: ["sell", "Sell them all"],
  trade: ["trade, sell", "Trade all I can, and sell the rest"],
  trade_and_keep: ["trade, keep", "Trade all I can, and keep the rest"],
  keep: ["keep", "Keep them all"],
};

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
    if (!order && !(scene.held(chain.id) && chain.size && !chain.safe)) return [];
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
  const { defunct, to_dispose } = merger;
  const isOrdered = orders.standing.dispose.some(({ chain }) => chain === defunct);
  return [
    defunct &&
      to_dispose.includes(scene.game.you ?? -1) &&
      !isOrdered &&
      h(
        "div.orders",
        h("small", "You need not wait for your turn to settle."),
        chip("Decide now…", () => orderDisposal(scene, orders, defunct)),
      ),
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

/** @param {Api.Game} game */
const isOwnMerger = ({ state, you }) => Boolean(state?.merger) && state?.turn === you;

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

/** @param {Scene} scene @param {Orders} orders @param {string} chain */
function orderDisposal(scene, orders, chain) {
  const present = orders.standing.dispose.find((order) => order.chain === chain);
  /** @type {[string, string][]} */
  const others = scene.chains.filter(({ id }) => id !== chain).map(({ id, name }) => [id, name]);
  const survivor = select({}, [["", "Any chain"], ...others], present?.survivor ?? "");

  /** @param {(answer?: string) => void} close @param {string} label @param {Disposal} [what] */
  function choice(close, label, what) {
    async function choose() {
      const order = what ? [{ chain, do: what, survivor: survivor.value || null }] : [];
      await orders.change(({ dispose, buy }) => ({
        dispose: [...dispose.filter((each) => each.chain !== chain), ...order],
        buy,
      }));
      close();
    }
    return h("button", { "aria-pressed": what === present?.do, onclick: action(choose) }, label);
  }

  const disposals = /** @type {Disposal[]} */ (Object.keys(DISPOSALS));
  return dialog(
    `If ${scene.chain(chain).name} is taken over`,
    (close) => [
      h("p.hint", "Your shares are then settled for you at once. No one else can see your order."),
      field("Taken over by", survivor, "If another chain survives, you are asked as usual."),
      h(
        "div.order-choices",
        disposals.map((what) => choice(close, DISPOSALS[what][1], what)),
        choice(close, "Ask me"),
      ),
    ],
    orders.live.stage,
  );
}

/** @param {Scene} scene @param {Orders} orders */
async function orderPurchase(scene, orders) {
  const [{ merger }, most] = [scene.state, scene.rules.shares_per_turn];
  const cash = scene.mine?.cash ?? 0;
  const staying = scene.chains.filter(
    ({ id, size }) => size > 0 && (id === merger?.survivor || !merger?.chains.includes(id)),
  );
  /** @type {string[]} */
  let shares = [];
  const [element, open] = [h("div.stack"), new AbortController()];
  // After the merger, an order would be for the next turn.
  orders.live.changes.listen(() => isOwnMerger(orders.live.game) || open.abort(), open.signal);

  /** @param {import("./scene.js").Chain} chain */
  function offer(chain) {
    const add = { onclick: step(() => draw([...shares, chain.id])) };
    const use =
      shares.length < most ? add : disabled(`You can buy at most ${count(most, "share")}.`);
    const price = money(chain.price ?? 0) + (chain.id === merger?.survivor ? " or more" : "");
    return h(
      "button.chain-choice",
      { vars: paint(chain), ...use },
      h("b", badge(chain), chain.name),
      h("small", `${price} · ${chain.available} left`),
    );
  }

  async function send() {
    await orders.change(({ dispose }, game) => {
      if (isOwnMerger(game)) return { dispose, buy: { shares } };
      throw new Refusal({ code: "too_late", detail: "the merger is over, so nothing was ordered" });
    });
    open.abort();
  }

  /** @param {string[]} chosen */
  function draw(chosen) {
    shares = chosen;
    const cost = shares.reduce((sum, id) => sum + (scene.chain(id).price ?? 0), 0);
    const purchase = moveWords({ type: "buy", shares, end_game: false }, scene);
    render(
      element,
      h("div.chain-choices", staying.map(offer)),
      h(
        "p",
        { role: "status" },
        `That costs about ${money(cost)}, and you have ${money(cash)} now.`,
      ),
      h("p.hint", "If not all of it can be bought, or you could end the game, you are asked."),
      h(
        "div.actions",
        h("button", { hidden: !shares.length, onclick: step(() => draw([])) }, "Start again"),
        h("button.primary", { onclick: action(send) }, h("span", "Order: ", purchase)),
      ),
    );
  }

  draw([]);
  await dialog("Buy after the merger", () => element, open.signal);
  open.abort();
}
