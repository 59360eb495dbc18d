// An `exec:` bot: a line of JSON in for each decision, and a line of JSON out.
//
//   boardroom bot "exec:node examples/exec-bot.mjs" --url localhost:8000 --against steady

import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { game, events } = JSON.parse(line);
  for (const event of events) {
    // Standard output is for moves alone.
    if (event.type === "chain_founded") console.error(`${event.chain} has been founded`);
  }
  console.log(JSON.stringify(choose(game)));
}

/** Buy as many shares as possible. Otherwise, make the first legal move. */
function choose({ legal_moves: moves }) {
  const size = (move) => move.shares?.length ?? 0;
  return moves.reduce((best, move) => (size(move) > size(best) ? move : best));
}
