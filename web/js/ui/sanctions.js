// Bans and mutes, in words.

import { catalogue } from "../api/catalogue.js";
import { h } from "./dom.js";

/** @typedef {Api.Schemas["Sanction"]} Sanction */

/** @param {string | number} time Told in the reader's own zone. */
export const dateAndTime = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {Sanction} sanction */
export const lasting = ({ until }) => (until ? `until ${dateAndTime(until)}` : "with no end date");

/** @param {Sanction} ban */
export const banSentence = (ban) => `You are banned from this site ${lasting(ban)}.`;

/** @param {Sanction} mute */
export const muteSentence = (mute) =>
  `A moderator has muted you ${lasting(mute)}, so you cannot chat, or write a name or a label.`;

/** @param {Sanction} ban */
export function banNotice(ban) {
  const { contact } = catalogue.site;
  return h(
    "div.sanction",
    h("p", h("b", banSentence(ban))),
    reasonLine(ban),
    contact && h("p", "Contact: ", contactLink(contact)),
  );
}

/** @param {Sanction} mute */
export const muteNotice = (mute) =>
  h("div.sanction", { role: "status" }, h("p", muteSentence(mute)), reasonLine(mute));

/** @param {Sanction} sanction */
const reasonLine = ({ reason }) => reason && h("p", "The reason: ", h("bdi", reason));

/** @param {string} contact The operator's own words, which may be just an address or a link. */
export function contactLink(contact) {
  const isMail = /^[^\s:@]+@\S+$/.test(contact);
  const href = /^https?:\/\/\S+$/.test(contact) ? contact : isMail && `mailto:${contact}`;
  return h("bdi.contact", href ? h("a", { href }, contact) : contact);
}
