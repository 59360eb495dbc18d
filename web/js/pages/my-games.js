import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { attention } from "../attention.js";
import { h, render } from "../ui/dom.js";
import { gameList, pagedGames } from "./game-lists.js";

/** @type {import("../router.js").Page} */
export async function myGamesPage({ signal }) {
  const create = h("a.button", { href: "#/new" }, "New game");
  const head = h("div.page-head", h("h1", "My games"), create);
  if (!session.me) {
    const [play, logIn] = [
      h("a", { href: "#/" }, "Play one"),
      h("a", { href: "#/account" }, "log in"),
    ];
    return h(
      "div.page",
      head,
      h("p.card.empty", "You have no games yet. ", play, ", or ", logIn, "."),
    );
  }
  const [awaiting, playing, waiting, finished] = await Promise.all([
    awaitingMe(signal),
    pagedGames({ player: "me", status: "playing" }, "You are not playing just now."),
    pagedGames({ player: "me", status: "waiting" }, "You are not waiting at any table."),
    pagedGames({ player: "me", status: "finished" }, "You have not finished a game yet."),
  ]);
  return h(
    "div.page",
    head,
    h("section.card", h("h2", "Your move"), awaiting),
    h("section.card", h("h2", "Being played"), playing),
    h("section.card", h("h2", "Waiting to start"), waiting),
    h("section.card", h("h2", "Finished"), finished),
  );
}

/**
 * The games in which the player must move, kept up to date.
 * @param {AbortSignal} signal
 */
async function awaitingMe(signal) {
  const list = h("div");
  let latest = 0;
  async function load() {
    const asked = ++latest;
    const { items } = await call("get", "/v1/games", { query: { my_turn: true, limit: 100 } });
    if (asked === latest) render(list, gameList(items, "No game is waiting for you."));
  }
  // If a reading is refused, the list stays as it was.
  attention.changes.listen(() => load().catch(() => {}), signal);
  await load();
  return list;
}
