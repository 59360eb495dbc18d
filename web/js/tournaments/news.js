// Telling an entrant, on whatever page, that a round has begun or that their tournament is over.

import { client } from "../api/client.js";
import { seats } from "../api/seats.js";
import { server } from "../api/server.js";
import { Stored } from "../stored.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { tournamentLink } from "./words.js";

const REMEMBERED = 100;

/** The games to which this tab has called its player. Each call is made once. */
const called = new Stored("sessionStorage", `called:${server.href}`, /** @type {string[]} */ ([]));

export function announceTournaments() {
  client.on("message", (message) => {
    if (message.type === "game") callTo(message.game);
    if (message.type !== "tournament") return;
    const [news, link] = [inWords(message), tournamentLink(message.tournament)];
    const isThere = location.hash.split("?")[0] === link;
    if (news && !isThere) notify(`${news} `, h("a", { href: link }, "Open the tournament"));
  });
}

/** @param {Api.Game} game It comes on every new socket too, so no one misses a call by being away. */
function callTo(game) {
  if (!game.tournament || game.you === null || called.value.includes(game.id)) return;
  called.value = [...called.value, game.id].slice(-REMEMBERED);
  seats.add(game);
}

/** @param {Api.Of<Api.ServerMessage, "tournament">} message A player with a game is called to it. */
function inWords({ status, round, you }) {
  if (status === "finished") return "Your tournament has finished.";
  if (status === "cancelled") return "Your tournament was cancelled.";
  if (you.bye) return `Round ${round} has begun, and you have the bye.`;
  if (you.status === "no_show")
    return `Round ${round} has begun without you, since you missed a game.`;
  return (
    you.status === "entered" && !you.game && "The next round has begun, and you are not in it."
  );
}
