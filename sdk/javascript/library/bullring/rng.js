"use strict";

const { createHash } = require("node:crypto");

/** Seeded random numbers, which JavaScript lacks. The generator is Marsaglia's xorshift128. */
class Rng {
  #state;

  constructor(key) {
    const digest = createHash("sha256").update(key).digest();
    this.#state = Uint32Array.from([0, 4, 8, 12], (at) => digest.readUInt32LE(at));
  }

  /** A number from 0 up to, but not including, 1. */
  random() {
    const state = this.#state;
    const mixed = state[0] ^ (state[0] << 11);
    state[0] = state[1];
    state[1] = state[2];
    state[2] = state[3];
    state[3] ^= (state[3] >>> 19) ^ mixed ^ (mixed >>> 8);
    return state[3] / 2 ** 32;
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit) {
    return Math.floor(this.random() * limit);
  }

  choice(items) {
    return items[this.below(items.length)];
  }

  /** Shuffles in place, and returns the array. */
  shuffle(items) {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }
}

module.exports = { Rng };
