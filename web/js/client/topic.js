/**
 * News of one kind, for whoever listens.
 * @template [T=void]
 */
export class Topic {
  /** @type {Set<(news: T) => void>} */
  #listeners = new Set();

  /**
   * @param {(news: T) => void} listener
   * @param {AbortSignal} [signal] Ends the listening. A page passes its own.
   */
  listen(listener, signal) {
    if (signal?.aborted) return;
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @param {T} news */
  tell(news) {
    for (const listener of [...this.#listeners]) listener(news);
  }
}
