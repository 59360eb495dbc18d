// Figures and lists, as people read them.

const DOLLARS = new Intl.NumberFormat("en-US");
const UNITS = /** @type {const} */ ([
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
]);

/** @param {number} dollars */
export const money = (dollars) => `$${DOLLARS.format(dollars)}`;

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {string} id Such as `steady` or `round_up_100`. */
export const titled = (id) => id.charAt(0).toUpperCase() + id.slice(1).replaceAll("_", " ");

/** @param {number} rank A place at one table. */
export const ordinal = (rank) => rank + (["st", "nd", "rd"][rank - 1] ?? "th");

/**
 * "a, b and c", of text or of elements.
 * @template {Child} T
 * @param {T[]} items
 */
export function listed(items) {
  return items.flatMap((item, index) =>
    index === 0 ? [item] : [index === items.length - 1 ? " and " : ", ", item],
  );
}

/** @param {number} seconds Told in the largest unit that divides it. */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? UNITS[3];
  return count(seconds / size, unit);
}

/** @param {number} seconds */
export function ago(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS[3];
  return size === 1 ? "just now" : `${count(Math.floor(seconds / size), unit)} ago`;
}

/** @param {number} seconds Whole, and not negative. */
export function countdown(seconds) {
  const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours) return `${hours}h ${minutes % 60}m`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
