// Lets the web client's modules write `Api.Game` with no import.

export type * from "./api.js";
export as namespace Api;
