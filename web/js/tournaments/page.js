// A tournament's page: how it stands, the viewer's part in it, its tables and its standings.

import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { attention } from "../attention.js";
import { secondsUntil } from "../decisions/clock.js";
import { optionList } from "../pages/choices.js";
import { introduced } from "../pages/introduction.js";
import { card, playerLink } from "../pages/parts.js";
import { gameLink, giveUp } from "../router.js";
import { copyable } from "../table/invite.js";
import { every } from "../timers.js";
import { action } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs.js";
import { h, render } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { count, countdown, listed } from "../ui/words.js";
import { LiveTournament } from "./live.js";
import { moderatorButton, organiserCard, startButton } from "./organiser.js";
import { adjustmentsCard, roundCard, standingsCard } from "./results.js";
import {
  dateWords,
  isOver,
  progress,
  roundName,
  tournamentFacts,
  tournamentLink,
} from "./words.js";

const TICK_MS = 500;
const CANCELLED = {
  organiser: "The organiser called it off.",
  too_few_entrants: "Fewer than two had entered in time.",
  organiser_gone: "Its organiser has left the site.",
  expired: "It was never started.",
  operator: "A moderator stopped it.",
};

/** @type {import("../router.js").Page} */
export async function tournamentPage({ id, query, signal }) {
  const [invite, watch] = [query.get("invite"), query.get("watch")];
  const live = await LiveTournament.open(id, invite ?? watch, signal);
  const isScreen = query.has("screen");
  const page = h("div.page.tournament", { class: [isScreen && "big-screen"] });

  function draw() {
    const { tournament } = live;
    const code = tournament.watch_invite ?? watch ?? invite;
    const mayEnter = tournament.visibility === "public" || Boolean(invite ?? tournament.invite);
    const otherView = tournamentLink(id, { invite, watch, screen: isScreen ? null : "big" });
    attention.entitle(tournament.name);
    render(
      page,
      h(
        "div.page-head",
        h(
          "div.title",
          h("h1", h("bdi", tournament.name)),
          h("p.hint", tournamentFacts(tournament)),
        ),
        h(
          "a.button.chip.view",
          { href: otherView },
          isScreen ? "Leave the big screen" : "Big screen",
        ),
      ),
      h(
        "section.card.now",
        { "aria-label": "Now" },
        h("div", h("h2", { "aria-live": "polite" }, headline(live)), h("p", outlook(tournament))),
        h("div.wait", wait(tournament)),
        !isScreen && h("div.row.own", ownPart(live, mayEnter), startButton(live)),
      ),
      h("div.columns", roundCard(live, code), standingsCard(live, !isScreen)),
      adjustmentsCard(tournament),
      !isScreen && [organiserCard(live), about(live)],
    );
  }

  live.failures.listen(giveUp, signal);
  live.changes.listen(draw, signal);
  draw();
  const tick = () => render(page.querySelector(".wait") ?? h("div"), wait(live.tournament));
  every(TICK_MS, tick, signal);
  return page;
}

/** @param {LiveTournament} live */
function headline({ tournament, standings }) {
  const best = standings.items.filter(({ rank, removed }) => rank === 1 && !removed);
  if (tournament.status !== "finished" || !best.length || best.length > 3)
    return progress(tournament);
  const names = listed(best.map(({ player }) => h("bdi", player.name)));
  return [icon("crown"), " ", names, best.length > 1 ? " share the win" : " wins"];
}

/** @param {Api.Schemas["Tournament"]} tournament */
function outlook(tournament) {
  const { status, cancel_reason, games_left, entrant_count, round, next_round_at } = tournament;
  if (cancel_reason) return CANCELLED[cancel_reason];
  if (status === "finished") return "The standings are final.";
  if (games_left) return `${count(games_left, "game")} still being played.`;
  const entered = `${count(entrant_count, "entrant")}.`;
  const next = roundName(tournament, round + 1);
  if (next_round_at) return `${entered} ${next} starts ${dateWords(next_round_at)}.`;
  const byHand = status === "open" || (round > 0 && tournament.break_seconds === null);
  return byHand ? `${entered} ${next} starts when the organiser says.` : entered;
}

/** @param {Api.Schemas["Tournament"]} tournament */
function wait({ next_round_at }) {
  if (!next_round_at) return null;
  const seconds = Math.ceil(secondsUntil(next_round_at));
  const attributes = { role: "timer", "aria-label": "Time until the next round" };
  return h("b", attributes, seconds > 0 ? countdown(seconds) : "Starting…");
}

/** @param {LiveTournament} live @param {boolean} mayEnter Whether the viewer has any invite needed. */
function ownPart(live, mayEnter) {
  const { tournament, where } = live;
  const { you, round, rounds, table, open_to } = tournament;
  const tables = live.rounds.items.find(({ number }) => number === round)?.tables;
  const place = tables?.findIndex(({ game }) => game === you?.game) ?? -1;
  const isPlaying =
    you?.game && (tables ? tables[place]?.status === "playing" : tournament.games_left);
  const label = place < 0 ? "Go to your table" : `Go to your table, number ${place + 1}`;
  const toTable = isPlaying && h("a.button.primary", { href: gameLink(you.game ?? "") }, label);
  if (isOver(tournament)) return toTable;

  async function enter() {
    if (!(await introduced(table))) return;
    await live.show(await call("post", "/v1/tournaments/{tournament_id}/enter", where));
  }

  async function withdraw() {
    const cost = "You keep your points, and can enter again. A game that you are playing goes on.";
    if (round && !(await confirmed("Withdraw?", cost, "Withdraw"))) return;
    await live.show(await call("post", "/v1/tournaments/{tournament_id}/withdraw", where));
  }

  const hasRoundsLeft = round < rounds + Number(tournament.final);
  if (you?.status === "removed") return h("p", "The organiser has removed you.");
  if (you?.status === "entered") {
    return [
      toTable ||
        h("p", you.bye ? "You have the bye in this round, worth 6 points." : "You are in."),
      hasRoundsLeft && h("button", { onclick: action(withdraw) }, "Withdraw"),
    ];
  }
  const suits = ["any", `${session.me?.kind ?? "human"}s`].includes(open_to);
  const canEnter = mayEnter && suits && (you ? hasRoundsLeft : round < rounds);
  const missed = you?.status === "no_show";
  return [
    missed ? h("p", "You made no move in your last game, so you were withdrawn.") : toTable,
    canEnter && h("button.primary", { onclick: action(enter) }, you ? "Enter again" : "Enter"),
  ];
}

/** @param {LiveTournament} live */
function about(live) {
  const { tournament } = live;
  const { id, organiser, description, invite, watch_invite: watch, visibility, table } = tournament;
  const mayInvite = !isOver(tournament) && (visibility === "public" || invite);
  return card(
    "About",
    h("p", "Organised by ", playerLink(organiser), "."),
    description && h("p.description", h("bdi", description)),
    mayInvite && copyable("Invite link", tournamentLink(id, { invite })),
    watch && copyable("Link to watch", tournamentLink(id, { watch })),
    h(
      "p.hint",
      `A game gives 6 points times the share of opponents beaten. Equal points go by wins, and then
      by cash share: a player’s cash over their table’s mean.`,
    ),
    optionList(table.options),
    moderatorButton(live),
  );
}
