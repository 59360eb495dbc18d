// The parts of the account's page that show where it is used, whom it blocks, and what is stored.

import { blocks } from "../api/blocks.js";
import { call } from "../api/client.js";
import { action } from "../ui/controls.js";
import { h, render, saveAs } from "../ui/dom.js";
import { card, playerLink, rows, when } from "./parts.js";
import { asOwner } from "./password.js";
import { BLOCK_EFFECTS, unblock } from "./report.js";

export async function sessions() {
  const list = h("div.stack");

  /** @param {string} verb @param {Api.Schemas["TokenInfo"][]} tokens */
  const end = (verb, tokens) =>
    action(async () => {
      await asOwner(verb, async (owner) => {
        const { items: live } = await owner.call("get", "/v1/tokens");
        for (const { id } of tokens.filter(({ id }) => live.some((token) => token.id === id))) {
          await owner.call("delete", "/v1/tokens/{token_id}", { path: { token_id: id } });
        }
      });
      await show();
    });

  async function show() {
    const { items } = await call("get", "/v1/tokens");
    const others = items.filter(({ current }) => !current);
    render(
      list,
      rows(items, "", (token) => [
        [
          h("b", h("bdi", token.device ?? "Unknown device")),
          h(
            "small",
            "Logged in ",
            when(token.created_at),
            token.used_at && [" · last used ", when(token.used_at)],
          ),
          h("small", token.scope === "full" ? "Can play, and change the account" : "Can play"),
        ],
        token.current
          ? h("span.tag", "This browser")
          : h("button", { onclick: end("End session", [token]) }, "End"),
      ]),
      others.length > 1 && h("button", { onclick: end("End sessions", others) }, "End all others"),
    );
  }

  await show();
  return card("Sessions", h("p.hint", "The browsers and programs that are logged in."), list);
}

export async function blocked() {
  const list = h("div");
  async function show() {
    const items = await blocks.load();
    render(
      list,
      rows(items, "You have blocked no one.", (player) => [
        playerLink(player),
        h("button", { onclick: action(() => unblock(player).then(show)) }, "Unblock"),
      ]),
    );
  }
  await show();
  return card("Blocked", h("p.hint", BLOCK_EFFECTS), list);
}

export function myData() {
  const download = () =>
    asOwner("Download", async (owner) => save(await owner.call("get", "/v1/me/export")));
  return card(
    "My data",
    h("p.hint", "Your profile, games, chat, ratings, blocks and reports, as one JSON file."),
    h("div.row", h("button", { onclick: action(download) }, "Download my data")),
  );
}

/** @param {Api.Schemas["Export"]} data */
function save(data) {
  const file = new Blob([JSON.stringify(data, null, 2)], { type: "application/json" });
  saveAs("boardroom-export.json", file);
}
