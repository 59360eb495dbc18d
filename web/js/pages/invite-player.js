// Inviting a particular player: to a table that the viewer hosts, or to a new one.

import { call, where } from "../api/client.js";
import { session } from "../api/session.js";
import { goToGame } from "../router.js";
import { action, form } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { gameRow } from "./game-lists.js";
import { findInvitee, whyNotInvite } from "./invitees.js";

/** @param {Api.Profile} player @param {string} [label] */
export function inviteButton(player, label = "Invite to a game") {
  return h("button.primary", { onclick: action(() => invite(player)) }, label);
}

/** @param {Api.Profile} player */
async function invite(player) {
  const newGame = `#/new?with=${player.id}`;
  const tables = session.me ? await tablesFor(await findInvitee(player.id)) : [];
  if (!tables.length) return void (location.hash = newGame);

  /** @param {Api.GameSummary} table */
  function row(table) {
    const request = { ...where(table.id), body: { player: player.id } };
    const hold = () => call("post", "/v1/games/{game_id}/invitations", request).then(goToGame);
    return gameRow(table, form(hold, h("button", "Invite here")));
  }
  await dialog("Which table?", () => [
    h("ul.rows", tables.map(row)),
    h("div.actions", h("a.button.primary", { href: newGame }, "A new game")),
  ]);
}

/** @param {import("./invitees.js").Invitee} player The viewer's tables that they could sit at. */
async function tablesFor(player) {
  const { items } = await call("get", "/v1/games", { query: { player: "me", status: "waiting" } });
  return items.filter((table) => {
    const taken = [...table.seats, ...table.held_seats].map(({ player }) => player.id);
    const hasRoom = taken.length < table.seat_count && !taken.includes(player.id);
    const isMine = table.host === session.me?.id && !table.matchmade;
    return isMine && hasRoom && !whyNotInvite(player, table);
  });
}
