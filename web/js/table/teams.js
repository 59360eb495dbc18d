// Who plays with whom. The API numbers teams from 0, and people count them from 1.

/** @type {Record<string, number>} */
const COUNTS = { two: 2, three: 3 };

/** @param {string} teams The option's value. Without teams, this gives 0. */
export const teamCount = (teams) => COUNTS[teams] ?? 0;

/** @param {number} team */
export const teamName = (team) => `Team ${team + 1}`;

/** @param {string} teams @param {number} seat It may be free. Without teams, this gives null. */
export function teamNameAt(teams, seat) {
  return teamCount(teams) ? teamName(seat % teamCount(teams)) : null;
}

/** @param {string} teams @param {number} players Teams are of one size, and of two or more. */
export function fitsTeams(teams, players) {
  const count = teamCount(teams);
  return !count || (players % count === 0 && players > count);
}

/** @param {Api.Game} game The taken seats of each team. Without teams, the list is empty. */
export function teamsOf({ options, seats }) {
  const length = teamCount(options.teams);
  return Array.from({ length }, (_, team) => seats.filter((sitter) => sitter.team === team));
}
