// Compiled, never run: calls that the generated types must allow, and some that they must not.

import createClient from "openapi-fetch";
import type { components, paths } from "./generated/boardroom.js";

type Schemas = components["schemas"];

const api = createClient<paths>();

/** The four requests at the top of the README, with the same bodies. */
export async function theReadmesCalls() {
  const signedUp = await api.POST("/v1/players", { body: { name: "ada" } });
  const headers = { Authorization: `Bearer ${signedUp.data!.token}` };
  const created = await api.POST("/v1/games", {
    headers,
    body: { seats: 2, bots: ["steady"], ruleset: "too-big-to-fail", first_seat: 0 },
  });
  const params = { path: { game_id: created.data!.id } };
  const game = await api.GET("/v1/games/{game_id}", { headers, params });
  const move = game.data!.legal_moves.find(({ type }) => type === "place")!;
  await api.POST("/v1/games/{game_id}/moves", { headers, params, body: { move_number: 0, move } });
}

export const shortest: Schemas["ClientMessage"][] = [
  { type: "ping" },
  { type: "watch", game: "id" },
  { type: "move", game: "id", move_number: 0, move: { type: "buy" } },
];

export function tilesPlaced(message: Schemas["ServerMessage"]): string[] {
  if (message.type !== "game") return [];
  return message.events.flatMap((event) => (event.type === "tile_placed" ? [event.tile] : []));
}

export async function codeOfARefusal(): Promise<string | undefined> {
  return (await api.GET("/v1/me")).error?.code;
}

export async function mistakes() {
  // @ts-expect-error: a game needs `seats`.
  await api.POST("/v1/games", { body: { bots: ["steady"] } });
  // @ts-expect-error: a tile is placed by name.
  const move: Schemas["MoveInput"] = { type: "place" };
  // @ts-expect-error: only the server says hello.
  const hello: Schemas["ClientMessage"]["type"] = "hello";
}
