// What an organiser can do to a tournament, and a moderator.

import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { card } from "../pages/parts.js";
import { action, field, form, select } from "../ui/controls.js";
import { confirmed, dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import {
  asTyped,
  descriptionField,
  nameField,
  numberInput,
  startField,
  startTime,
} from "./form.js";
import { isOver, roundName } from "./words.js";

/** @typedef {import("./live.js").LiveTournament} LiveTournament */
/** @typedef {Api.Schemas["Tournament"]} Tournament */

/** @param {Tournament} tournament */
const isMine = ({ organiser }) => organiser.id === session.me?.id;

/** @param {Tournament} tournament */
const awaitsRound = ({ status, round, games_left }) =>
  status === "open" || (status === "playing" && round > 0 && !games_left);

/** @param {LiveTournament} live */
export function startButton(live) {
  const { tournament } = live;
  if (!isMine(tournament) || !awaitsRound(tournament)) return null;
  const number = tournament.round + 1;
  const label = number > 1 ? `Start ${roundName(tournament, number).toLowerCase()} now` : "Start";
  const onclick = action(async () => live.show(await startRound(live, { number })));
  return h("button.primary", { onclick, "data-key": label }, label);
}

/** @param {LiveTournament} live */
export function organiserCard(live) {
  const { tournament, standings } = live;
  if (!isMine(tournament) || tournament.status === "cancelled") return null;
  /** @param {string} label @param {(live: LiveTournament) => unknown} work */
  const button = (label, work) => h("button", { onclick: action(() => work(live)) }, label);
  const hasEntrants = standings.items.some(({ removed }) => !removed);
  const isFinalNext = tournament.round === tournament.rounds;
  const maySeat = awaitsRound(tournament) && !isFinalNext && tournament.entrant_count > 1;
  return card(
    "Organise",
    h(
      "div.row",
      button("Edit…", edit),
      maySeat && button("Seat the next round by hand…", seatByHand),
      hasEntrants && [button("Adjust points…", adjust), button("Remove an entrant…", remove)],
      !isOver(tournament) && button("Cancel the tournament…", cancel),
    ),
  );
}

/** @param {LiveTournament} live */
export function moderatorButton(live) {
  async function abort() {
    const password = h("input", { name: "password", type: "password", required: true });
    password.autocomplete = "current-password";
    const effect =
      "Its name, description and reasons are erased for good. If unfinished, it is cancelled.";
    await ask(
      live,
      "Erase and stop?",
      [h("p", effect), field("Your password", password)],
      async () => {
        const owner = await session.unlock(password.value);
        const request = { path: live.where.path, body: { erase: true } };
        await owner
          .call("post", "/v1/admin/tournaments/{tournament_id}/abort", request)
          .finally(() => session.lock(owner));
        return call("get", "/v1/tournaments/{tournament_id}", live.where);
      },
      "Erase and stop",
    );
  }
  const may = session.me?.moderator && !live.tournament.you;
  return may && h("div.row", h("button.danger", { onclick: action(abort) }, "Erase and stop…"));
}

/** @param {LiveTournament} live */
function edit(live) {
  const { name, description, starts_at, status } = live.tournament;
  const fields = [nameField(name), descriptionField(description)];
  if (status === "open") fields.push(startField(starts_at));
  return ask(
    live,
    "Edit the tournament",
    fields,
    (value) => {
      const isMoved = status === "open" && value("starts_at") !== asTyped(starts_at);
      const start = isMoved && { starts_at: startTime(value("starts_at")) };
      const body = { name: value("name"), description: value("description"), ...start };
      return call("patch", "/v1/tournaments/{tournament_id}", { ...live.where, body });
    },
    "Save",
  );
}

/** @param {LiveTournament} live */
async function seatByHand(live) {
  const { round, table } = live.tournament;
  const { items } = await live.readStandings(Infinity);
  const players = items.filter(({ withdrawn }) => !withdrawn).map(({ player }) => player);
  const tableCount = Math.ceil(players.length / table.seats);
  const fields = players.map(({ id, name }, place) => {
    const suggested = 1 + Math.floor((place * tableCount) / players.length);
    return field(h("bdi", name), numberInput(id, 1, players.length, suggested));
  });
  const hint = h(
    "p.hint",
    `Give each player a table’s number. A table seats up to ${table.seats}.`,
  );
  await ask(
    live,
    "Seat the round by hand",
    [hint, h("div.fields", fields)],
    (value) => {
      /** @type {string[][]} */
      const tables = [];
      for (const { id } of players) (tables[Number(value(id))] ??= []).push(id);
      return startRound(live, { number: round + 1, tables: tables.filter(Boolean) });
    },
    "Start the round",
  );
}

/** @param {LiveTournament} live */
async function adjust(live) {
  const range = { type: "number", min: -1000, max: 1000, step: 0.01, required: true };
  const reason = h("input", {
    name: "reason",
    required: true,
    maxlength: 200,
    autocomplete: "off",
  });
  const fields = [
    await entrantField(live),
    field(
      "Points",
      h("input", { name: "points", ...range }),
      "A negative number takes points away.",
    ),
    field("Reason", reason, "Everyone who can see the tournament sees it."),
  ];
  await ask(
    live,
    "Adjust points",
    fields,
    (value) => {
      const body = {
        player: value("player"),
        points: Number(value("points")),
        reason: reason.value,
      };
      return call("post", "/v1/tournaments/{tournament_id}/adjustments", { ...live.where, body });
    },
    "Adjust",
  );
}

/** @param {LiveTournament} live */
async function remove(live) {
  const effect = h("p", "They lose their seat, rank last, and cannot enter again.");
  await ask(
    live,
    "Remove an entrant",
    [await entrantField(live), effect],
    (value) => {
      const path = { ...live.where.path, player_id: value("player") };
      return call("delete", "/v1/tournaments/{tournament_id}/entrants/{player_id}", { path });
    },
    "Remove for good",
  );
}

/** @param {LiveTournament} live */
async function cancel(live) {
  const effect = "It ends with no result, and cannot be resumed. Games in play go on.";
  if (!(await confirmed("Cancel the tournament?", effect, "Cancel it"))) return;
  await live.show(await call("post", "/v1/tournaments/{tournament_id}/cancel", live.where));
}

/** @param {LiveTournament} live @param {Api.Schemas["NewRound"]} body */
const startRound = ({ where }, body) =>
  call("post", "/v1/tournaments/{tournament_id}/rounds", { ...where, body });

/** @param {LiveTournament} live Names need not be unique, so any that is shared shows its id too. */
async function entrantField(live) {
  const { items } = await live.readStandings(Infinity);
  const players = items.filter(({ removed }) => !removed).map(({ player }) => player);
  /** @type {[string, string][]} */
  const choices = players.map(({ id, name }) => {
    const isShared = players.some((other) => other.name === name && other.id !== id);
    return [id, isShared ? `${name} (${id})` : name];
  });
  return field(
    "Entrant",
    select({ name: "player", required: true }, [["", "Choose…"], ...choices]),
  );
}

/**
 * A dialog with one form, which stays open until the server has taken it.
 * @param {LiveTournament} live
 * @param {string} title
 * @param {Child} fields
 * @param {(value: (name: string) => string) => Promise<Tournament>} send
 * @param {string} verb
 */
function ask(live, title, fields, send, verb) {
  return dialog(title, (close) =>
    form(
      async (value) => {
        const changed = await send(value);
        close();
        await live.show(changed);
      },
      fields,
      h("div.actions", h("button.primary", verb)),
    ),
  );
}
