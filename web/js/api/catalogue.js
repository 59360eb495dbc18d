// What the server offers. Every chain, colour, price and board size on a page comes from here.

import { call } from "./client.js";

export const catalogue = {
  /** @type {Api.Ruleset[]} */
  rulesets: [],
  /** @type {Api.HouseBot[]} */
  bots: [],

  async load() {
    const once = { retrySeconds: 0 };
    const both = await Promise.all([
      call("get", "/v1/rulesets", {}, once),
      call("get", "/v1/bots", {}, once),
    ]);
    this.rulesets = both[0].items;
    this.bots = both[1].items;
  },

  /** @param {string} [id] Without one, the server's default. */
  ruleset(id) {
    const found = this.rulesets.find((ruleset) => !id || ruleset.id === id);
    if (!found) throw new Error(`The server has no ruleset "${id}". Reload the page.`);
    return found;
  },
};
