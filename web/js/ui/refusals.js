// The server's refusals, as sentences. It writes them for programmers, with the field in front.

import { catalogue } from "../api/catalogue.js";
import { banSentence, muteSentence } from "./sanctions.js";
import { count } from "./words.js";

/** What a sentence calls each field. @type {Record<string, string>} */
const SUBJECTS = {
  name: "The name",
  username: "The username",
  password: "The password",
  current_password: "Your password",
  email: "The address",
  label: "The label",
  reason: "The reason",
  text: "A message",
};

/** @param {import("../client/index.js").Refusal} refusal */
export function inWords(refusal) {
  const { code, field, message, reason } = refusal;
  if (code === "banned" || code === "muted") {
    const { contact } = catalogue.site;
    const ask = contact ? ` Contact: ${contact.replace(/\.$/, "")}.` : "";
    const fact = code === "banned" ? banSentence(refusal) + ask : muteSentence(refusal);
    return reason ? `${fact} The reason: ${reason}` : fact;
  }
  if (code === "username_taken") return "Another account has that username. Choose another.";
  const text = field ? message.replace(/^[\w.[\]]+: /, "") : message;
  const subject = /^(is|must|needs|could|cannot) /.test(text)
    ? `${SUBJECTS[field ?? ""] ?? "That"} `
    : "";
  const [fault = "", ...advice] = (subject + text).replace(/\.$/, "").split("; ");
  // Advice that names a route is of no use to someone at a page.
  return [fault, ...advice.filter((clause) => !/\/v1|POST/.test(clause))].map(sentence).join(" ");
}

/** @param {string} clause */
function sentence(clause) {
  const text = clause.replaceAll("`", "").replace(/(\d+) s\b/, (_, seconds) => wait(+seconds));
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** @param {number} seconds */
function wait(seconds) {
  if (seconds < 120) return count(seconds, "second");
  const minutes = Math.ceil(seconds / 60);
  return minutes < 120 ? count(minutes, "minute") : count(Math.ceil(minutes / 60), "hour");
}
