// What kind of game this is, and what a player can do besides moving.

import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { clockWords, dealFacts, optionList } from "../pages/choices.js";
import { reportOrBlock } from "../pages/report.js";
import { toTournament } from "../tournaments/words.js";
import { action } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h, render, saveAs } from "../ui/dom.js";
import { count, duration } from "../ui/words.js";
import { priceTable } from "./guide.js";
import { watchLink } from "./invite.js";
import { askForPause } from "./pause.js";
import { resign } from "./resign.js";
import { Scene } from "./scene.js";
import { linkedName, sitterName } from "./sitters.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */

/**
 * @param {LiveGame} live
 * @param {Scene | null} scene The position on the screen, which a replay may have wound back.
 */
export function toolbar(live, scene) {
  const { game } = live;
  const rules = catalogue.ruleset(game.ruleset).name;
  const facts = [
    scene ? `${count(scene.state.tiles_left, "tile")} left` : clockWords(game.clock),
    game.label && rules,
    game.tournament && "Tournament",
    game.rated && "Rated",
    game.visibility === "private" && "Private",
    ...dealFacts(game),
  ];
  return [
    h(
      "div.title",
      h("h1", { title: game.label }, h("bdi", game.label ?? rules)),
      h("span.hint", facts.filter(Boolean).join(" · ")),
    ),
    h("button.chip", { onclick: action(() => showGuide(live, scene)) }, "Show guide"),
    h("button.chip", { onclick: action(() => showDetails(live)) }, "Menu"),
  ];
}

/** @param {LiveGame} live @param {Scene | null} scene */
async function showGuide(live, scene) {
  const rules = catalogue.ruleset(live.game.ruleset);
  const { options } = live.game;
  const [guide, open] = [
    h("div", priceTable(rules, scene?.chains, options)),
    new AbortController(),
  ];
  live.changes.listen(
    () => render(guide, priceTable(rules, Scene.of(live.game)?.chains, options)),
    open.signal,
  );
  await dialog("Prices and bonuses", () => guide);
  open.abort();
}

/** @param {LiveGame} live */
async function showDetails(live) {
  const { game, stage } = live;
  const playing = game.status === "playing" && game.seats[game.you ?? -1]?.resigned === false;
  /** @type {Parameters<typeof dialog>[1]} */
  const content = (close) => [
    game.label && h("h3", h("bdi", game.label)),
    company(game),
    optionList(game.options, { ...tableRules(game), "Deck’s SHA-256": game.deck_hash }),
    game.status !== "waiting" && watchLink(game),
    h(
      "div.actions",
      toTournament(live, "See the tournament"),
      game.status === "finished" &&
        h("button", { onclick: action(() => saveRecord(live)) }, "Save the record"),
      playing &&
        !game.tournament &&
        !game.paused_until &&
        h("button", { onclick: action(() => close("pause")) }, "Pause…"),
      playing && h("button.danger", { onclick: action(() => close("resign")) }, "Resign…"),
    ),
  ];
  const chosen = await dialog("This game", content, stage);
  if (chosen === "pause") await askForPause(live);
  if (chosen === "resign") await resign(live);
}

/** @param {Api.Game} game How the table is run, by label. */
export function tableRules(game) {
  const { clock, bank_seconds, shuffle_seats } = game;
  const deal = dealFacts(game).join(". ");
  return {
    ...(deal && { "Chosen by the host": deal }),
    Clock: clockWords(clock),
    ...(!!bank_seconds && { "Time bank": `${duration(bank_seconds)} for each seat` }),
    ...(shuffle_seats && { Seats: "Dealt at random at the start" }),
  };
}

/** @param {Api.Game} game Everyone else who is there, and the way to complain of them. */
function company(game) {
  const { organiser } = game;
  /** @param {Api.Player} player @param {Child[]} name */
  function entry(player, ...name) {
    if (player.id === session.me?.id) return null;
    // A report can name a game only if its author has a seat there.
    const onclick = action(() => reportOrBlock(player, game.you === null ? undefined : game.id));
    const label = `Report or block ${player.name}`;
    const complain = h("button.chip", { "aria-label": label, onclick }, "Report or block");
    return h("li", h("span", name), session.me && complain);
  }
  return h(
    "ul.company",
    { "aria-label": "Other players" },
    organiser && entry(organiser, linkedName(organiser.id, organiser.name), " (host)"),
    game.seats.map(
      (sitter) =>
        !sitter.house_bot && !sitter.gone && entry(sitter.player, sitterName(game, sitter)),
    ),
  );
}

/** @param {LiveGame} live */
async function saveRecord({ game, where }) {
  const record = await call("get", "/v1/games/{game_id}/record", where);
  saveAs(`${game.id}.json`, new Blob([JSON.stringify(record)], { type: "application/json" }));
}
