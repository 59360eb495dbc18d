// Finding someone to invite. Names are not unique, so there is no search by name.

import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { Refusal } from "../client/index.js";
import { action, field, form } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/notices.js";

const MOST_SHOWN = 12;
const GAMES_LOOKED_AT = 30;

/**
 * Ask whom to invite: a recent opponent, a bot that is online, or whoever a link leads to.
 * @param {{id: string}[]} [taken] Those who have a seat already.
 * @returns {Promise<Api.Player | undefined>}
 */
export async function choosePlayer(taken = []) {
  const isFree = (/** @type {Api.Player} */ { id }) =>
    id !== session.me?.id && !taken.some((other) => other.id === id);
  /** @type {Api.Player | undefined} */
  let chosen;
  await dialog("Invite someone", (close) => {
    const choose = (/** @type {Api.Player} */ player) => {
      chosen = player;
      close();
    };
    /** @param {string} heading @param {Promise<Api.Player[]>} finding */
    function group(heading, finding) {
      const element = h("section.stack", { "aria-label": heading, hidden: true });
      const button = (/** @type {Api.Player} */ player) =>
        h("button", { onclick: action(() => choose(player)) }, h("bdi", player.name));
      finding.then((found) => {
        const players = found.filter(isFree).slice(0, MOST_SHOWN);
        element.append(h("h3", heading), h("div.row", players.map(button)));
        element.hidden = !players.length;
      }, report);
      return element;
    }
    const input = h("input", { name: "link", required: true, autocomplete: "off" });
    return [
      form(
        async (value) => {
          const player = await linkedPlayer(value("link"));
          if (!isFree(player)) throw badLink(`${player.name} is at this table already`);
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
  const seats = items.flatMap(({ seats }) => seats).filter(({ house_bot }) => !house_bot);
  return [...new Map(seats.map(({ player }) => [player.id, player])).values()];
}

/** @param {string} typed A link, as it is copied out of a sentence, or only its id. */
async function linkedPlayer(typed) {
  const id = /(?:^|players\/)([0-9a-f]{16})\b/.exec(typed.trim().toLowerCase())?.[1];
  if (!id) throw badLink("that is not a link to a profile, which has #/players/ in it");
  return call("get", "/v1/players/{player_id}", { path: { player_id: id } });
}

/** @param {string} detail */
const badLink = (detail) => new Refusal({ code: "invalid_request", field: "link", detail });
