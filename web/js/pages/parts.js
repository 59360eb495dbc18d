// Small things that several pages are made of.

import { client } from "../api/client.js";
import { profileLink } from "../router.js";
import { h } from "../ui/dom.js";
import { ago } from "../ui/words.js";

/**
 * @param {string} heading
 * @param {Child[]} content
 */
export function card(heading, ...content) {
  return h("section.card", { "aria-label": heading }, h("h2", heading), content);
}

/**
 * A list whose rows each say something, and then offer what can be done about it.
 * @template T
 * @param {T[]} items
 * @param {Child} none What to say if there are no items.
 * @param {(item: T) => [about: Child, controls?: Child]} row
 */
export function rows(items, none, row) {
  if (!items.length) return h("p.empty", none);
  return h(
    "ul.rows",
    items
      .map(row)
      .map(([about, controls]) => h("li", h("div.about", about), h("div.row", controls))),
  );
}

/** @param {{id: string, name: string}} player */
export const playerLink = (player) => h("a", { href: profileLink(player) }, h("bdi", player.name));

/** @param {string} moment As the API writes it. */
export function when(moment) {
  const attributes = { datetime: moment, title: new Date(moment).toLocaleString() };
  return h("time", attributes, ago((client.now() - Date.parse(moment)) / 1000));
}
