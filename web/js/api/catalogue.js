// What the server offers. Every chain, colour, price and board size on a page comes from here.

import { newClient } from "./client.js";

export const catalogue = {
  /** @type {Api.Ruleset[]} */
  rulesets: [],
  /** @type {Api.HouseBot[]} */
  bots: [],
  /** @type {Api.Schemas["Site"]} */
  site: { sign_up: "open", anonymous_reads: true, version: "", contact: null, mail: false },

  async load() {
    const [anyone, once] = [newClient(), { retrySeconds: 0 }];
    const [rulesets, bots, site] = await Promise.all([
      anyone.call("get", "/v1/rulesets", {}, once),
      anyone.call("get", "/v1/bots", {}, once),
      anyone.call("get", "/v1/site", {}, once),
    ]);
    [this.rulesets, this.bots, this.site] = [rulesets.items, bots.items, site];
  },

  /** @param {string} [id] Without one, the server's default. */
  ruleset(id) {
    const found = this.rulesets.find((ruleset) => !id || ruleset.id === id);
    if (!found) throw new Error(`The server has no ruleset "${id}". Reload the page.`);
    return found;
  },
};
