import { call } from "../api/client.js";
import { goToGame } from "../router.js";
import { field, form } from "../ui/controls.js";
import { introduced } from "./introduction.js";
import { h } from "../ui/dom.js";
import { rulesetSelect, seatsSelect } from "./choices.js";
import { openTables, pagedGames } from "./game-lists.js";

/** @type {import("../router.js").Page} */
export async function lobbyPage({ signal }) {
  const [playing, finished] = await Promise.all([
    pagedGames({ status: "playing" }, "Nobody is playing in public just now."),
    pagedGames({ status: "finished" }, "No game has been finished yet."),
  ]);
  return h(
    "div.page",
    h("div.page-head", h("h1", "Lobby"), h("a.button", { href: "#/new" }, "New game")),
    h(
      "section.card",
      h("h2", "Quick match"),
      h("p.hint", "Sit down with whoever wants the same game. These tables have a clock."),
      form(
        findMatch,
        h(
          "div.fields",
          field("Rules", rulesetSelect()),
          field("Table", seatsSelect()),
          h("button.primary", "Find a match"),
        ),
      ),
    ),
    h("section.card", h("h2", "Open tables"), openTables(signal)),
    h("section.card", h("h2", "Being played"), playing),
    h("section.card", h("h2", "Finished"), finished),
  );
}

/** @param {(name: string) => string} value */
async function findMatch(value) {
  const body = { seats: Number(value("seats")), ruleset: value("ruleset") };
  if (await introduced()) goToGame(await call("post", "/v1/matchmaking", { body }));
}
