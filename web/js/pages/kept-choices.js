// A form's choices outlive a visit to the account's page, from which logging in leads back.

import { Stored } from "../stored.js";

/** @typedef {{page: string, choices: [name: string, value: string | boolean][]}} Kept */

const kept = new Stored("sessionStorage", "choices", /** @type {Kept | null} */ (null));

/**
 * @param {AbortSignal} signal The page's.
 * @param {HTMLFormElement} form Its choices are made again in order, each with its `change` event.
 */
export function keepChoices(signal, form) {
  const page = location.hash;
  if (kept.value?.page === page) {
    for (const [name, value] of kept.value.choices) choose(form.elements.namedItem(name), value);
    kept.value = null;
  }
  signal.addEventListener("abort", () => {
    if (![page, "#/account"].includes(location.hash)) return;
    const controls = [...form.elements].filter(isControl).filter(({ name }) => name);
    kept.value = { page, choices: controls.map((control) => [control.name, choiceIn(control)]) };
  });
  return form;
}

/** @param {unknown} element */
const isControl = (element) =>
  element instanceof HTMLInputElement || element instanceof HTMLSelectElement;

/** @param {HTMLInputElement | HTMLSelectElement} control */
const choiceIn = (control) =>
  "checked" in control && control.type === "checkbox" ? control.checked : control.value;

/** @param {unknown} control @param {string | boolean} value */
function choose(control, value) {
  if (!isControl(control) || control.disabled || choiceIn(control) === value) return;
  Object.assign(control, typeof value === "boolean" ? { checked: value } : { value });
  control.dispatchEvent(new Event("change", { bubbles: true }));
}
