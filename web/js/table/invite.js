import { gameLink } from "../router.js";
import { action, field } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";

/** @param {Api.Game} game The link that lets others in. It keeps this page's `?server=`. */
export function inviteLink({ id, invite, visibility }) {
  if (visibility === "private" && !invite) return null;
  const { href } = new URL(gameLink(id, invite), location.href);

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
    field("Invite link", h("input", { readonly: true, value: href })),
    h("button", { onclick: action(copy) }, "Copy"),
  );
}
