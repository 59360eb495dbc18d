import { catalogue } from "../api/catalogue.js";
import { call } from "../api/client.js";
import { goToGame } from "../router.js";
import { fitsTeams } from "../table/teams.js";
import { chainLabel } from "../ui/chains.js";
import { checkbox, field, form, select } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { report } from "../ui/notices.js";
import { duration } from "../ui/words.js";
import { optionWords, ratedBox, rulesetSelect, seatsSelect } from "./choices.js";
import { introduced } from "./introduction.js";
import { findInvitee, whyNotInvite } from "./invitees.js";
import { keepChoices } from "./kept-choices.js";
import { SeatFields } from "./seat-fields.js";

const [HOUR, DAY] = [3600, 86400];
const CLOCK_SECONDS = [15, 30, 60, 120, 300, HOUR, DAY, 3 * DAY, 14 * DAY];
export const BANK_SECONDS = [60, 120, 300, 600, HOUR, DAY, 7 * DAY];
const USUAL_CLOCK = "60";
const LONGEST_LABEL = 60;

/** @type {import("../router.js").Page} */
export async function newGamePage({ query, signal }) {
  const id = query.get("with");
  const guest = id && (await findInvitee(id));

  const ruleset = rulesetSelect({ onchange: showRuleset });
  const size = seatsSelect();
  const clock = durationSelect("clock", "No clock", CLOCK_SECONDS);
  const bank = durationSelect("bank_seconds", "None", BANK_SECONDS);
  giveSlowClocksABank(clock, bank);
  const secret = h("input", { name: "private" });
  const rated = h("input", { name: "rated" });
  const onlyHost = h("input", { name: "only_host" });
  const chains = h("p.row");
  const options = h("fieldset.fields.wide");
  const warnings = h("div.stack.warnings", { role: "status" });
  const submit = h("button.primary", "Create game");
  const seats = new SeatFields();
  if (guest) {
    size.value = "2";
    seats.invite(1, guest);
  }

  function showRuleset() {
    const chosen = catalogue.ruleset(ruleset.value);
    chains.replaceChildren(...chosen.chains.map(chainLabel));
    options.replaceChildren(h("legend", "House rules"), ...optionFields(chosen));
  }

  /** An invitation that would be refused or declined holds the form back, and says why. */
  function checkInvitees() {
    const table = {
      rated: rated.checked,
      ruleset: ruleset.value,
      seat_count: Number(size.value),
      clock: clock.value ? { move_seconds: Number(clock.value) } : null,
      bank_seconds: Number(bank.value),
    };
    const obstacles = seats.invited.flatMap((player) => {
      const why = whyNotInvite(player, table);
      return why ? h("p.warning", h("bdi", player.name), " ", why) : [];
    });
    render(warnings, obstacles);
    submit.disabled = obstacles.length > 0;
  }

  /** Some choices rule others out. Those are undone, so that the form shows what will be made. */
  function agree() {
    if (rated.checked) {
      secret.checked = false;
      for (const option of options.querySelectorAll("select")) option.value = "";
    }
    options.disabled = secret.disabled = rated.checked;
    const teams = String(new FormData(element).get("options.teams") ?? "");
    for (const option of size.options) option.disabled = !fitsTeams(teams, Number(option.value));
    if (size.selectedOptions[0]?.disabled) {
      size.selectedIndex = [...size.options].findIndex(({ disabled }) => !disabled);
    }
    seats.show(Number(size.value), { hostPlays: !onlyHost.checked, bots: !rated.checked, teams });
    // Other people's bots take invitations only to games with a clock.
    const needsClock = rated.checked || seats.invited.some(({ kind }) => kind === "bot");
    clock.options[0]?.toggleAttribute("disabled", needsClock);
    if (needsClock) clock.value ||= USUAL_CLOCK;
    bank.disabled = !clock.value;
    if (bank.disabled) bank.value = "";
    checkInvitees();
  }

  const label = h("input", { name: "label", maxlength: LONGEST_LABEL, autocomplete: "off" });
  const element = form(
    (value) => create(value, seats),
    h(
      "div.fields",
      field("Rules", ruleset),
      field("Table", size),
      field("Time for each move", clock),
      field("Time bank", bank),
    ),
    h("p.hint", "With a clock, a time bank is each player’s reserve for moves that take longer."),
    chains,
    seats.element,
    options,
    field("Label", label, "Optional. It names the table in lists and invitations."),
    h(
      "div.columns",
      checkbox("Private", secret, "Only for those whom you invite, or send the link to."),
      ratedBox(rated, "Public, with a clock, standard rules and no house bots."),
      checkbox("Shuffle the seats", h("input", { name: "shuffle_seats" }), "When the game starts."),
      checkbox("Host without playing", onlyHost, "You seat the others, and watch."),
    ),
    warnings,
    h("div.row", submit),
  );
  element.addEventListener("change", agree);
  showRuleset();
  agree();
  return h("div.page", h("h1", "New game"), h("section.card", keepChoices(signal, element)));
}

