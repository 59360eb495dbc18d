// The moderators' page. It holds a full token while it is open, and ends that token on leaving.

/** @import { Client } from "../client/index.js" */
import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { Refusal } from "../client/index.js";
import { refresh } from "../router.js";
import { every } from "../timers.js";
import { action, checkbox, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { Accused } from "./accused.js";
import { keepFresh } from "./fresh.js";
import { logRow, playerRow, reportRow } from "./moderation-rows.js";
import { Moderator } from "./moderator.js";
import { paged } from "./paged.js";
import { card, rows } from "./parts.js";
import { presentPassword } from "./password.js";
import { message } from "./trouble.js";

const OPEN_MINUTES = 30;

/** @type {import("../router.js").Page} */
export async function moderationPage({ signal }) {
  if (!(session.me && (await call("get", "/v1/me")).moderator)) {
    const logIn = !session.me && h("a.button.primary", { href: "#/account" }, "Log in");
    return message("For moderators only", "Whoever runs this site chooses them.", logIn);
  }
  const page = h("div.page");

  /** @param {(name: string) => string} value */
  async function unlock(value) {
    const owner = await session.unlock(value("current_password"));
    const end = () => session.lock(owner);
    if (signal.aborted) return end();
    signal.addEventListener("abort", end);
    addEventListener("pagehide", refresh, { signal });
    owner.on("ended", refresh, { signal });
    every(OPEN_MINUTES * 60_000, refresh, signal);
    const lock = h("button", { onclick: action(refresh) }, "Lock");
    page.replaceChildren(
      h("div.page-head", h("h1", "Moderation"), lock),
      ...(await desk(owner, signal)),
    );
  }

  const hint = `It locks again when you leave this page, or after ${OPEN_MINUTES} minutes.`;
  const fields = h("div.entry", presentPassword(), h("button.primary", "Unlock"));
  page.append(h("h1", "Moderation"), card("Locked", h("p.hint", hint), form(unlock, fields)));
  return page;
}

/** @param {Client} owner @param {AbortSignal} signal */
async function desk(owner, signal) {
  /** @type {{search?: string, banned?: boolean} | undefined} */
  let wanted;
  let showsClosed = false;
  const accused = new Accused(owner);
  /** @type {Moderator} */
  const moderator = new Moderator(owner, (player) => {
    if (player) accused.forget(player);
    return Promise.all(lists.map(({ reload }) => reload()));
  });

  /** @param {"open" | "closed"} status @param {string} [cursor] */
  async function readReports(status, cursor) {
    const page = await owner.call("get", "/v1/admin/reports", { query: { status, cursor } });
    const items = page.items.map(async (each) => ({ ...each, accused: await accused.of(each) }));
    return { ...page, items: await Promise.all(items) };
  }

  const showClosed = action(() => {
    showsClosed = true;
    return closed.reload();
  });
  const lists = await Promise.all([
    paged(
      (cursor) => readReports("open", cursor),
      (items) => rows(items, "No report is open.", (report) => reportRow(report, moderator)),
    ),
    paged(
      async (cursor) =>
        showsClosed ? readReports("closed", cursor) : { items: [], next_cursor: null },
      (items) =>
        showsClosed
          ? rows(items, "No report is closed.", (report) => reportRow(report, moderator))
          : h("button", { onclick: showClosed }, "Show closed reports"),
    ),
    paged(
      async (cursor) => {
        if (!wanted) return { items: [], next_cursor: null };
        return owner.call("get", "/v1/admin/players", { query: { ...wanted, cursor } });
      },
      (items) => wanted && rows(items, "No one matches.", (player) => playerRow(player, moderator)),
    ),
    paged(
      (cursor) => owner.call("get", "/v1/admin/log", { query: { cursor } }),
      (items) => rows(items, "Nothing has been done yet.", logRow),
    ),
  ]);
  const [open, closed, players, log] = lists;
  keepFresh([open, closed, log], signal);
  const search = form(
    (value) => {
      wanted = { search: value("search").trim(), banned: Boolean(value("banned")) };
      return players.reload();
    },
    entry("Name, username or id", { name: "search" }, "Find"),
    checkbox("Banned players only", h("input", { name: "banned" })),
  );
  const game = form(
    (value) => moderator.lookAt(linkedGame(value("game"))),
    entry("Link or id", { name: "game", required: true }, "Read chat"),
  );
  return [
    card("Open reports", open.element),
    card("Closed reports", closed.element),
    card("Players", search, players.element),
    card("A game", game),
    card("Log", log.element),
  ];
}

/** @param {string} label @param {Attributes} attributes @param {string} verb */
function entry(label, attributes, verb) {
  const input = h("input", { ...attributes, autocomplete: "off" });
  return h("div.entry", field(label, input), h("button", verb));
}

/** @param {string} typed */
function linkedGame(typed) {
  const id = /(?:^|games\/)([0-9a-f]{24})\b/.exec(typed.trim().toLowerCase())?.[1];
  const detail = "that is not a link to a game, which has #/games/ in it";
  if (!id) throw new Refusal({ code: "invalid_request", field: "game", detail });
  return id;
}
