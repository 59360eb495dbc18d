// Pages live after the `#`. So any static host can serve them under any path, and an invite in a
// link is never sent to that host.

import { attention } from "./attention.js";
import { troublePage } from "./pages/trouble.js";
import { Topic } from "./client/topic.js";
import { Stored } from "./stored.js";
import { byId, h } from "./ui/dom.js";

/**
 * @typedef {object} Visit
 * @property {string} id What stood for `:id` in the path.
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborts when the user leaves.
 */
/** @typedef {(visit: Visit) => Node | Promise<Node>} Page */

/** What clings to a link that is copied out of a sentence. */
const STRAY_END = /(%20|%22|%3E|[.,;:!)\]'])+$/i;

/** @type {Record<string, [title: string, page: Page]>} */
let routes = {};
let visit = new AbortController();

/** The last page before the account's or a mailed link's, with any invite. Logging in leads back to it. */
export const cameFrom = new Stored("sessionStorage", "came-from", "");

export const navigations = new Topic();

/** @param {typeof routes} pages By path. `*` is for any other. */
export function startRouter(pages) {
  routes = pages;
  addEventListener("hashchange", async () => {
    await refresh();
    scrollTo(0, 0);
    // As after a real navigation, keyboards and screen readers start from the new page's top.
    if (!byId("page").contains(document.activeElement)) byId("page").focus({ preventScroll: true });
  });
  return refresh();
}

/** Build the current page afresh. */
export async function refresh() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [path = "", query] = location.hash.replace(/^#\/?/, "").replace(STRAY_END, "").split("?");
  const [section, id = ""] = path.split("/");
  const route = routes[id ? `/${section}/:id` : `/${section}`] ?? routes["*"];
  if (!route) return;
  const [title, page] = route;
  if (section !== "account" && section !== "email") cameFrom.value = section ? location.hash : "";
  attention.entitle(title);
  navigations.tell();

  const show = (/** @type {Node} */ node) => signal.aborted || byId("page").replaceChildren(node);
  show(h("p.loading", { role: "status" }, "Loading…"));
  try {
    show(await page({ id, query: new URLSearchParams(query), signal }));
  } catch (error) {
    if (!signal.aborted) giveUp(error);
  }
}

/**
 * Replace the current page with the reason why it cannot go on.
 * @param {unknown} error
 */
export function giveUp(error) {
  visit.abort();
  visit = new AbortController();
  byId("page").replaceChildren(troublePage(error, refresh, visit.signal));
}

/**
 * @param {string} id
 * @param {{invite?: string | null, watch?: string | null}} [codes] For a private game: the code
 *   that gives a seat, or the one that only shows the game.
 */
export function gameLink(id, { invite, watch } = {}) {
  const query = invite ? { invite } : watch ? { watch } : null;
  return `#/games/${id}${query ? `?${new URLSearchParams(Object.entries(query))}` : ""}`;
}

/** @param {string} id */
export const isAtGame = (id) => location.hash.split("?")[0] === gameLink(id);

/** @param {string} link Another address for the current page, which is not built again. */
export function replaceAddress(link) {
  history.replaceState(null, "", link);
  cameFrom.value = link;
}

/** @param {{id: string}} game */
export function goToGame({ id }) {
  if (isAtGame(id)) void refresh();
  else location.hash = gameLink(id);
}

/** @param {{id: string}} player */
export const profileLink = ({ id }) => `#/players/${id}`;
