// Buttons and forms that do a thing once, however often they are pressed, and say why it failed.

import { Refusal } from "../client/index.js";
import { h } from "./dom.js";
import { notify, report } from "./notices.js";
import { inWords } from "./refusals.js";

const DOUBLE_TAP_MS = 400;

/** @type {WeakSet<EventTarget>} */
const busy = new WeakSet();
let lastTap = -Infinity;
/** @type {EventTarget | null} */
let lastStepped = null;

/**
 * A click handler. The server can answer between the two clicks of a double click, and the second
 * would then land on whatever has taken the button's place. So a second click never counts.
 * @param {(event: MouseEvent) => unknown} work
 */
export function action(work) {
  return async (/** @type {MouseEvent} */ event) => {
    const button = /** @type {EventTarget} */ (event.currentTarget);
    if (isSecondClick(event) || busy.has(button)) return;
    busy.add(button);
    try {
      await work(event);
    } catch (error) {
      report(error);
    } finally {
      busy.delete(button);
    }
  };
}

/**
 * A click handler for a button that people press several times running. A second click counts
 * here, unless the first was on a button that has since gone.
 * @param {() => unknown} work
 */
export function step(work) {
  return (/** @type {MouseEvent} */ event) => {
    if (event.detail > 1 && event.currentTarget !== lastStepped) return;
    lastStepped = event.currentTarget;
    work();
  };
}

/**
 * The attributes of a button that cannot be used now. It keeps the focus, and says why.
 * @param {string} reason
 */
export function disabled(reason) {
  return { "aria-disabled": true, title: reason, onclick: () => notify(reason) };
}

/** @param {MouseEvent} event */
function isSecondClick(event) {
  if (!(event instanceof PointerEvent && event.pointerType === "touch")) return event.detail > 1;
  // Not every browser counts taps.
  const soon = event.timeStamp - lastTap < DOUBLE_TAP_MS;
  lastTap = event.timeStamp;
  return soon;
}

/**
 * A form that shows its own refusals. Name its fields as the API does, and the one at fault gets
 * the focus.
 * @param {(value: (name: string) => string) => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
  const fault = h("p.fault", { role: "alert" });
  const element = h("form", children, fault);
  element.onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    fault.textContent = "";
    const values = new FormData(element);
    try {
      await submit((name) => String(values.get(name) ?? ""));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fault.textContent = inWords(error);
      const culprit = element.elements.namedItem(error.field ?? "");
      if (culprit instanceof HTMLElement) culprit.focus();
    } finally {
      element.ariaBusy = null;
    }
  };
  return element;
}

/**
 * @param {Child} label
 * @param {HTMLElement} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

/**
 * @param {Attributes} attributes
 * @param {[value: string | number, label: string][]} choices
 * @param {string | number} [chosen]
 */
export function select(attributes, choices, chosen) {
  const options = choices.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", attributes, options);
}

/**
 * @param {Child} label
 * @param {HTMLInputElement} box
 * @param {Child} [hint]
 */
export function checkbox(label, box, hint) {
  box.type = "checkbox";
  return h("label.check", box, h("span", label, hint && h("small", hint)));
}

/** @param {Event} event The value of the input or select that it came from. */
export const valueOf = (event) => /** @type {HTMLInputElement} */ (event.target).value;
