/**
 * A value that outlives a reload. Where the browser forbids storage, it lasts as long as the page.
 * @template T
 */
export class Stored {
  #area;
  #initial;
  #value;
  #kept = true;

  /**
   * @param {"localStorage" | "sessionStorage"} area
   * @param {string} name
   * @param {T} initial
   */
  constructor(area, name, initial) {
    this.key = `boardroom:${name}`;
    this.#area = area;
    this.#value = this.#initial = initial;
    this.reload();
  }

  /** @returns {T} The value as it is stored now, since another tab may have changed it. */
  reload() {
    try {
      if (this.#kept)
        this.#value = JSON.parse(window[this.#area].getItem(this.key) ?? "null") ?? this.#initial;
    } catch {
      // Forbidden or damaged, so the value stands.
    }
    return this.#value;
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
      this.#kept = false; // Storage is forbidden, or full.
    }
  }
}
