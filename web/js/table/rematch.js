// The way from a game that is over to the next: asking for a rematch, and answering.

import { call } from "../api/client.js";
import { session } from "../api/session.js";
import { gameLink, goToGame } from "../router.js";
import { toTournament } from "../tournaments/words.js";
import { action } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { seatName } from "./scene.js";

/** @typedef {import("./live.js").LiveGame} LiveGame */
/** @typedef {import("./surroundings.js").Surroundings} Surroundings */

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
  if (game.you === null || !game.state || deserted) return link("#/lobby", "Find a game");
  return (
    stage !== "offered" && h("button.primary", { onclick: action(() => join(live)) }, "Rematch")
  );
}

/** @param {LiveGame} live @param {Surroundings} around */
export function rematchOffer(live, around) {
  const stage = stageOf(live, around);
  const asker = live.events.findLast((event) => event.type === "rematch_offered");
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
      h("button.primary", { onclick: action(() => join(live)) }, "Accept"),
      h("button", { onclick: action(decline) }, "Decline"),
    ],
    stage === "declined" && h("p.hint", "You have no seat in the rematch."),
    stage === "withdrawn" && h("p.hint", "The rematch was called off."),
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
async function join({ where }) {
  goToGame(await call("post", "/v1/games/{game_id}/rematch", where));
}

/** @param {string} href @param {string} label */
const link = (href, label) => h("a.button", { href }, label);
