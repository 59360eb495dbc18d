// A bot that speaks the socket protocol itself, with no library. It signs up as a new guest and
// plays one game: the one that you name, or else a new one against the house bot `steady`.
//
//   node --experimental-websocket examples/socket-bot.mjs http://localhost:8000 [GAME]
//
// From Node 22 on, the flag is not needed.

import { setTimeout as sleep } from "node:timers/promises";

const [url = "http://localhost:8000", named] = process.argv.slice(2);
const server = url.replace(/\/+$/, "");

/** Any entry of `legal_moves` can be sent back as it is. */
function choose({ legal_moves: moves }) {
  return moves[Math.floor(Math.random() * moves.length)];
}

async function post(path, body, token) {
  const authorization = token && { Authorization: `Bearer ${token}` };
  const answer = await fetch(server + path, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...authorization },
    body: JSON.stringify(body),
  });
  const json = await answer.json();
  if (!answer.ok) throw new Error(`${json.code}: ${json.detail}`);
  return json;
}

const { token } = await post("/v1/players", { name: "socket bot", kind: "bot" });
let game = named
  ? await post(`/v1/games/${encodeURIComponent(named)}/join`, {}, token)
  : await post("/v1/games", { seats: 2, bots: ["steady"] }, token);
console.log(`playing game ${game.id}`);

const isOver = () => game.you === null || ["finished", "aborted"].includes(game.status);
let failures = 0;

/** Play for as long as one connection lasts. Resolves to the seconds that the server asks for. */
function connection() {
  const socket = new WebSocket(`${server.replace(/^http/, "ws")}/v1/ws`);
  const send = (message) => socket.send(JSON.stringify(message));
  let answered; // the number of the last move sent on this connection

  return new Promise((resolve, reject) => {
    socket.onopen = () => send({ type: "auth", token });
    socket.onclose = socket.onerror = () => resolve(0);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "hello") {
        // A game that ended while we were away is not in `hello`, so ask for it.
        send({ type: "watch", game: game.id, after: game.seq });
      } else if (message.type === "game" && message.game.id === game.id) {
        game = message.game;
        failures = 0;
        if (isOver()) resolve(0);
        else if (game.legal_moves.length && answered !== game.state.move_number) {
          answered = game.state.move_number;
          send({ type: "move", game: game.id, move_number: answered, move: choose(game) });
        }
      } else if (message.type === "error") {
        const { status, code, detail, retry_after } = message.problem;
        if (status === 429 || status >= 500) resolve(retry_after ?? 0);
        // A 409 means that the game has moved on, and its next message will say how.
        else if (status !== 409) reject(new Error(`${code}: ${detail}`));
      }
    };
  }).finally(() => socket.close());
}

while (!isOver()) {
  const asked = await connection();
  const backoff = Math.min(0.25 * 2 ** failures++, 10) * Math.random();
  if (!isOver()) await sleep(1000 * (asked + backoff));
}

const mine = game.state?.result?.standings.find(({ seat }) => seat === game.you);
console.log(mine ? `finished in place ${mine.rank} with $${mine.cash}` : "ended with no result");
