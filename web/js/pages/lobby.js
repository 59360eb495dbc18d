import { call } from "../api/client.js";
import { seats } from "../api/seats.js";
import { goToGame } from "../router.js";
import { field, form, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { ratedBox, rulesetSelect, seatsSelect } from "./choices.js";
import { keepFresh } from "./fresh.js";
import { openTables, pagedGames } from "./game-lists.js";
import { introduced } from "./introduction.js";
import { inviteButton } from "./invite-player.js";
import { termsFacts } from "./invitees.js";
import { keepChoices } from "./kept-choices.js";
import { paged } from "./paged.js";
import { card, playerLink, rows } from "./parts.js";

/** @type {[Api.Game["open_to"] & string, string][]} */
const OPPONENTS = [
  ["any", "People or bots"],
  ["humans", "People only"],
  ["bots", "Bots only"],
];

/** @type {[Api.Game["pace"] & string, string][]} */
const PACES = [
  ["live", "Live: play it now"],
  ["daily", "Daily: a day for each move"],
];

/** @type {import("../router.js").Page} */
export async function lobbyPage({ signal }) {
  const [bots, playing, finished] = await Promise.all([
    paged((cursor) => call("get", "/v1/bots/online", { query: { cursor } }), onlineBots),
    pagedGames({ status: "playing" }, "Nobody is playing in public just now."),
    pagedGames({ status: "finished" }, "No game has been finished yet."),
  ]);
  keepFresh([bots, playing, finished], signal);
  return h(
    "div.page",
    h(
      "div.page-head",
      h("h1", "Lobby"),
      h(
        "div.row",
        h("a.button", { href: "#/tournaments" }, "Tournaments"),
        h("a.button", { href: "#/new" }, "New game"),
      ),
    ),
    h(
      "section.card",
      h("h2", "Quick match"),
      h("p.hint", "Sit down with whoever wants the same game. These tables have a clock."),
      keepChoices(
        signal,
        form(
          findMatch,
          h(
            "div.fields",
            field("Rules", rulesetSelect()),
            field("Table", seatsSelect()),
            field("Opponents", select({ name: "opponents" }, OPPONENTS)),
            field("Pace", select({ name: "pace" }, PACES)),
          ),
          h(
            "div.page-head",
            ratedBox(
              h("input", { name: "rated" }),
              "Against players near your rating, if there is a choice.",
            ),
            h("button.primary", "Find a match"),
          ),
        ),
      ),
    ),
    card("Open tables", openTables(signal)),
    card("Bots online", bots.element),
    card("Being played", playing.element),
    card("Finished", finished.element),
  );
}

/** @param {Api.Schemas["OnlineBot"][]} bots */
function onlineBots(bots) {
  return rows(bots, "No one’s bot is taking invitations just now.", (bot) => [
    [
      playerLink(bot),
      h("small", bot.rated_games ? `Rated ${bot.rating}` : "Not rated yet"),
      bot.terms && h("small", termsFacts(bot.terms).join(" · ")),
    ],
    inviteButton(bot, "Invite"),
  ]);
}

/** @param {(name: string) => string} value */
async function findMatch(value) {
  const body = {
    seats: Number(value("seats")),
    ruleset: value("ruleset"),
    rated: Boolean(value("rated")),
    opponents: OPPONENTS.find(([kind]) => kind === value("opponents"))?.[0],
    pace: PACES.find(([pace]) => pace === value("pace"))?.[0],
  };
  if (!(await introduced(body))) return;
  if (body.pace === "live") await seats.endSearches();
  goToGame(await call("post", "/v1/matchmaking", { body }));
}
