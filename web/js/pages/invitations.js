// Seeing and answering invitations, from any page.

import { call, client } from "../api/client.js";
import { invitations } from "../api/invitations.js";
import { session } from "../api/session.js";
import { preferences } from "../preferences.js";
import { gameLink } from "../router.js";
import { Stored } from "../stored.js";
import { chime } from "../ui/chime.js";
import { action } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h, render } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { raise } from "../ui/notifications.js";
import { count } from "../ui/words.js";
import { gameRow, join } from "./game-lists.js";

const MOST_REMEMBERED = 100;
const RECENT_EVENTS = 100;

/** A reload or a new socket brings every invitation again, and only a new one is news. */
const announced = new Stored("sessionStorage", "announced", /** @type {string[]} */ ([]));

/** The games that hold the player's own seat again, since they had gone. @type {Set<string>} */
const heldByClock = new Set();

/** @param {Api.Game} game A Game does not say who made an invitation, but its events do. */
async function learnWhoInvited({ id, clock, seq }) {
  if (!clock) return;
  const query = { after: Math.max(seq - RECENT_EVENTS, 0) };
  const { events } = await call("get", "/v1/games/{game_id}/events", {
    path: { game_id: id },
    query,
  });
  const last = events.findLast(
    (event) => event.type === "player_invited" && event.player === session.me?.id,
  );
  if (last?.by === "clock") heldByClock.add(id);
  else heldByClock.delete(id);
}

/** @param {Api.Game[]} games One whose events cannot be read is told as an ordinary invitation. */
const learnOf = (games) =>
  Promise.allSettled(games.filter((game) => !isRematch(game)).map(learnWhoInvited));

/** @param {(id: string) => boolean} stands Any other is news again, should it come back. */
function keepAnnounced(stands) {
  announced.value = announced.value.filter(stands);
}

/** Invitations may have ended while there was no socket to say so. */
async function forgetThoseThatEnded() {
  const before = announced.value;
  const { items } = await call("get", "/v1/games", {
    query: { invited: true, limit: MOST_REMEMBERED },
  });
  keepAnnounced((id) => !before.includes(id) || items.some((game) => game.id === id));
}

export function announceInvitations() {
  client.on("message", (message) => {
    if (message.type === "invitation_ended") keepAnnounced((id) => id !== message.game);
    if (message.type === "hello" && message.player && announced.value.length) {
      forgetThoseThatEnded().catch(() => {}); // The next socket tries again.
    }
  });
  invitations.changes.listen(async () => {
    const fresh = invitations.games.filter(({ id }) => !announced.value.includes(id));
    announced.value = [...announced.value, ...fresh.map(({ id }) => id)].slice(-MOST_REMEMBERED);
    // A game's own page tells of its rematch.
    const atTable = location.hash.startsWith("#/games/");
    const news = fresh.find((game) => !(atTable && isRematch(game)));
    if (!news) return;
    await learnOf([news]);
    notify(offer(news));
    raise(gameLink(news.id), "A seat is held for you", h("p", offer(news)).textContent ?? "");
    if (preferences.sound.value) chime();
  });
}

/** For the masthead. */
export function invitationsButton() {
  const { length } = invitations.games;
  const attributes = { onclick: action(showInvitations) };
  return length > 0 && h("button.chip.primary", attributes, count(length, "invitation"));
}

async function showInvitations() {
  await learnOf(invitations.games);
  if (!invitations.games.length) return;
  const open = new AbortController();
  await dialog("Invitations", (close) => {
    const list = h("ul.rows");
    const draw = () =>
      invitations.games.length ? render(list, invitations.games.map(row)) : close();
    invitations.changes.listen(draw, open.signal);
    draw();
    return list;
  });
  open.abort();
}

/** @param {Api.Game} game */
function row(game) {
  const { id } = game;
  async function accept() {
    await join(game);
    invitations.forget(id);
  }
  async function decline() {
    await call("post", "/v1/games/{game_id}/leave", { path: { game_id: id } });
    invitations.forget(id);
  }
  const element = gameRow(
    game,
    h("button", { onclick: action(decline) }, "Decline"),
    h("button.primary", { onclick: action(accept) }, "Accept"),
  );
  element.prepend(
    h(
      "p.inviter",
      offer(game),
      " ",
      h("a", { href: gameLink(id) }, `See its ${game.seat_count} seats`),
    ),
  );
  return element;
}

/** @param {Api.Game} game */
function offer(game) {
  const heldAgain = session.me && (game.host === session.me.id || heldByClock.has(game.id));
  if (heldAgain) return "You were away when a game was to start, so your seat is held for you.";
  const sitters = [...game.seats, ...game.held_seats];
  const host = game.organiser ?? sitters.find(({ player }) => player.id === game.host)?.player;
  const what = isRematch(game) ? " offers you a rematch." : " invites you to a game.";
  return [h("bdi", host?.name ?? "Someone"), what];
}

/** @param {Api.Game} game */
const isRematch = ({ invited }) => !invited.includes(session.me?.id ?? "");
