"use strict";

const NO_ROW_CHOICE = 255;

/** All that one seat knows about one table. Everything is numbered from 0. */
class View {
  #message;
  #history;
  #unseen;

  constructor(message, rules, seat) {
    this.#message = message;
    this.rules = rules;
    this.seat = seat;
    this.table = message.table;
    this.round = message.round;
    this.turn = message.turn;
    this.hand = [...message.hand];
    this.rows = message.rows.map((row) => [...row]);
    this.heads = message.heads;
    this.totals = message.totals;
    this.startingRows = [...message.startingRows];
    this.revealed = [...message.revealed];
  }

  /** This round's finished turns: `cards` by seat, and `rowChoice`, which is -1 for none. */
  get history() {
    const { played, rowChoices } = this.#message;
    const { players } = this.rules;
    return (this.#history ??= Array.from(rowChoices, (choice, turn) => ({
      cards: [...played.slice(turn * players, (turn + 1) * players)],
      rowChoice: choice === NO_ROW_CHOICE ? -1 : choice,
    })));
  }

  /** The cards that are in other hands or were not dealt, ascending. */
  get unseen() {
    if (!this.#unseen) {
      const { hand, startingRows, played, revealed } = this.#message;
      const seen = new Set([...hand, ...startingRows, ...played, ...revealed]);
      const deck = Array.from({ length: this.rules.highestCard }, (_, index) => index + 1);
      this.#unseen = deck.filter((card) => !seen.has(card));
    }
    return this.#unseen;
  }
}

module.exports = { View };
