import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { every } from "../timers.js";
import { h, render } from "../ui/dom.js";
import { keepFresh } from "./fresh.js";
import { awaitsMe, pagedGames, urgentFirst } from "./game-lists.js";
import { card } from "./parts.js";

/** @type {import("../router.js").Page} */
export async function myGamesPage({ signal }) {
  const create = h("a.button", { href: "#/new" }, "New game");
  const head = h("div.page-head", h("h1", "My games"), create);
  if (!session.me) return h("div.page", head, h("p.card.empty", nobodysGames()));
  const [mine, theirs] = [h("div"), h("div")];
  let playing = await gamesInPlay();
  function draw() {
    const others = playing.filter((game) => !awaitsMe(game));
    render(mine, urgentFirst(playing.filter(awaitsMe), "No game is waiting for you."));
    render(theirs, urgentFirst(others, "No game is waiting for others."));
  }
  async function reload() {
    playing = await gamesInPlay();
    draw();
  }
  const lists = await Promise.all([
    pagedGames({ player: "me", status: "waiting" }, "You are not waiting at any table."),
    pagedGames({ player: "me", status: "finished" }, "You have not finished a game yet."),
    pagedGames({ player: "me", status: "aborted" }, "None of your games was called off."),
  ]);
  draw();
  every(1000, draw, signal);
  keepFresh([{ reload }, ...lists], signal);
  const parts = [mine, theirs, ...lists.map(({ element }) => element)];
  const headings = ["Your move", "Others to move", "Waiting to start", "Finished", "Called off"];
  return h(
    "div.page",
    head,
    headings.map((heading, index) => card(heading, parts[index])),
  );
}

/** All of them, since the most urgent may be the oldest. A player's quota keeps them few. */
async function gamesInPlay() {
  /** @type {Api.GameSummary[]} */
  const games = [];
  /** @type {string | undefined} */
  let cursor;
  do {
    const query = /** @type {const} */ ({ player: "me", status: "playing", limit: 100 });
    const page = await call("get", "/v1/games", { query: { ...query, cursor } });
    games.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return games;
}

function nobodysGames() {
  /** @param {string} label */
  const logIn = (label) => h("a", { href: "#/account" }, label);
  if (session.ban) return "Your games cannot be listed during a ban.";
  if (session.expired) return ["You were logged out. ", logIn("Log in"), " to see your games."];
  const play = h("a", { href: "#/" }, "Play one");
  return ["You have no games yet. ", play, ", or ", logIn("log in"), "."];
}
