// The form for a new tournament, and the fields that its organiser can change later.

import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { ratedBox, rulesetSelect, seatsSelect } from "../pages/choices.js";
import {
  BANK_SECONDS,
  chosenOptions,
  durationSelect,
  giveSlowClocksABank,
  optionFields,
} from "../pages/new-game.js";
import { message } from "../pages/trouble.js";
import { checkbox, field, form, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { tournamentLink } from "./words.js";

const CLOCK_SECONDS = [5, 15, 30, 60, 120, 300, 3600, 86400, 3 * 86400];
const BREAK_SECONDS = [10, 60, 300, 900, 3600, 86400];

/** @type {[Api.Schemas["Tournament"]["open_to"], string][]} */
const KINDS = [
  ["any", "People and bots"],
  ["humans", "People only"],
  ["bots", "Bots only"],
];

/** @type {import("../router.js").Page} */
export function newTournamentPage() {
  if (!session.hasAccount) {
    const logIn = h("a.button.primary", { href: "#/account" }, "Create an account or log in");
    const how = "It takes a username and a password, and then you come back here.";
    return message("An organiser needs an account", how, logIn);
  }
  const ruleset = rulesetSelect({ onchange: showOptions });
  const clock = durationSelect("clock", "", CLOCK_SECONDS);
  const bank = durationSelect("bank_seconds", "None", BANK_SECONDS);
  const rest = durationSelect("break_seconds", "Until I start it", BREAK_SECONDS);
  clock.options[0]?.remove(); // A game with no clock could hold up a round for ever.
  [clock.value, bank.value, rest.value] = ["60", "300", "60"];
  giveSlowClocksABank(clock, bank);
  const secret = h("input", { name: "private" });
  const rated = h("input", { name: "rated" });
  const plays = h("input", { name: "plays", checked: true });
  const kinds = select({ name: "open_to" }, KINDS);
  const options = h("fieldset.fields.wide");

  function showOptions() {
    const fields = optionFields(catalogue.ruleset(ruleset.value), "teams");
    options.replaceChildren(h("legend", "House rules"), ...fields);
  }

  /** Some choices rule others out. Those are undone, so that the form shows what will be made. */
  function agree() {
    options.disabled = secret.disabled = rated.checked;
    if (rated.checked) secret.checked = false;
    if (rated.checked) showOptions();
    plays.disabled = !["any", `${session.me?.kind}s`].includes(kinds.value);
    if (plays.disabled) plays.checked = false;
  }

  /** @type {[string, string][]} */
  const pairings = [
    ["mixed", "New opponents"],
    ["swiss", "Swiss, by points"],
  ];
  const element = form(
    create,
    nameField(),
    h(
      "div.fields",
      field("Rounds", numberInput("rounds", 1, 50, 3)),
      field("Table", seatsSelect()),
      field("Rules", ruleset),
      field("Time for each move", clock),
    ),
    startField(),
    h(
      "div.columns",
      checkbox("Play in it myself", plays),
      checkbox("End with a final", h("input", { name: "final" }), "The best fill one last table."),
      checkbox("Private", secret, "Only for those whom you send the link to."),
      ratedBox(rated, "Public, for accounts, with standard rules."),
    ),
    h(
      "details",
      h("summary", "More choices"),
      h(
        "div.stack",
        h(
          "div.fields",
          field("Pairing", select({ name: "pairing" }, pairings)),
          field("Break before a round", rest),
          field("Time bank", bank),
          field("Open to", kinds),
          field("Most entrants", numberInput("max_entrants", 2, 1000, 1000)),
        ),
        options,
        descriptionField(),
      ),
    ),
    h("div.row", h("button.primary", "Create tournament")),
  );
  element.addEventListener("change", agree);
  // A browser cannot show what is wrong with a field that is folded away.
  element.addEventListener("invalid", unfold, { capture: true });
  showOptions();
  return h("div.page.tournament-form", h("h1", "New tournament"), h("section.card", element));
}

/** @param {string} [value] */
export function nameField(value) {
  const attributes = { name: "name", value, required: true, maxlength: 60, autocomplete: "off" };
  return field("Name", h("input", attributes));
}

/** @param {string | null} [text] */
export function descriptionField(text) {
  return field(
    "Description",
    h("textarea", { name: "description", maxlength: 2000, rows: 3 }, text),
  );
}

/** @param {string | null} [moment] As the API writes it. */
export function startField(moment) {
  const input = h("input", { name: "starts_at", type: "datetime-local", value: asTyped(moment) });
  return field("Starts at", input, "Optional, in your own time zone. Without it, you press Start.");
}

/** @param {string | null} [moment] The same in local time, as a `datetime-local` input holds it. */
export function asTyped(moment) {
  if (!moment) return "";
  const local = Date.parse(moment) - 60_000 * new Date(moment).getTimezoneOffset();
  return new Date(local).toISOString().slice(0, "YYYY-MM-DDTHH:MM".length);
}

/** @param {string} typed The value of `startField`. What is no date is left for the server to refuse. */
export const startTime = (typed) => (typed ? (new Date(typed).toJSON() ?? typed) : null);

/** @param {string} name @param {number} min @param {number} max @param {number} value */
export const numberInput = (name, min, max, value) =>
  h("input", { name, type: "number", min, max, value, required: true });

/** @param {Event} event */
function unfold({ target }) {
  if (target instanceof Element) target.closest("details")?.setAttribute("open", "");
}

/** @param {(name: string) => string} value */
async function create(value) {
  const ruleset = catalogue.ruleset(value("ruleset"));
  /** @type {Api.Schemas["NewTournament"]} */
  const body = {
    name: value("name"),
    description: value("description"),
    rounds: Number(value("rounds")),
    pairing: value("pairing") === "swiss" ? "swiss" : "mixed",
    final: Boolean(value("final")),
    break_seconds: value("break_seconds") ? Number(value("break_seconds")) : null,
    starts_at: startTime(value("starts_at")),
    visibility: value("private") ? "private" : "public",
    open_to: KINDS.find(([kind]) => kind === value("open_to"))?.[0],
    max_entrants: Number(value("max_entrants")),
    table: {
      seats: Number(value("seats")),
      ruleset: ruleset.id,
      options: chosenOptions(ruleset, value),
      clock: { move_seconds: Number(value("clock")) },
      bank_seconds: Number(value("bank_seconds")) || null,
      rated: Boolean(value("rated")),
    },
  };
  const { id } = await call("post", "/v1/tournaments", { body });
  const path = { tournament_id: id };
  // The tournament exists by now, so a refusal here must not leave the form to be sent again.
  if (value("plays"))
    await call("post", "/v1/tournaments/{tournament_id}/enter", { path }).catch(report);
  location.hash = tournamentLink(id);
}
