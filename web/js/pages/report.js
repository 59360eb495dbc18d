// Reporting and blocking a player, from their profile or from a table.

import { blocks } from "../api/blocks.js";
import { call } from "../api/client.js";
import { field, form } from "../ui/controls.js";
import { dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { introduced } from "./introduction.js";

const LONGEST_REASON = 500;

export const BLOCK_EFFECTS = `You see no chat from someone whom you block, and are never matched with
  them. They cannot invite you, or join tables that you host.`;

/** @typedef {{id: string, name: string}} Named */

/**
 * @param {Named} player
 * @param {string} [game] The id of a game in which the viewer has a seat. Its chat is the evidence.
 */
export async function reportOrBlock(player, game) {
  if (!(await introduced())) return;
  await blocks.load();
  const isBlocked = blocks.has(player.id);
  await dialog("Report or block", (close) => {
    /** @param {(name: string) => string} value */
    async function send(value) {
      const body = { player: player.id, reason: value("reason"), game };
      await call("post", "/v1/reports", { body });
      close();
      notify("Your report has gone to the moderators.");
    }
    const toggle = form(
      () => (isBlocked ? unblock(player) : block(player)).then(() => close()),
      h("p.hint", BLOCK_EFFECTS),
      h("div.row", h("button", isBlocked ? "Unblock" : "Block")),
    );
    const reason = { name: "reason", required: true, maxlength: LONGEST_REASON, autofocus: true };
    const hint = "Moderators get this, with their name and their last lines of chat with you.";
    return [
      h("h3", h("bdi", player.name)),
      form(
        send,
        field("What happened?", h("input", { ...reason, autocomplete: "off" }), hint),
        h("div.row", h("button.primary", "Send report")),
      ),
      h("hr"),
      toggle,
    ];
  });
}

/** @param {Named} player */
export async function block({ id, name }) {
  await blocks.add(id);
  notify("You have blocked ", h("bdi", name), ".");
}

/** @param {Named} player */
export async function unblock({ id, name }) {
  await blocks.remove(id);
  notify("You no longer block ", h("bdi", name), ".");
}
