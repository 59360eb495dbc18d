import { applyTheme, preferences } from "../preferences.js";
import { chime } from "./chime.js";
import { checkbox, field, select, valueOf } from "./controls.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { canNotify, isNotifying, setNotifying } from "./notifications.js";

/** @type {[string, string][]} */
const THEMES = [
  ["auto", "Same as this device"],
  ["light", "Light"],
  ["dark", "Dark"],
];

/** @type {[number, string][]} */
const PACES = [
  [1200, "Slow"],
  [650, "Normal"],
  [250, "Quick"],
  [0, "Instant"],
];

export function showSettings() {
  const { theme, pace, sound, confirmTurn } = preferences;
  const setTheme = (/** @type {Event} */ event) => {
    theme.value = valueOf(event);
    applyTheme();
  };
  const setPace = (/** @type {Event} */ event) => (pace.value = Number(valueOf(event)));
  const setSound = () => {
    sound.value = !sound.value;
    if (sound.value) chime();
  };
  const setConfirmTurn = () => (confirmTurn.value = !confirmTurn.value);
  return dialog("Settings", () => [
    field("Theme", select({ onchange: setTheme }, THEMES, theme.value)),
    field("Speed of bots’ moves", select({ onchange: setPace }, PACES, pace.value)),
    checkbox("Chime when it is my move", h("input", { checked: sound.value, onchange: setSound })),
    canNotify && notifyBox(),
    checkbox(
      "Confirm my turn",
      h("input", { checked: confirmTurn.value, onchange: setConfirmTurn }),
      "You can undo until you confirm. A clock gives all of that the time of one move.",
    ),
  ]);
}

function notifyBox() {
  const usual = "While this page is open in the background.";
  const hint = h("span", { role: "status" }, usual);
  async function onchange() {
    const wanted = box.checked;
    await setNotifying(wanted);
    box.checked = isNotifying();
    const refused = "Your browser blocks this site’s notifications. Allow them in its settings.";
    hint.textContent = wanted && !box.checked ? refused : usual;
  }
  const box = h("input", { checked: isNotifying(), onchange });
  return checkbox("Notify me of my move or an invitation", box, hint);
}
