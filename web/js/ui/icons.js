import { h } from "./dom.js";

/** Outlines on a grid of 24 by 24. */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  bot: "M5 9h14v10H5zM12 9V5M9.5 13v2M14.5 13v2M2 13v2M22 13v2",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2",
  close: "M6 6l12 12M18 6L6 18",
  crown: "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
  down: "M5 9l7 7 7-7",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  forward: "M9 5l7 7-7 7",
  merge: "M3 6l6 6-6 6M21 6l-6 6 6 6",
  minus: "M5 12h14",
  pause: "M8 5v14M16 5v14",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4 21c1-8 15-8 16 0",
  play: "M7 5l12 7-12 7z",
  plus: "M5 12h14M12 5v14",
  safe: "M12 2l8 3v7c0 5-4 8-8 10-4-2-8-5-8-10V5z",
  settings: "M3 7h10M19 7h2M3 17h2M11 17h10M16 4a3 3 0 1 0 .01 0M8 14a3 3 0 1 0 .01 0",
  undo: "M8 5L3 10l5 5M3 10h12a5 5 0 0 1 0 10h-3",
  up: "M5 15l7-7 7 7",
};

/**
 * @param {keyof typeof PATHS} name
 * @param {string} [label] For an icon that says something which the text around it does not.
 */
export function icon(name, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  const attributes = { class: [`icon-${name}`], viewBox: "0 0 24 24", ...meaning };
  return h("svg.icon", attributes, h("path", { d: PATHS[name] }));
}
