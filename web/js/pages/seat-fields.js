// The part of the form for a new game that says who gets each seat.

import { catalogue } from "../api/catalogue.js";
import { field, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { titled } from "../ui/words.js";
import { choosePlayer } from "./choose-player.js";

const [ANYONE, CHOOSE, INVITED, BOT] = ["", "choose", "invited", "bot:"];

export class SeatFields {
  #seats;
  /** @type {Map<HTMLSelectElement, Api.Player>} */
  #players = new Map();

  /** @param {() => void} onInvited */
  constructor(onInvited) {
    /** @type {[string, string][]} */
    const bots = catalogue.bots.map(({ name }) => [BOT + name, `Bot: ${titled(name)}`]);
    this.#seats = Array.from({ length: catalogue.ruleset().max_players }, (_, seat) => {
      const onchange = async () => {
        if (choice.value !== CHOOSE) return;
        choice.value = ANYONE;
        const player = await choosePlayer(this.invited);
        if (player) this.invite(seat, player);
        onInvited();
      };
      const choice = select({ onchange }, [
        [ANYONE, "Anyone"],
        [CHOOSE, "Invite someone…"],
        ...bots,
      ]);
      return { choice, label: field(`Seat ${seat + 1}`, choice) };
    });
    const labels = this.#seats.map(({ label }) => label);
    this.element = h("fieldset.fields.sitters", h("legend", "Players"), labels);
  }

  /** The names of the house bots. */
  get bots() {
    const chosen = this.#shown.filter(({ value }) => value.startsWith(BOT));
    return chosen.map(({ value }) => value.slice(BOT.length));
  }

  get invited() {
    const chosen = this.#shown.filter(({ value }) => value === INVITED);
    return chosen.flatMap((choice) => this.#players.get(choice) ?? []);
  }

  get #shown() {
    return this.#seats.filter(({ label }) => !label.hidden).map(({ choice }) => choice);
  }

  /** @param {number} seat @param {Api.Player} player */
  invite(seat, player) {
    const choice = this.#seats[seat]?.choice;
    if (!choice) return;
    this.#players.set(choice, player);
    choice.querySelector(`[value=${INVITED}]`)?.remove();
    choice.add(h("option", { value: INVITED }, `Invite ${player.name}`), 1);
    choice.value = INVITED;
  }

  /** @param {number} count @param {{hostPlays: boolean, bots: boolean}} allowed */
  show(count, { hostPlays, bots }) {
    this.#seats.forEach(({ choice, label }, seat) => {
      label.hidden = seat >= count || (seat === 0 && hostPlays);
      for (const option of choice.options) option.disabled = !bots && option.value.startsWith(BOT);
      if (choice.selectedOptions[0]?.disabled) choice.value = ANYONE;
    });
  }
}
