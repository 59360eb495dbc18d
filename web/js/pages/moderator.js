// What a moderator can do, each with the dialog that asks how.

/** @import { Client } from "../client/index.js" */
import { checkbox, field, form } from "../ui/controls.js";
import { confirmed, dialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { paged } from "./paged.js";

/** @typedef {{id: string, name: string}} Named */

export class Moderator {
  #owner;
  #onChange;

  /**
   * @param {Client} owner It has a full token.
   * @param {() => Promise<unknown>} onChange
   */
  constructor(owner, onChange) {
    this.#owner = owner;
    this.#onChange = onChange;
  }

  /** @param {Named} player */
  rename({ id, name }) {
    const input = h("input", { name: "name", value: name, required: true, autofocus: true });
    return this.#ask("Rename", field("New name", input), async (value) => {
      const request = { path: { player_id: id }, body: { name: value("name") } };
      await this.#owner.call("patch", "/v1/admin/players/{player_id}", request);
    });
  }

  /** @param {Named} player */
  ban({ id, name }) {
    const fields = [
      h("p", h("b", h("bdi", name)), " is logged out, resigns every game, and cannot log in."),
      checkbox("Erase their name and chat", h("input", { name: "erase" }), "There is no undo."),
    ];
    return this.#ask("Ban", fields, async (value) => {
      const request = { path: { player_id: id }, body: { erase: Boolean(value("erase")) } };
      await this.#owner.call("post", "/v1/admin/players/{player_id}/ban", request);
      notify(h("bdi", name), " is banned.");
    });
  }

  /** @param {Named} player */
  async unban({ id }) {
    const path = { player_id: id };
    await this.#owner.call("post", "/v1/admin/players/{player_id}/unban", { path });
    await this.#onChange();
  }

  /** @param {{id: string}} report */
  async close({ id }) {
    const path = { report_id: id };
    await this.#owner.call("post", "/v1/admin/reports/{report_id}/close", { path });
    await this.#onChange();
  }

  /** @param {string} id A game, whose chat is shown with a way to call it off. */
  async lookAt(id) {
    const path = { game_id: id };
    const chat = await paged(
      (cursor) => {
        const request = { path, query: { cursor, limit: 100 } };
        return this.#owner.call("get", "/v1/admin/games/{game_id}/chat", request);
      },
      (lines) => (lines.length ? chatLines(lines) : h("p.empty", "No one has said anything.")),
    );
    await dialog("Chat", (close) => [
      chat.element,
      form(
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

  /**
   * @param {string} verb
   * @param {Child} fields
   * @param {(value: (name: string) => string) => Promise<void>} work
   */
  async #ask(verb, fields, work) {
    const answer = await dialog(verb, (close) =>
      form(
        (value) => work(value).then(() => close("done")),
        fields,
        h("div.actions", h("button.primary", verb)),
      ),
    );
    if (answer) await this.#onChange();
  }
}

/** @param {Api.Schemas["ChatLine"][]} lines */
export function chatLines(lines) {
  return h(
    "blockquote",
    lines.map(({ name, text }) => h("p", h("b", h("bdi", name)), ": ", h("bdi", text))),
  );
}
