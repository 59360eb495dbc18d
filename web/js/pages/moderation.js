// The moderators' page. It holds a full token while it is open, and ends that token on leaving.

/** @import { Client } from "../client/index.js" */
import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { Refusal } from "../client/index.js";
import { refresh } from "../router.js";
import { every } from "../timers.js";
import { action, checkbox, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { titled } from "../ui/words.js";
import { chatLines, Moderator } from "./moderator.js";
import { paged } from "./paged.js";
import { card, rows, when } from "./parts.js";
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
    page.replaceChildren(h("div.page-head", h("h1", "Moderation"), lock), ...(await desk(owner)));
  }

  const hint = `It locks again when you leave this page, or after ${OPEN_MINUTES} minutes.`;
  const fields = h("div.entry", presentPassword(), h("button.primary", "Unlock"));
  page.append(h("h1", "Moderation"), card("Locked", h("p.hint", hint), form(unlock, fields)));
  return page;
}

/** @param {Client} owner */
async function desk(owner) {
  /** @type {{search?: string, banned?: boolean} | undefined} */
  let wanted;
  /** @type {Moderator} */
  const moderator = new Moderator(owner, () => Promise.all(lists.map(({ reload }) => reload())));
  const lists = await Promise.all([
    paged(
      (cursor) => owner.call("get", "/v1/admin/reports", { query: { status: "open", cursor } }),
      (items) => rows(items, "No report is open.", (report) => reportRow(report, moderator)),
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
  const [reports, players, log] = lists;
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
    card("Open reports", reports.element),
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

/** @param {string} label @param {() => unknown} work */
const button = (label, work) => h("button.chip", { onclick: action(work) }, label);

/**
 * @param {Api.Schemas["ReportDetails"]} report
 * @param {Moderator} moderator
 * @returns {[Child, Child]}
 */
function reportRow(report, moderator) {
  const { game } = report;
  const player = { id: report.player, name: report.name };
  return [
    [
      h("b", h("bdi", report.name)),
      h("bdi", report.reason),
      report.lines.length > 0 && chatLines(report.lines),
      h("small", "Reported by ", h("bdi", report.reporter_name), " · ", when(report.created_at)),
    ],
    [
      game && button("Read chat", () => moderator.lookAt(game)),
      button("Rename", () => moderator.rename(player)),
      button("Ban", () => moderator.ban(player)),
      button("Close report", () => moderator.close(report)),
    ],
  ];
}

/**
 * @param {Api.Schemas["PlayerDetails"]} player
 * @param {Moderator} moderator
 * @returns {[Child, Child]}
 */
function playerRow(player, moderator) {
  // A deleted player is listed only while a ban on their username or identity outlives them.
  const [banned, deleted] = [player.standing !== "active", player.standing === "deleted"];
  const nameless = deleted ? "Their username or identity stays barred" : "No username";
  const account = player.username ? h("bdi", player.username) : nameless;
  return [
    [
      h("b", h("bdi", player.name)),
      h("small", account, ` · ${player.id} · joined `, when(player.created_at)),
    ],
    [
      banned && h("span.tag", deleted ? "Banned and deleted" : "Banned"),
      player.moderator
        ? h("span.tag", "Moderator")
        : [
            !deleted && button("Rename", () => moderator.rename(player)),
            banned
              ? button("Unban", () => moderator.unban(player))
              : button("Ban", () => moderator.ban(player)),
          ],
    ],
  ];
}

/**
 * @param {Api.Schemas["LogEntry"]} entry
 * @returns {[Child]}
 */
function logRow({ act, target, target_name, role, actor, actor_name, at }) {
  const who = [titled(role), " ", h("bdi", actor_name ?? actor)];
  return [
    [
      h("span", h("b", titled(act)), " ", h("bdi", target_name ?? target)),
      h("small", who, " · ", when(at)),
    ],
  ];
}
