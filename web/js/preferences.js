// How this browser's user likes things. The server knows none of it.

import { Stored } from "./stored.js";

export const preferences = {
  /** `light`, `dark` or `auto`. */
  theme: new Stored("localStorage", "theme", "auto"),
  sound: new Stored("localStorage", "sound", false),
  /** Whether the browser is to raise a notification while the page is in the background. */
  notify: new Stored("localStorage", "notify", false),
  /** Milliseconds for which a position is shown before a house bot's reply to it. */
  pace: new Stored("localStorage", "pace", 650),
  /** Whether a turn's moves are only tried, until the player confirms them. */
  confirmTurn: new Stored("localStorage", "confirm-turn", false),
  /** The ids of the latest games in which everyone's chat is hidden. */
  mutedGames: new Stored("localStorage", "muted-games", /** @type {string[]} */ ([])),
};

export function applyTheme() {
  document.documentElement.dataset.theme = preferences.theme.value;
}
