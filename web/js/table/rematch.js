// The way from a game that is over to the next: asking for a rematch, and answering.

import { call } from "../api/client.js";
import { ratedWait } from "../api/rated-wait.js";
import { session } from "../api/session.js";
import { Refusal } from "../client/index.js";
import { ratedWaitWords } from "../pages/game-lists.js";
import { gameLink, goToGame } from "../router.js";
import { toTournament } from "../tournaments/words.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { inWords } from "../ui/refusals.js";
import { seatName } from "./scene.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */
/** @typedef {import("./surroundings.js").Surroundings} Surroundings */

const OFFERS_BY_ONE_PLAYER = 2;

/** The server's refusal, which holds until another rematch is offered.
 * @type {WeakMap<LiveGame, {rematch: string | null, words: string}>} */
const refused = new WeakMap();

/** @param {LiveGame} live @param {Surroundings} around */
export function rematchButton(live, around) {
  const { game, where } = live;
  const [stage, next] = [stageOf(live, around), game.rematch];
  if (next && stage === "joined") return link(gameLink(next), "Go to the rematch");
  if (next && (stage === "others" || stage === "declined")) {
    return link(gameLink(next, { watch: where.query.invite }), "Watch the rematch");
  }
  if (game.tournament) return toTournament(live, "Back to the tournament");
  const others = game.seats.filter(({ seat, house_bot }) => seat !== game.you && !house_bot);
  const deserted = others.length > 0 && others.every(({ gone }) => gone);
  const barred = deserted || whyNoRematch(live, around);
  if (game.you === null || !game.state || barred) return link("#/lobby", "Find a game");
  return (
    stage !== "offered" && h("button.primary", { onclick: action(() => join(live)) }, "Rematch")
  );
}

/** @param {LiveGame} live @param {Surroundings} around */
export function rematchOffer(live, around) {
  const stage = stageOf(live, around);
  const asker = live.events.findLast((event) => event.type === "rematch_offered");
  const barred = whyNoRematch(live, around);
  const path = { game_id: live.game.rematch ?? "" };
  const decline = () => call("post", "/v1/games/{game_id}/leave", { path });
  return h(
    "div.offer",
    { role: "status", class: [stage === "offered" && "open"] },
    stage === "offered" && [
      h(
        "p",
        asker ? h("bdi.name", seatName(live.game, asker.seat)) : "Someone",
        " offers a rematch.",
      ),
      !barred && h("button.primary", { onclick: action(() => join(live)) }, "Accept"),
      h("button", { onclick: action(decline) }, "Decline"),
    ],
    stage === "declined" && h("p.hint", "You have no seat in the rematch."),
    stage === "withdrawn" && h("p.hint", "The rematch was called off."),
    barred && h("p.hint", barred),
  );
}

/** @param {LiveGame} live @param {Surroundings} around Why asking for one is sure to be refused. */
function whyNoRematch(live, around) {
  const [{ game, events }, stage] = [live, stageOf(live, around)];
  if (game.you === null || game.tournament || stage === "joined") return null;
  if (game.rated && ratedWait.until) return ratedWaitWords(ratedWait.until);
  const refusal = refused.get(live);
  if (refusal?.rematch === game.rematch) return refusal.words;
  const others = game.seats.filter(({ seat, house_bot }) => seat !== game.you && !house_bot);
  if (stage !== "withdrawn" || !others.length) return null;
  const offers = events.filter((event) => event.type === "rematch_offered");
  const departures = (around.rematch?.events ?? [])
    .filter((event) => event.type === "player_left" || event.type === "invitation_declined")
    .filter(({ by, removed }) => by === "player" && !removed);
  // One who leaves a rematch of their own has withdrawn it, and not declined it.
  const hasDeclined = (/** @type {Api.Seat} */ { seat, player }) =>
    seat !== offers.at(-1)?.seat && departures.some((event) => event.player === player.id);
  if (others.every(hasDeclined)) return "The others have declined. They can still ask you.";
  const withdrawn = offers.filter(({ seat }) => seat === game.you).length;
  return (
    withdrawn >= OFFERS_BY_ONE_PLAYER && "You have withdrawn two offers. The others can still ask."
  );
}

/** @param {LiveGame} live @param {Surroundings} around Where the viewer stands with the rematch. */
function stageOf({ game }, { rematch }) {
  const next = rematch?.game;
  if (!next || next.id !== game.rematch) return "none";
  if (next.status === "aborted" && !next.state) return "withdrawn";
  if (next.you !== null) return "joined";
  if (next.held_seats.some(({ player }) => player.id === session.me?.id)) return "offered";
  return game.you === null ? "others" : "declined";
}

/** @param {LiveGame} live Asking for a rematch and accepting one are the same request. */
async function join(live) {
  const { rematch } = live.game;
  try {
    goToGame(await call("post", "/v1/games/{game_id}/rematch", live.where));
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "rematch_declined")) throw error;
    refused.set(live, { rematch, words: inWords(error) });
    live.changes.tell();
  }
}

/** @param {string} href @param {string} label */
const link = (href, label) => h("a.button", { href }, label);
