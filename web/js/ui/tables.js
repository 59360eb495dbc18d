import { h } from "./dom.js";

/**
 * Where large text leaves a table no room, it scrolls sideways by itself, and the page does not.
 * @param {string} label
 * @param {HTMLElement} table
 */
export const scrollable = (label, table) =>
  h("div.scrollable", { role: "group", "aria-label": label, tabindex: 0 }, table);
