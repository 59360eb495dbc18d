// What kind of game this is, and what a player can do besides moving.

import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { clockWords, optionList } from "../pages/choices.js";
import { action } from "../ui/controls.js";
import { confirmed, dialog } from "../ui/dialogs.js";
import { h, render } from "../ui/dom.js";
import { count } from "../ui/words.js";
import { priceTable } from "./guide.js";
import { inviteLink } from "./invite.js";
import { Scene } from "./scene.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/**
 * @param {LiveGame} live
 * @param {Scene | null} scene The position on the screen, which a replay may have wound back.
 */
export function toolbar(live, scene) {
  const { game } = live;
  const facts = [
    scene ? `${count(scene.state.tiles_left, "tile")} left` : clockWords(game.clock),
    game.rated && "Rated",
    game.visibility === "private" && "Private",
    game.fixed_deck && "Fixed deck",
  ];
  return [
    h(
      "div.title",
      h("h1", catalogue.ruleset(game.ruleset).name),
      h("span.hint", facts.filter(Boolean).join(" · ")),
    ),
    h("button.chip", { onclick: action(() => showGuide(live, scene)) }, "Show guide"),
    scene && h("button.chip", { onclick: action(() => showDetails(live)) }, "Menu"),
  ];
}

/** @param {LiveGame} live @param {Scene | null} scene */
async function showGuide(live, scene) {
  const rules = catalogue.ruleset(live.game.ruleset);
  const [guide, open] = [h("div", priceTable(rules, scene?.chains)), new AbortController()];
  live.changes.listen(
    () => render(guide, priceTable(rules, Scene.of(live.game)?.chains)),
    open.signal,
  );
  await dialog("Prices and bonuses", () => guide);
  open.abort();
}

/** @param {LiveGame} live */
async function showDetails(live) {
  const { game } = live;
  const playing = game.status === "playing" && game.seats[game.you ?? -1]?.resigned === false;
  const answer = await dialog("This game", (close) => [
    optionList(game.options, { Clock: clockWords(game.clock), "Deck’s SHA-256": game.deck_hash }),
    inviteLink(game),
    h(
      "div.actions",
      game.status === "finished" &&
        h("button", { onclick: action(() => saveRecord(live)) }, "Save the record"),
      playing && h("button.danger", { onclick: action(() => close("resign")) }, "Resign…"),
    ),
  ]);
  const loss = "A bot takes over your seat for good, and you rank below everyone who plays on.";
  if (answer === "resign" && (await confirmed("Resign?", loss, "Resign"))) {
    await call("post", "/v1/games/{game_id}/leave", live.where);
  }
}

/** @param {LiveGame} live */
async function saveRecord({ game, where }) {
  const record = await call("get", "/v1/games/{game_id}/record", where);
  const href = URL.createObjectURL(
    new Blob([JSON.stringify(record)], { type: "application/json" }),
  );
  h("a", { href, download: `${game.id}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
