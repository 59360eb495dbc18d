import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { h } from "../ui/dom.js";
import { keepFresh } from "./fresh.js";
import { awaitsMe, gameList, pagedGames } from "./game-lists.js";
import { paged } from "./paged.js";
import { card } from "./parts.js";

/** @type {import("../router.js").Page} */
export async function myGamesPage({ signal }) {
  const create = h("a.button", { href: "#/new" }, "New game");
  const head = h("div.page-head", h("h1", "My games"), create);
  if (!session.me) return h("div.page", head, h("p.card.empty", nobodysGames()));
  const lists = await Promise.all([
    paged(
      (cursor) => call("get", "/v1/games", { query: { my_turn: true, cursor } }),
      (games) => gameList(games, "No game is waiting for you."),
    ),
    paged(
      (cursor) => call("get", "/v1/games", { query: { player: "me", status: "playing", cursor } }),
      (games) =>
        gameList(
          games.filter((game) => !awaitsMe(game)),
          "No game is waiting for others.",
        ),
    ),
    pagedGames({ player: "me", status: "waiting" }, "You are not waiting at any table."),
    pagedGames({ player: "me", status: "finished" }, "You have not finished a game yet."),
    pagedGames({ player: "me", status: "aborted" }, "None of your games was called off."),
  ]);
  keepFresh(lists, signal);
  const headings = ["Your move", "Others to move", "Waiting to start", "Finished", "Called off"];
  return h(
    "div.page",
    head,
    headings.map((heading, index) => card(heading, lists[index]?.element)),
  );
}

function nobodysGames() {
  /** @param {string} label */
  const logIn = (label) => h("a", { href: "#/account" }, label);
  if (session.ban) return "Your games cannot be listed during a ban.";
  if (session.expired) return ["You were logged out. ", logIn("Log in"), " to see your games."];
  const play = h("a", { href: "#/" }, "Play one");
  return ["You have no games yet. ", play, ", or ", logIn("log in"), "."];
}
