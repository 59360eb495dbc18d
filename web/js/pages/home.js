import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { server } from "../api/server.js";
import { session } from "../api/session.js";
import { goToGame } from "../router.js";
import { field, form } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { botSelect, rulesetSelect, seatsSelect } from "./choices.js";
import { keepFresh } from "./fresh.js";
import { gameList, openTables } from "./game-lists.js";
import { codeField, maySignUp, nameInput, newcomer } from "./introduction.js";
import { card } from "./parts.js";
import { picture } from "./picture.js";

const SCENE = `
  . 1 1 . . + . 6
  1 1 1 . # . . 6
  . 1 + 3 3 . . .
  . . . 3 3 3 . #
  # . . . 3 . + .
  . . 4 4 . . 7 7`;

/** @type {import("../router.js").Page} */
export async function homePage({ signal }) {
  const mine = session.me && (await carryOn(signal));
  return h(
    "div.page.home",
    h(
      "section.hero",
      h(
        "div.stack",
        h("h1", "Build the chains. ", h("em", "Own the merger.")),
        h("p.lead", "Lay tiles, found companies and buy in before they collide. Most cash wins."),
        session.me || maySignUp() ? quickPlay() : membersOnly(),
      ),
      picture(SCENE, catalogue.ruleset()),
    ),
    mine,
    h(
      "div.ways",
      way("#/new", "Play with friends", "Choose the rules and the clock, and send a link."),
      way("#/lobby", "Find opponents", "Take the next free seat, or watch a game."),
      way("#/help", "Learn the game", "The rules in five minutes, with tips."),
    ),
    session.mayRead && card("Open tables", openTables(signal)),
    h(
      "footer",
      "Writing a frontend or a bot? See ",
      h("a", { href: new URL("docs", server) }, "the API"),
      `. This server runs Boardroom ${catalogue.site.version}.`,
    ),
  );
}

/** @param {AbortSignal} signal */
async function carryOn(signal) {
  const element = h("div");
  async function reload() {
    const query = /** @type {const} */ ({ player: "me", status: "playing", limit: 3 });
    const { items } = await call("get", "/v1/games", { query });
    element.hidden = !items.length;
    render(element, card("Carry on", gameList(items, "")));
  }
  await reload();
  keepFresh([{ reload }], signal);
  return element;
}

function membersOnly() {
  const logIn = h("a.button.primary", { href: "#/account" }, "Log in");
  return h("div.row", logIn, h("span.hint", "This site takes no new players."));
}

function quickPlay() {
  return form(
    playBots,
    codeField(),
    h("div.entry", field("Your name", nameInput()), h("button.primary", "Play against bots")),
    h(
      "div.fields.quiet",
      field("Rules", rulesetSelect()),
      field("Table", seatsSelect()),
      field("Bots", botSelect()),
    ),
  );
}

/** @param {(name: string) => string} value */
async function playBots(value) {
  const name = value("name");
  if (!session.me) await session.signUp(newcomer(value));
  else if (name !== session.me.name) await session.rename(name);
  const seats = Number(value("seats"));
  const bots = Array(seats - 1).fill(value("bot"));
  goToGame(await call("post", "/v1/games", { body: { seats, bots, ruleset: value("ruleset") } }));
}

/**
 * @param {string} href
 * @param {string} heading
 * @param {string} text
 */
function way(href, heading, text) {
  return h("a.card.way", { href }, h("h2", heading), h("p", text));
}
