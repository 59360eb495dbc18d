// The links that a game's players pass on. They keep this page's `?server=`.

import { gameLink } from "../router.js";
import { action, field } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";

/** @param {Api.Game} game The link that gives a free seat, if the viewer has it to give. */
export function inviteLink({ id, invite, visibility }) {
  return (visibility === "public" || invite) && copyable("Invite link", gameLink(id, { invite }));
}

/** @param {Api.Game} game The link that shows it. For a private game, it gives no seat. */
export function watchLink({ id, watch_invite: watch, visibility }) {
  return (visibility === "public" || watch) && copyable("Link to watch", gameLink(id, { watch }));
}

/** @param {string} label @param {string} link */
export function copyable(label, link) {
  const { href } = new URL(link, location.href);

  /** @param {MouseEvent} event */
  async function copy({ target }) {
    /** @type {Element} */ (target).parentElement?.querySelector("input")?.select();
    try {
      await navigator.clipboard.writeText(href);
      notify("The link is copied.");
    } catch {
      notify("This browser will not copy for a page. The link is selected, for you to copy.");
    }
  }

  return h(
    "div.entry",
    field(label, h("input", { readonly: true, value: href })),
    h("button", { "aria-label": `Copy the ${label.toLowerCase()}`, onclick: action(copy) }, "Copy"),
  );
}
