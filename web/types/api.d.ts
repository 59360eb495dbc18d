// Short names for the API's types. `npm run types` generates the two imported files from openapi/.

import type { components as Http, paths } from "./generated/http.js";
import type { components as Socket } from "./generated/socket.js";
import type { Refusal } from "../js/client/refusal.js";

/** Every schema of the OpenAPI file, by its name. */
export type Schemas = Http["schemas"];

export type Chain = Schemas["Chain"];
export type ChainView = Schemas["ChainView"];
export type Event = Schemas["Event"];
export type Game = Schemas["Game"];
export type GameSummary = Schemas["GameSummary"];
export type HandTile = Schemas["HandTile"];
export type HouseBot = Schemas["HouseBot"];
export type Me = Schemas["Me"];
export type MergerView = Schemas["MergerView"];
export type Move = Schemas["Move"];
export type NewGame = Schemas["NewGame"];
export type Options = Schemas["Options"];
export type OrderOutcome = Schemas["OrderOutcome"];
export type Orders = Schemas["Orders"];
export type Player = Schemas["Player"];
export type Preview = Schemas["Preview"];
export type Problem = Schemas["Problem"];
export type Profile = Schemas["Profile"];
export type Result = Schemas["Result"];
export type Ruleset = Schemas["Ruleset"];
export type Seat = Schemas["Seat"];
export type SeatPresence = Schemas["SeatPresence"];
export type Transfer = Schemas["Transfer"];
export type TurnWorth = Schemas["TurnWorth"];
export type View = Schemas["View"];

export type ClientMessage = Socket["schemas"]["ClientMessage"];
export type ServerMessage = Socket["schemas"]["ServerMessage"];

/** A game, and the events that led to it. */
export type Update = { game: Game; events: Event[] };

export interface Following {
  /** The `seq` of the last event that is not wanted. */
  after?: number;
  /** Lets an outsider watch a private game. */
  invite?: string;
}

/** What `Client.on` can listen for. */
export interface News {
  /** Everything that the socket brings. */
  message: ServerMessage;
  /** The server has stopped answering, or answers again. */
  online: boolean;
  /** The token has ended, and the client has let go of it. */
  ended: Refusal;
}

/** One member of a union that is tagged by `type`. */
export type Of<Union, Type> = Extract<Union, { type: Type }>;

export type Method = "get" | "post" | "put" | "patch" | "delete";

/** The routes that take a method. */
export type Route<M extends Method> = {
  [R in keyof paths]: paths[R][M] extends { responses: object } ? R : never;
}[keyof paths];

/** What a call may send. */
export type Input<M extends Method, R extends keyof paths> = paths[R][M] extends {
  parameters: { path?: infer Path; query?: infer Query; header?: infer Headers };
  requestBody?: infer Body;
}
  ? { path?: Path; query?: Query; headers?: Headers; body?: ContentOf<Body> }
  : never;

export type Body<M extends Method, R extends keyof paths> = paths[R][M] extends {
  requestBody?: infer Sent;
}
  ? ContentOf<NonNullable<Sent>>
  : never;

/** What a call answers when it succeeds. */
export type Output<M extends Method, R extends keyof paths> = paths[R][M] extends {
  responses: infer Answers;
}
  ? ContentOf<Answers[keyof Answers & (200 | 201 | 202 | 204)]>
  : never;

type ContentOf<Message> = Message extends { content: infer Content extends object }
  ? Content extends { "application/json": infer Json }
    ? Json
    : Blob
  : undefined;

export {};
