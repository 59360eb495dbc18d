// Short names for the API's types. `npm run types` generates the two imported files from openapi/.

import type { components as Http, paths } from "../../node_modules/.boardroom/http.js";
import type { components as Socket } from "../../node_modules/.boardroom/socket.js";

type Schemas = Http["schemas"];
type JsonIn<Message> = Message extends { content: { "application/json": infer Json } }
  ? Json
  : undefined;

declare global {
  namespace Api {
    type Chain = Schemas["Chain"];
    type ChainView = Schemas["ChainView"];
    type Event = Schemas["Event"];
    type Game = Schemas["Game"];
    type GameSummary = Schemas["GameSummary"];
    type HandTile = Schemas["HandTile"];
    type HouseBot = Schemas["HouseBot"];
    type Me = Schemas["Me"];
    type MergerView = Schemas["MergerView"];
    type Move = Schemas["Move"];
    type NewGame = Schemas["NewGame"];
    type Options = Schemas["Options"];
    type Preview = Schemas["Preview"];
    type Problem = Schemas["Problem"];
    type Profile = Schemas["Profile"];
    type Result = Schemas["Result"];
    type Ruleset = Schemas["Ruleset"];
    type Seat = Schemas["Seat"];
    type Transfer = Schemas["Transfer"];
    type TurnWorth = Schemas["TurnWorth"];
    type View = Schemas["View"];

    type ClientMessage = Socket["schemas"]["ClientMessage"];
    type ServerMessage = Socket["schemas"]["ServerMessage"];

    /** One member of a union that is tagged by `type`. */
    type Of<Union, Type> = Extract<Union, { type: Type }>;

    type Method = "get" | "post" | "patch" | "delete";

    /** The routes that take a method. */
    type Route<M extends Method> = {
      [R in keyof paths]: paths[R][M] extends { responses: object } ? R : never;
    }[keyof paths];

    /** What a call may send. */
    type Input<M extends Method, R extends keyof paths> = paths[R][M] extends {
      parameters: { path?: infer Path; query?: infer Query; header?: infer Headers };
      requestBody?: infer Body;
    }
      ? { path?: Path; query?: Query; headers?: Headers; body?: JsonIn<Body> }
      : never;

    /** What a call answers when it succeeds. */
    type Output<M extends Method, R extends keyof paths> = paths[R][M] extends {
      responses: infer Answers;
    }
      ? JsonIn<Answers[keyof Answers & (200 | 201 | 204)]>
      : never;
  }
}
