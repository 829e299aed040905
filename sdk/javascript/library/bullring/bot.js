"use strict";

const { Rng } = require("./rng");
const { cheapestRow } = require("./rules");

const PARAMETERS = JSON.parse(process.env.BULLRING_PARAMETERS ?? "{}");

/** The decision in hand. There is only ever one, since a bot's methods do not await. */
const moment = { key: "", rng: null, notes: [], clock: () => 0, deadline: 0 };

function beginMoment(key, clock, deadline) {
  Object.assign(moment, { key, rng: null, notes: [], clock, deadline });
  return moment;
}

/** A player. Each table gets an instance of its own, which lives for one game. */
class Bot {
  /** The [parameters] of bot.toml. */
  parameters = PARAMETERS;

  /** The card to play: one of view.hand. */
  chooseCard(view) {
    throw new Error(`${this.constructor.name} has no chooseCard method`);
  }

  /** The row to take, 0 to 3, when this seat's card is below every row. */
  chooseRow(view) {
    return cheapestRow(view.rows);
  }

  /** Seeded afresh for each decision, from the match's seed and the position. */
  get rng() {
    return (moment.rng ??= new Rng(moment.key));
  }

  /** The seconds that this decision may still use, less a safety margin. Never negative. */
  timeLeft() {
    return Math.max(0, moment.deadline - moment.clock());
  }

  /** Attach a remark to this decision. Its first 200 characters are kept, for the owner. */
  note(text) {
    moment.notes.push(String(text));
  }
}

module.exports = { Bot, beginMoment };
