/**
 * A value that outlives a reload. Where the browser forbids storage, it lasts as long as the page.
 * @template T
 */
export class Stored {
  #area;
  #value;

  /**
   * @param {"localStorage" | "sessionStorage"} area
   * @param {string} name
   * @param {T} initial
   */
  constructor(area, name, initial) {
    this.key = `boardroom:${name}`;
    this.#area = area;
    this.#value = initial;
    try {
      this.#value = JSON.parse(window[area].getItem(this.key) ?? "null") ?? initial;
    } catch {
      // Forbidden or damaged, so the initial value stands.
    }
  }

  /** @returns {T} */
  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    try {
      if (value === null || value === "") window[this.#area].removeItem(this.key);
      else window[this.#area].setItem(this.key, JSON.stringify(value));
    } catch {
      // Forbidden or full.
    }
  }
}
