// The browser's own notifications, for a player who has asked for them and is looking elsewhere.

import { preferences } from "../preferences.js";

/** Browsers offer them only to a page on HTTPS or localhost. */
export const canNotify = "Notification" in window && isSecureContext;

export const isNotifying = () =>
  canNotify && preferences.notify.reload() && Notification.permission === "granted";

/** @type {Map<string, Notification>} */
const shown = new Map();

/** @param {boolean} wanted Turning them on has the browser ask its user. */
export async function setNotifying(wanted) {
  preferences.notify.value = wanted && (await Notification.requestPermission()) === "granted";
}

/**
 * @param {string} link Where a click leads. Each link has one notification, however many tabs ask.
 * @param {string} title
 * @param {string} [body]
 */
export function raise(link, title, body) {
  if (!isNotifying() || (!document.hidden && document.hasFocus())) return;
  try {
    const notification = new Notification(title, { body, tag: link, icon: "icon.svg" });
    notification.onclick = () => {
      focus();
      location.hash = link;
      withdraw(link);
    };
    shown.set(link, notification);
  } catch {
    // Some phones take notifications only from a service worker, which this client has none of.
  }
}

/** @param {string} link */
export function withdraw(link) {
  shown.get(link)?.close();
  shown.delete(link);
}
