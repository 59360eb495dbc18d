// What a moderator can do, each with the dialog that asks how, and a word of what it did.

/** @import { Client } from "../client/index.js" */
import { Refusal } from "../client/index.js";
import { checkbox, field, form, select } from "../ui/controls.js";
import { confirmed, dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { lasting } from "../ui/sanctions.js";
import { count, duration } from "../ui/words.js";
import { paged } from "./paged.js";

/** @typedef {{id: string, name: string}} Named */
/** @typedef {(name: string) => string} Values */

const [HOUR, DAY] = [3600, 86400];
const LENGTHS = [HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];
const LONGEST_REASON = 500;

export class Moderator {
  #owner;
  #onChange;

  /**
   * @param {Client} owner It has a full token.
   * @param {(player?: string) => Promise<unknown>} onChange Gets the id of whoever was acted on.
   */
  constructor(owner, onChange) {
    this.#owner = owner;
    this.#onChange = onChange;
  }

  /** @param {Named} player */
  rename({ id, name }) {
    const input = h("input", { name: "name", value: name, required: true, autofocus: true });
    return this.#ask("Rename", id, field("New name", input), async (value) => {
      const request = { path: { player_id: id }, body: { name: value("name") } };
      const renamed = await this.#owner.call("patch", "/v1/admin/players/{player_id}", request);
      notify(h("bdi", name), " is now called ", h("bdi", renamed.name), ".");
    });
  }

  /** @param {Named} player */
  mute({ id, name }) {
    const effect = " plays on, but cannot chat, or write a name or a label.";
    const fields = [h("p", h("b", h("bdi", name)), effect), termsFields()];
    return this.#ask("Mute", id, fields, async (value) => {
      const request = { path: { player_id: id }, body: terms(value) };
      const muted = await this.#owner.call("post", "/v1/admin/players/{player_id}/mute", request);
      notify(h("bdi", name), " is muted", muted.mute && ` ${lasting(muted.mute)}`, ".");
    });
  }

  /** @param {Named} player */
  ban({ id, name }) {
    const fields = [
      h("p", h("b", h("bdi", name)), " resigns every game, and cannot play or log in."),
      termsFields(),
      checkbox("Erase their name and chat", h("input", { name: "erase" }), "There is no undo."),
    ];
    return this.#ask("Ban", id, fields, async (value) => {
      const erase = Boolean(value("erase"));
      const request = { path: { player_id: id }, body: { ...terms(value), erase } };
      const { ban } = await this.#owner.call("post", "/v1/admin/players/{player_id}/ban", request);
      const erased = erase && " Their name and chat are erased.";
      notify(h("bdi", name), " is banned", ban && ` ${lasting(ban)}`, ".", erased);
    });
  }

  /** @param {Named} player One who is banned. The ban's reason and end stay. */
  async erase({ id, name }) {
    const loss = [h("bdi", name), " loses their name, chat and labels. There is no undo."];
    if (!(await confirmed("Erase what they wrote?", loss, "Erase"))) return;
    const request = { path: { player_id: id }, body: { erase: true } };
    await this.#owner.call("post", "/v1/admin/players/{player_id}/ban", request);
    notify("The name and chat of ", h("bdi", name), " are erased.");
    await this.#onChange(id);
  }

  /** @param {Named} player One who is banned. */
  async refund({ id, name }) {
    const effect = [
      ["Everyone gets back the rating points that they lost to ", h("bdi", name)],
      ", whose own rating goes down to 1000 if it is higher. There is no undo.",
    ];
    if (!(await confirmed("Give their opponents’ losses back?", effect, "Give back"))) return;
    const route = "/v1/admin/players/{player_id}/refund";
    const { points, taken } = await this.#owner.call("post", route, { path: { player_id: id } });
    notify(
      points ? `Opponents got ${count(points, "point")} back.` : "No loss was left to give back.",
      taken > 0 && [" ", h("bdi", name), ` lost ${count(taken, "point")}.`],
    );
    await this.#onChange(id);
  }

  /** @param {Named} player */
  async unban({ id, name }) {
    const path = { player_id: id };
    await this.#owner.call("post", "/v1/admin/players/{player_id}/unban", { path });
    notify(h("bdi", name), " is no longer banned.");
    await this.#onChange(id);
  }

  /** @param {Named} player */
  async unmute({ id, name }) {
    const path = { player_id: id };
    await this.#owner.call("post", "/v1/admin/players/{player_id}/unmute", { path });
    notify(h("bdi", name), " is no longer muted.");
    await this.#onChange(id);
  }

  /** @param {Api.Schemas["ReportDetails"]} report */
  async close({ id, name }) {
    const path = { report_id: id };
    await this.#owner.call("post", "/v1/admin/reports/{report_id}/close", { path });
    notify("The report about ", h("bdi", name), " is closed.");
    await this.#onChange();
  }

  /**
   * Show a game's chat, with a way to call the game off if that can be done.
   * @param {string} id
   * @param {Api.Game["status"] | null} [status] As a report gives it, even for a private game.
   */
  async lookAt(id, status) {
    const path = { game_id: id };
    const chat = await paged(
      (cursor) => {
        const request = { path, query: { cursor, limit: 100 } };
        return this.#owner.call("get", "/v1/admin/games/{game_id}/chat", request);
      },
      (lines) => (lines.length ? chatLines(lines) : h("p.empty", "No one has said anything.")),
    );
    const barred = await this.#whyNotCallOff(id, status);
    await dialog("Chat", (close) => [
      chat.element,
      barred
        ? h("p.hint", barred)
        : form(
            async () => {
              const loss = "It ends now for everyone, with no result.";
              if (!(await confirmed("Call off the game?", loss, "Call it off"))) return;
              await this.#owner.call("post", "/v1/admin/games/{game_id}/abort", { path });
              close();
              notify("The game is called off.");
            },
            h("div.actions", h("button.danger", "Call off the game")),
          ),
    ]);
    await this.#onChange();
  }

  /** @param {string} id @param {Api.Game["status"] | null} [status] */
  async #whyNotCallOff(id, status) {
    if (isOver(status)) return "This game is over.";
    try {
      const game = await this.#owner.call("get", "/v1/games/{game_id}", { path: { game_id: id } });
      if (isOver(game.status)) return "This game is over.";
      return game.you !== null && "You play in this game, so you cannot call it off.";
    } catch (error) {
      // Other people's private games are hidden even from a moderator.
      if (error instanceof Refusal && error.code === "game_not_found") return false;
      throw error;
    }
  }

  /**
   * @param {string} verb
   * @param {string} player Their id.
   * @param {Child} fields
   * @param {(value: Values) => Promise<void>} work
   */
  async #ask(verb, player, fields, work) {
    const answer = await dialog(verb, (close) =>
      form(
        (value) => work(value).then(() => close("done")),
        fields,
        h("div.actions", h("button.primary", verb)),
      ),
    );
    if (answer) await this.#onChange(player);
  }
}

/** @param {Api.Game["status"] | null} [status] */
const isOver = (status) => status === "finished" || status === "aborted";

function termsFields() {
  /** @type {[number | string, string][]} */
  const lengths = LENGTHS.map((seconds) => [seconds, duration(seconds)]);
  const reason = h("input", { name: "reason", maxlength: LONGEST_REASON, autocomplete: "off" });
  return [
    field("For how long", select({ name: "seconds" }, [...lengths, ["", "Until lifted"]], DAY)),
    field("Reason", reason, "Optional. The player is shown it."),
  ];
}

/** @param {Values} value Of a form with `termsFields`. */
function terms(value) {
  return { reason: value("reason").trim() || null, seconds: Number(value("seconds")) || null };
}

/** @param {Api.Schemas["ChatLine"][]} lines */
export function chatLines(lines) {
  return h(
    "blockquote",
    lines.map(({ name, text }) => h("p", h("b", h("bdi", name)), ": ", h("bdi", text))),
  );
}
