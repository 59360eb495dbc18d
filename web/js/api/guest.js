// A guest has no password, so once their token is let go, no one can ever play their seats.

import { Refusal } from "../client/index.js";
import { call, where } from "./client.js";

/** Give up the guest's seats, so that no game starts with one of them, or waits for one. */
export async function giveUpSeats() {
  const query = { player: "me", limit: 100 };
  for (const { id, status, you } of (await call("get", "/v1/tournaments", { query })).items) {
    if (you?.status !== "entered" || !["open", "playing"].includes(status)) continue;
    const path = { tournament_id: id };
    await unlessGone(call("post", "/v1/tournaments/{tournament_id}/withdraw", { path }));
  }
  for (const { id } of await allGames({ invited: true })) await unlessGone(leave(id));
  for (const { id, you } of await allGames({ player: "me", status: "waiting" })) {
    // An organiser's table would be left without a host.
    await unlessGone(
      you === null ? call("post", "/v1/games/{game_id}/cancel", where(id)) : leave(id),
    );
  }
  // These are listed last, since a table may have started meanwhile.
  for (const { id, you } of await allGames({ player: "me", status: "playing" })) {
    if (you !== null) await unlessGone(call("post", "/v1/games/{game_id}/resign", where(id)));
  }
}

/** @param {string} id */
const leave = (id) => call("post", "/v1/games/{game_id}/leave", where(id));

/** @param {Api.Input<"get", "/v1/games">["query"]} query */
async function allGames(query) {
  /** @type {Api.GameSummary[]} */
  const games = [];
  /** @type {string | undefined} */
  let cursor;
  do {
    const page = await call("get", "/v1/games", { query: { ...query, cursor } });
    games.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return games;
}

/** @param {Promise<unknown>} request The game may have started or ended since it was listed. */
function unlessGone(request) {
  return request.catch((error) => {
    if (!(error instanceof Refusal) || error.retryAfter !== null) throw error;
  });
}
