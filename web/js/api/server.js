// Which server this page talks to, and the token that it holds there.

import { Stored } from "../stored.js";

/**
 * A server's address as people type it, as a URL that ends in a slash; null if it is not one.
 * @param {string} typed
 */
export function serverAddress(typed) {
  const text = typed.trim();
  const full = text.includes("://") ? text : `${location.protocol}//${text}`;
  if (!URL.canParse(full)) return null;
  const { protocol, origin, pathname } = new URL(full);
  const root = pathname.replace(/(\/(v1|docs|index\.html))?\/*$/, "/");
  return /^https?:$/.test(protocol) ? new URL(origin + root) : null;
}

const pinned = document.querySelector("meta[name=boardroom-server]")?.getAttribute("content");
const asked = new URLSearchParams(location.search).get("server");
const home = new URL(".", location.href);

/** Whether `?server=` may choose the server. */
export const mayChooseServer = !pinned;

export const server = (pinned !== "." && serverAddress(pinned || asked || "")) || home;

/** Whether `?server=` names a server that this copy of the client will not talk to. */
export const isOverruled = !!pinned && !!asked && serverAddress(asked)?.href !== server.href;

/** Whether the server is not where this page came from. */
export const isRemote = server.href !== home.href;

/** The addresses of the servers that this browser's user has typed, or agreed to. */
const trusted = new Stored("localStorage", "trusted-servers", /** @type {string[]} */ ([]));

/** Whether only a link has named the server. Anyone can write a link, so it is sent nothing yet. */
export const needsConsent = !pinned && isRemote && !trusted.value.includes(server.href);

/** @param {URL} address */
export function trust({ href }) {
  trusted.value = [...new Set([...trusted.reload(), href])];
}

/** Kept under the server's whole address, so that no other server is ever sent it. */
export const token = new Stored(
  "localStorage",
  `token:${server.href}`,
  /** @type {string | null} */ (null),
);
