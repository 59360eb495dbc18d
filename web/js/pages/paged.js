import { action } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";

/**
 * A list that grows by a page each time that the user asks for more.
 * @template T
 * @param {(cursor?: string) => Promise<{items: T[], next_cursor: string | null}>} load
 * @param {(items: T[]) => Child} view
 * @returns {Promise<{element: HTMLElement, reload: () => Promise<void>}>} `reload` reads again as
 *   many pages as are shown.
 */
export async function paged(load, view) {
  const element = h("div.paged");
  let latest = 0;
  let wanted = 1;

  /** @param {T[][]} pages Those to keep. @param {string} [cursor] */
  async function read(pages, cursor) {
    const asked = ++latest;
    do {
      const { items, next_cursor } = await load(cursor);
      [pages, cursor] = [[...pages, items], next_cursor ?? undefined];
    } while (cursor && pages.length < wanted);
    if (asked !== latest) return;
    const more = action(() => {
      wanted = pages.length + 1;
      return read(pages, cursor);
    });
    render(element, view(pages.flat()), cursor && h("button", { onclick: more }, "Show more"));
  }

  const reload = () => read([]);
  await reload();
  return { element, reload };
}
