import { action } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";

/**
 * A list that grows by a page each time that the user asks for more.
 * @template T
 * @param {(cursor?: string) => Promise<{items: T[], next_cursor: string | null}>} load
 * @param {(items: T[]) => Child} view
 */
export async function paged(load, view) {
  const element = h("div.paged");
  /** @type {T[]} */
  const items = [];

  /** @param {string} [cursor] */
  async function extend(cursor) {
    const { items: more, next_cursor: next } = await load(cursor);
    items.push(...more);
    const button = next && h("button", { onclick: action(() => extend(next)) }, "Show more");
    render(element, view(items), button);
  }

  await extend();
  return element;
}
