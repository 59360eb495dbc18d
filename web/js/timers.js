/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/**
 * @param {number} milliseconds
 * @param {() => void} tick
 * @param {AbortSignal} signal Ends the ticking.
 */
export function every(milliseconds, tick, signal) {
  if (signal.aborted) return;
  const timer = setInterval(tick, milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
}
