import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { goToGame } from "../router.js";
import { chainLabel } from "../ui/chains.js";
import { checkbox, field, form, select } from "../ui/controls.js";
import { introduced } from "./introduction.js";
import { h } from "../ui/dom.js";
import { duration, titled } from "../ui/words.js";
import { optionWords, rulesetSelect, seatsSelect } from "./choices.js";

const CLOCK_SECONDS = [15, 30, 60, 120, 300, 3600, 86400, 3 * 86400, 14 * 86400];

/** @type {import("../router.js").Page} */
export function newGamePage() {
  const ruleset = rulesetSelect({ onchange: showRuleset });
  const seats = seatsSelect({ onchange: showSeats });
  const clock = select({ name: "clock" }, [
    ["", "No clock"],
    ...CLOCK_SECONDS.map((s) => /** @type {[number, string]} */ ([s, duration(s)])),
  ]);
  const secret = h("input", { name: "private" });
  const rated = h("input", { name: "rated", disabled: !session.me?.username, onchange: showRated });
  const chains = h("p.row");
  const options = h("fieldset.fields.wide");
  const opponents = h("fieldset.fields");
  const seatFields = Array.from({ length: catalogue.ruleset().max_players - 1 }, seatField);
  opponents.append(h("legend", "Opponents"), ...seatFields);

  function showRuleset() {
    const chosen = catalogue.ruleset(ruleset.value);
    chains.replaceChildren(...chosen.chains.map(chainLabel));
    options.replaceChildren(h("legend", "House rules"), ...optionFields(chosen));
  }

  function showSeats() {
    seatFields.forEach((seat, index) => (seat.hidden = index + 1 >= Number(seats.value)));
  }

  /** A disabled control is left out of the form, which is what a rated game needs of these. */
  function showRated() {
    options.disabled = opponents.disabled = secret.disabled = clock.required = rated.checked;
    if (rated.checked) clock.value ||= "60";
  }

  showRuleset();
  showSeats();
  const ratedHint = rated.disabled
    ? ["Needs ", h("a", { href: "#/account" }, "an account"), "."]
    : "Public, with a clock, standard rules and no bots.";
  return h(
    "div.page",
    h("h1", "New game"),
    h(
      "section.card",
      form(
        create,
        h(
          "div.fields",
          field("Rules", ruleset),
          field("Table", seats),
          field("Time for each move", clock),
        ),
        chains,
        opponents,
        options,
        checkbox("Private", secret, "Only people with the invite link can join or watch."),
        checkbox("Rated", rated, ratedHint),
        h("div.row", h("button.primary", "Create game")),
      ),
    ),
  );
}

/**
 * @param {unknown} _
 * @param {number} index
 */
function seatField(_, index) {
  /** @type {[string, string][]} */
  const bots = catalogue.bots.map(({ name }) => [name, `Bot: ${titled(name)}`]);
  return field(
    `Seat ${index + 2}`,
    select({ name: `bots[${index}]` }, [["", "A person"], ...bots]),
  );
}

/** @param {Api.Ruleset} ruleset */
function optionFields(ruleset) {
  return Object.entries(ruleset.options).map(([option, standard]) => {
    /** @type {[string, string][]} */
    const choices = (ruleset.option_choices[option] ?? []).map((value) => [
      value === standard ? "" : value,
      optionWords(option, value).value,
    ]);
    return field(optionWords(option).label, select({ name: `options.${option}` }, choices, ""));
  });
}

/** @param {(name: string) => string} value */
async function create(value) {
  const ruleset = catalogue.ruleset(value("ruleset"));
  const seats = Number(value("seats"));
  const options = Object.keys(ruleset.options).map((name) => [name, value(`options.${name}`)]);
  /** @type {Api.NewGame} */
  const game = {
    seats,
    ruleset: ruleset.id,
    options: Object.fromEntries(options.filter(([, changed]) => changed)),
    bots: Array.from({ length: seats - 1 }, (_, index) => value(`bots[${index}]`)).filter(Boolean),
    clock: value("clock") ? { move_seconds: Number(value("clock")) } : null,
    visibility: value("private") ? "private" : "public",
    rated: Boolean(value("rated")),
  };
  if (await introduced()) goToGame(await call("post", "/v1/games", { body: game }));
}
