// Telling the player that a game awaits them: in the tab's title and the menu, by a chime, and by
// the browser's notification.

import { client } from "./api/client.js";
import { preferences } from "./preferences.js";
import { Topic } from "./client/topic.js";
import { chime } from "./ui/chime.js";
import { raise, withdraw } from "./ui/notifications.js";
import { listed } from "./ui/words.js";

/** A standing order answers such a decision in less time than this, and then no one is called. */
const ORDER_MS = 700;

class Attention {
  /** The ids of the games in which the player must move. @type {Set<string>} */
  awaited = new Set();
  changes = new Topic();

  #title = "";
  #started = false;
  /** @type {string | null} */
  #onScreen = null;

  constructor() {
    client.on("message", (message) => {
      if (message.type === "game" && message.game.id !== this.#onScreen) this.note(message.game);
      if (message.type === "hello") {
        this.awaited = new Set(message.games.filter((id) => this.awaited.has(id)));
        this.#show();
      }
    });
  }

  /** @param {string} title The page's own part of the tab's title. */
  entitle(title) {
    this.#title = title;
    this.#show();
  }

  /**
   * A game's page runs a little behind the socket, so it calls `note` itself.
   * @param {string} id
   * @param {AbortSignal} signal
   */
  leaveToPage(id, signal) {
    /** @type {Api.Game | undefined} */
    let newest;
    this.#onScreen = id;
    client.on(
      "message",
      (message) => {
        if (message.type === "game" && message.game.id === id) newest = message.game;
      },
      { signal },
    );
    signal.addEventListener("abort", () => {
      this.#onScreen = null;
      if (newest) this.note(newest);
    });
  }

  /** @param {Api.Game} game */
  note(game) {
    const { id, legal_moves, state } = game;
    const mine = legal_moves.length > 0;
    if (mine === this.awaited.has(id)) return;
    if (mine) this.awaited.add(id);
    else this.awaited.delete(id);
    if (!mine) withdraw(`#/games/${id}`);
    else if (state?.phase === "place") this.#call(game);
    else setTimeout(() => this.awaited.has(id) && this.#call(game), ORDER_MS);
    this.#show();
  }

  /** @param {Api.Game} game */
  #call({ id, seats, you }) {
    if (preferences.sound.value) chime();
    const others = seats.filter(({ seat }) => seat !== you).map(({ player }) => player.name);
    raise(`#/games/${id}`, "Your move", `In your game with ${listed(others).join("")}`);
  }

  /** @param {boolean} started Whether a game has started that the player has yet to look at. */
  noteStarted(started) {
    if (started === this.#started) return;
    this.#started = started;
    this.#show();
  }

  #show() {
    const elsewhere = this.#onScreen !== null && !this.awaited.has(this.#onScreen);
    const call = this.awaited.size > 0 && `● Your move${elsewhere ? " in another game" : ""}`;
    const start = this.#started && "● Your game has started";
    document.title = [call || start, this.#title, "Boardroom"].filter(Boolean).join(" · ");
    this.changes.tell();
  }
}

export const attention = new Attention();
