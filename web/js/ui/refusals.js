// The server's refusals, as sentences. It writes them for programmers, with the field in front.

import { count } from "./words.js";

/** What a sentence calls each field. @type {Record<string, string>} */
const SUBJECTS = {
  name: "The name",
  username: "The username",
  password: "The password",
  current_password: "Your password",
  label: "The label",
  reason: "The reason",
  text: "A message",
};

/** @param {import("../client/index.js").Refusal} refusal */
export function inWords({ code, field, message }) {
  // These are sentences already, and quote a moderator.
  if (code === "banned" || code === "muted") return message;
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
