// The part of the form for a new game that says who gets each seat.

import { catalogue } from "../api/catalogue.js";
import { session } from "../api/session.js";
import { teamNameAt } from "../table/teams.js";
import { field, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { titled } from "../ui/words.js";
import { choosePlayer } from "./choose-player.js";

const [ANYONE, CHOOSE, INVITED, BOT] = ["", "choose", "invited", "bot:"];

/** @typedef {import("./invitees.js").Invitee} Invitee */

export class SeatFields {
  /** @type {SeatField[]} */
  #seats;

  constructor() {
    this.#seats = Array.from({ length: catalogue.ruleset().max_players }, (_, seat) => {
      return new SeatField(seat, () => choosePlayer(this.invited));
    });
    const labels = this.#seats.map(({ element }) => element);
    this.element = h("fieldset.fields.sitters", h("legend", "Players"), labels);
  }

  /** The names of the house bots. */
  get bots() {
    return this.#shown.flatMap(({ bot }) => bot ?? []);
  }

  get invited() {
    return this.#shown.flatMap(({ player }) => player ?? []);
  }

  get #shown() {
    return this.#seats.filter(({ element }) => !element.hidden);
  }

  /** @param {number} seat @param {Invitee} player */
  invite(seat, player) {
    this.#seats[seat]?.invite(player);
  }

  /** @param {Api.Game} game The one that these choices made. A seat for anyone is null. */
  idsAt(game) {
    const bots = game.seats.filter(({ house_bot }) => house_bot);
    return this.#seats.slice(0, game.seat_count).map(({ element, bot, player }) => {
      if (element.hidden) return game.host;
      return (bot ? bots.shift()?.player.id : player?.id) ?? null;
    });
  }

  /** @param {number} count @param {{hostPlays: boolean, bots: boolean, teams: string}} table */
  show(count, { hostPlays, bots, teams }) {
    this.#seats.forEach(({ element, team }, seat) => {
      element.hidden = seat >= count || (seat === 0 && hostPlays);
      const name = teamNameAt(teams, seat);
      const isMine = hostPlays && name === teamNameAt(teams, 0);
      team.textContent = name && (isMine ? ", your team" : `, ${name}`);
    });
    for (const seat of this.#shown) {
      const lastForAPerson =
        !hostPlays && this.#shown.every((other) => other === seat || other.bot);
      seat.allowBots(bots && !lastForAPerson);
    }
  }
}

class SeatField {
  #choice;
  /** The invited player, as JSON. As a control of the form, it is kept with its other choices. */
  #invitee;

  /** @param {number} seat @param {() => Promise<Invitee | undefined>} choose */
  constructor(seat, choose) {
    const onchange = async () => {
      if (this.#choice.value !== CHOOSE) return;
      this.#choice.value = ANYONE;
      const player = await choose();
      if (player) this.invite(player);
    };
    /** @type {[string, string][]} */
    const bots = catalogue.bots.map(({ name }) => [BOT + name, `Bot: ${titled(name)}`]);
    this.#choice = select({ name: `seat${seat}`, onchange }, [
      [ANYONE, "Anyone"],
      [CHOOSE, "Invite someone…"],
      ...bots,
    ]);
    const offer = () => this.#offerInvitee();
    this.#invitee = h("input", { type: "hidden", name: `invitee${seat}`, onchange: offer });
    this.team = h("span");
    this.element = h("div", this.#invitee, field([`Seat ${seat + 1}`, this.team], this.#choice));
  }

  get bot() {
    const { value } = this.#choice;
    return value.startsWith(BOT) ? value.slice(BOT.length) : undefined;
  }

  /** @returns {Invitee | undefined} */
  get player() {
    return this.#choice.value === INVITED ? JSON.parse(this.#invitee.value) : undefined;
  }

  /** @param {Invitee} player */
  invite(player) {
    this.#invitee.value = JSON.stringify(player);
    this.#offerInvitee();
    this.#choice.value = INVITED;
    this.#choice.dispatchEvent(new Event("change", { bubbles: true }));
  }

  /** @param {boolean} allowed */
  allowBots(allowed) {
    for (const option of this.#choice.options) {
      if (option.value.startsWith(BOT)) option.disabled = !allowed;
    }
    if (this.#choice.selectedOptions[0]?.disabled) this.#choice.value = ANYONE;
  }

  /** After logging in, the viewer may be the one whom they had chosen. */
  #offerInvitee() {
    const { id, name } = JSON.parse(this.#invitee.value);
    const option = { value: INVITED, disabled: id === session.me?.id };
    this.#choice.querySelector(`[value=${INVITED}]`)?.remove();
    this.#choice.add(h("option", option, `Invite ${name}`), 1);
  }
}