/**
 * @param {string} name
 * @param {string} none
 * @param {number[]} choices In seconds.
 */
export function durationSelect(name, none, choices) {
  /** @type {[number, string][]} */
  const times = choices.map((seconds) => [seconds, duration(seconds)]);
  return select({ name }, [["", none], ...times]);
}

/**
 * Without a bank, one night or one weekend away costs a turn. A bank that the user has chosen stays.
 * @param {HTMLSelectElement} clock
 * @param {HTMLSelectElement} bank
 */
export function giveSlowClocksABank(clock, bank) {
  const [usual, untilChosen] = [bank.value, new AbortController()];
  function follow() {
    const seconds = Number(clock.value);
    bank.value = seconds < HOUR ? usual : String(seconds < DAY ? DAY : 7 * DAY);
  }
  clock.addEventListener("change", follow, untilChosen);
  bank.addEventListener("change", () => untilChosen.abort());
}

/** @param {Api.Ruleset} ruleset @param {string} [except] An option that is not on offer. */
export function optionFields(ruleset, except) {
  const offered = Object.entries(ruleset.options).filter(([option]) => option !== except);
  return offered.map(([option, standard]) => {
    /** @type {[string, string][]} */
    const choices = (ruleset.option_choices[option] ?? []).map((value) => [
      value === standard ? "" : value,
      optionWords(option, value).value,
    ]);
    return field(optionWords(option).label, select({ name: `options.${option}` }, choices, ""));
  });
}

/** @param {Api.Ruleset} ruleset @param {(name: string) => string} value Of `optionFields`. */
export function chosenOptions(ruleset, value) {
  const options = Object.keys(ruleset.options).map((name) => [name, value(`options.${name}`)]);
  return Object.fromEntries(options.filter(([, changed]) => changed));
}

/**
 * @param {(name: string) => string} value
 * @param {SeatFields} seats
 */
async function create(value, seats) {
  const ruleset = catalogue.ruleset(value("ruleset"));
  /** @type {Api.NewGame} */
  const game = {
    seats: Number(value("seats")),
    ruleset: ruleset.id,
    options: chosenOptions(ruleset, value),
    bots: seats.bots,
    invited: seats.invited.map(({ id }) => id),
    clock: value("clock") ? { move_seconds: Number(value("clock")) } : null,
    bank_seconds: Number(value("bank_seconds")) || null,
    label: value("label").trim() || null,
    visibility: value("private") ? "private" : "public",
    rated: Boolean(value("rated")),
    shuffle_seats: Boolean(value("shuffle_seats")),
    host_plays: !value("only_host"),
  };
  if (!(await introduced(game))) return;
  const made = await call("post", "/v1/games", { body: game });
  if (made.options.teams !== "none" && made.status === "waiting") await seatTeams(made, seats);
  goToGame(made);
}

/**
 * The server seats bots first and guests next, but the form has shown who is in which team.
 * If this fails, the table is still there, and its host can arrange it by hand.
 * @param {Api.Game} game
 * @param {SeatFields} seats
 */
async function seatTeams(game, seats) {
  const [path, body] = [{ game_id: game.id }, { players: seats.idsAt(game) }];
  await call("put", "/v1/games/{game_id}/seats", { path, body }).catch(report);
}
