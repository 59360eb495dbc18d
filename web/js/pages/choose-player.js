// Finding someone to invite. Names are not unique, so there is no search by name.

import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { Refusal } from "../client/index.js";
import { action, field, form } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { findInvitee, whyNotInvite } from "./invitees.js";

const MOST_SHOWN = 12;
const GAMES_LOOKED_AT = 30;

/** @typedef {import("./invitees.js").Invitee} Invitee */

/**
 * Ask whom to invite: a recent opponent, a bot that is online, or whoever a link leads to.
 * @param {{id: string}[]} taken Those who have a seat already.
 * @param {import("./invitees.js").Table} [table] Left out while its settings can still be changed.
 * @returns {Promise<Invitee | undefined>}
 */
export async function choosePlayer(taken, table) {
  const isFree = (/** @type {Invitee} */ { id }) =>
    id !== session.me?.id && !taken.some((other) => other.id === id);
  const obstacle = (/** @type {Invitee} */ player) =>
    isFree(player) ? table && whyNotInvite(player, table) : "is at this table already.";
  /** @type {Invitee | undefined} */
  let chosen;
  await dialog("Invite someone", (close) => {
    const choose = (/** @type {Invitee} */ player) => {
      chosen = player;
      close();
    };
    /** @param {string} heading @param {Promise<Invitee[]>} finding */
    function group(heading, finding) {
      const element = h("section.stack", { "aria-label": heading, hidden: true });
      const button = (/** @type {Invitee} */ player) =>
        h("button", { onclick: action(() => choose(player)) }, h("bdi", player.name));
      const excuse = (/** @type {Invitee} */ player) =>
        h("p.hint", h("bdi", player.name), " ", obstacle(player));
      finding.then((found) => {
        const players = found.filter(isFree);
        const able = players.filter((player) => !obstacle(player)).slice(0, MOST_SHOWN);
        const unable = players.filter(obstacle).slice(0, MOST_SHOWN - able.length);
        element.append(
          h("h3", heading),
          h("div.row", { hidden: !able.length }, able.map(button)),
          ...unable.map(excuse),
        );
        element.hidden = !players.length;
      }, report);
      return element;
    }
    const input = h("input", { name: "link", required: true, autocomplete: "off" });
    return [
      form(
        async (value) => {
          const player = await linkedPlayer(value("link"));
          const why = obstacle(player);
          if (why) throw badLink(`${player.name} ${why}`);
          choose(player);
        },
        h("div.entry", field("Link to their profile", input), h("button.primary", "Invite")),
        h("p.hint", "Any name on this site leads to a profile. Their own is under Account."),
      ),
      group("Recent opponents", recentOpponents()),
      group(
        "Bots online",
        call("get", "/v1/bots/online").then(({ items }) => items),
      ),
    ];
  });
  return chosen;
}

async function recentOpponents() {
  if (!session.me) return [];
  const query = { player: "me", limit: GAMES_LOOKED_AT };
  const { items } = await call("get", "/v1/games", { query });
  const seats = items.flatMap(({ seats }) => seats).filter((s) => !s.house_bot && !s.gone);
  const ids = new Set(seats.map(({ player }) => player.id));
  ids.delete(session.me.id);
  return Promise.all([...ids].slice(0, MOST_SHOWN).map(findInvitee));
}

/** @param {string} typed A link, as it is copied out of a sentence, or only its id. */
async function linkedPlayer(typed) {
  const id = /(?:^|players\/)([0-9a-f]{16})\b/.exec(typed.trim().toLowerCase())?.[1];
  if (!id) throw badLink("that is not a link to a profile, which has #/players/ in it");
  return findInvitee(id);
}

/** @param {string} detail */
const badLink = (detail) => new Refusal({ code: "invalid_request", field: "link", detail });
