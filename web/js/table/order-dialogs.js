// The dialogs in which a player gives a standing order.

import { Refusal } from "../client/index.js";
import { badge, paint } from "../ui/chains.js";
import { action, disabled, field, select, step } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h, render } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { inWords } from "../ui/refusals.js";
import { count, money } from "../ui/words.js";
import { moveWords } from "./narration.js";
import { isOwnMerger, isYetToSettle } from "./orders.js";

/** @typedef {import("./orders.js").Orders} Orders */
/** @typedef {import("./scene.js").Scene} Scene */
/** @typedef {import("./scene.js").Chain} Chain */
/** @typedef {Api.Orders["dispose"][number]["do"]} Disposal */
/** @typedef {(edit: (orders: Api.Orders) => Api.Orders) => (event: MouseEvent) => unknown} Give */

/** @type {Record<Disposal, [brief: string, inFull: string]>} */
export const DISPOSALS = {
  sell: ["sell", "Sell them all"],
  trade: ["trade, sell", "Trade all I can, and sell the rest"],
  trade_and_keep: ["trade, keep", "Trade all I can, and keep the rest"],
  keep: ["keep", "Keep them all"],
};

/** A choice opens under the finger that asked for it, so a second tap this soon is a slip. */
const SLIP_MS = 700;
const TOO_LATE = "The game has moved on, so nothing was ordered.";

/** @param {Scene} scene @param {Orders} orders @param {string} chain */
export function orderDisposal(scene, orders, chain) {
  const { name, price } = scene.chain(chain);
  const present = orders.standing.dispose.find((order) => order.chain === chain);
  const { merger } = scene.state;
  const known = merger?.chains.includes(chain) && merger.survivor !== chain && merger.survivor;
  /** @type {[string, string][]} */
  const others = scene.chains.filter(({ id }) => id !== chain).map(({ id, name }) => [id, name]);
  const survivor = select({}, [["", "Any chain"], ...others], known || (present?.survivor ?? ""));

  /** @param {Give} give @param {string} label @param {Disposal} [what] */
  function choice(give, label, what) {
    const onclick = give(({ dispose, buy }) => {
      const order = what ? [{ chain, do: what, survivor: survivor.value || null }] : [];
      return { dispose: [...dispose.filter((each) => each.chain !== chain), ...order], buy };
    });
    return h("button", { "aria-pressed": what === present?.do, onclick }, label);
  }

  // An order that another program gave may be for a chain that is not on the board.
  const wasToCome = isYetToSettle(scene.game, chain);
  const disposals = /** @type {Disposal[]} */ (Object.keys(DISPOSALS));
  return orderDialog(
    known ? `${scene.chain(known).name} takes over ${name}` : `If ${name} is taken over`,
    orders,
    (game) => !wasToCome || isYetToSettle(game, chain),
    (give) => [
      h(
        "p.hint",
        !!price && `You hold ${count(scene.held(chain), "share")}, now at ${money(price)}. `,
        "An order settles your shares as soon as they are due. No one else can see it.",
      ),
      !known && field("Taken over by", survivor, "If another chain survives, you are asked."),
      h(
        "div.order-choices",
        disposals.map((what) => choice(give, DISPOSALS[what][1], what)),
        choice(give, "Ask me"),
      ),
    ],
  );
}

/** @param {Scene} scene @param {Orders} orders */
export function orderPurchase(scene, orders) {
  const [cash, most] = [scene.mine?.cash ?? 0, scene.rules.shares_per_turn];
  const chains = afterTheMerger(scene);
  const element = h("div.stack");

  /** @param {Give} give @param {Chain[]} basket */
  function draw(give, basket) {
    const shares = basket.map(({ id }) => id);
    const cost = basket.reduce((sum, { price }) => sum + (price ?? 0), 0);
    const full = basket.length === most && disabled(`You can buy at most ${count(most, "share")}.`);
    const offers = chains.map((chain) =>
      h(
        "button.chain-choice",
        {
          vars: paint(chain),
          ...(full || { onclick: step(() => draw(give, [...basket, chain])) }),
        },
        h("b", badge(chain), chain.name),
        h("small", `${money(chain.price ?? 0)} · ${chain.available} left`),
      ),
    );
    const purchase = moveWords({ type: "buy", shares, end_game: false }, scene);
    const onclick = give(({ dispose }) => ({ dispose, buy: { shares } }));
    render(
      element,
      h("div.chain-choices", offers),
      h(
        "p",
        { role: "status", class: [cost > cash && "warning"] },
        `That costs at least ${money(cost)}, and you have ${money(cash)} now.`,
      ),
      h("p.hint", "If not all of it can be bought, or you could end the game, you are asked."),
      h(
        "div.actions",
        h("button", { onclick: step(() => draw(give, [])) }, "Start again"),
        h("button.primary", { onclick }, h("span", "Order: ", purchase)),
      ),
    );
    return element;
  }

  return orderDialog("Buy after the merger", orders, isOwnMerger, (give) => draw(give, []));
}

/**
 * The chains that will be on the board. Loose tiles may yet make the survivor dearer than this.
 * @param {Scene} scene
 * @returns {Chain[]}
 */
function afterTheMerger({ chains, state: { merger }, rules }) {
  const merging = chains.filter(({ id }) => merger?.chains.includes(id));
  const size = merging.reduce((sum, chain) => sum + chain.size, 1);
  return chains.flatMap((chain) => {
    if (chain.id !== merger?.survivor) return chain.size && !merging.includes(chain) ? chain : [];
    const row = rules.prices.findLast((row) => row.tier === chain.tier && row.min_size <= size);
    return { ...chain, price: row?.price ?? chain.price };
  });
}

/**
 * An order that came too late would act on some later decision, so it is never given.
 * @param {string} title
 * @param {Orders} orders
 * @param {(game: Api.Game) => boolean} isInTime
 * @param {(give: Give) => Child} content `give` makes the click handler that changes the orders.
 */
async function orderDialog(title, orders, isInTime, content) {
  const [open, openedAt] = [new AbortController(), performance.now()];
  const fault = h("p.fault", { role: "alert" });
  let isGiving = false;

  /** @type {Give} */
  const give = (edit) =>
    action(async (event) => {
      const isTap = event instanceof PointerEvent && event.pointerType === "touch";
      if (isGiving || (isTap && event.timeStamp - openedAt < SLIP_MS)) return;
      isGiving = true;
      try {
        await orders.change((standing, game) => {
          if (isInTime(game)) return edit(standing);
          throw new Refusal({ code: "too_late", detail: TOO_LATE });
        });
        open.abort();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        fault.textContent = inWords(error);
      } finally {
        isGiving = false;
      }
    });

  orders.live.changes.listen(() => {
    if (isGiving || (orders.canBeGiven && isInTime(orders.live.game))) return;
    open.abort();
    notify(TOO_LATE);
  }, open.signal);
  await dialog(title, () => [content(give), fault], open.signal);
  open.abort();
}
