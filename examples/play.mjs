import { Client } from "boardroom-client";

const client = new Client(process.argv[2] ?? "http://localhost:8000");
await client.signUp({ name: "Ada", kind: "bot" });
const { id } = await client.call("post", "/v1/games", { body: { seats: 2, bots: ["steady"] } });

for await (const { game, events } of client.follow(id)) {
  for (const event of events) console.log(event.seq, event.type);
  if (game.status === "finished" || game.status === "aborted") {
    const mine = game.state?.result?.standings.find(({ seat }) => seat === game.you);
    console.log(mine ? `place ${mine.rank} with $${mine.cash}` : "no result");
    break;
  }
  // The last legal move buys the most, and ends the game when it can.
  const move = game.legal_moves.at(-1);
  if (move) await client.move(game, move);
}
client.close();
