// The JavaScript client, for browsers and Node. What this file exports is public, and
// docs/javascript.md describes it. sdk/js packs this folder, so it imports nothing from outside.

export { Client } from "./client.js";
export { Refusal } from "./refusal.js";
