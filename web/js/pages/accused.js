// The details of reported players. They are kept, since the reports are read every few seconds.

/** @import { Client } from "../client/index.js" */
import { Refusal } from "../client/index.js";

/** Another moderator's mute or renaming shows in a report within this time. */
const DETAILS_KEPT_MS = 120_000;

export class Accused {
  /** @type {Map<string, {standing: string, at: number, details: Promise<Api.Schemas["PlayerDetails"] | undefined>}>} */
  #known = new Map();
  #owner;

  /** @param {Client} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  /** @param {Api.Schemas["ReportDetails"]} report Gives nothing for a deleted player. */
  of({ player, standing = "active" }) {
    if (standing === "deleted") return undefined;
    const known = this.#known.get(player);
    if (known?.standing === standing && Date.now() - known.at < DETAILS_KEPT_MS)
      return known.details;
    const details = this.#owner
      .call("get", "/v1/admin/players/{player_id}", { path: { player_id: player } })
      .catch((error) => {
        this.forget(player);
        if (error instanceof Refusal && error.code === "player_not_found") return undefined;
        throw error;
      });
    this.#known.set(player, { standing, at: Date.now(), details });
    return details;
  }

  /** @param {string} player */
  forget(player) {
    this.#known.delete(player);
  }
}
