"use strict";

/** The bull heads on a card. */
function heads(card) {
  if (card === 55) return 7;
  if (card % 11 === 0) return 5;
  if (card % 10 === 0) return 3;
  return card % 5 === 0 ? 2 : 1;
}

function headsIn(cards) {
  return cards.reduce((sum, card) => sum + heads(card), 0);
}

/** The index of the row that a card would join, or -1 if it is below every row. */
function rowFor(card, rows) {
  let best = -1;
  rows.forEach((row, index) => {
    if (row.at(-1) < card && (best < 0 || row.at(-1) > rows[best].at(-1))) best = index;
  });
  return best;
}

/** The index of the row with the fewest heads, then the fewest cards, then the lowest index. */
function cheapestRow(rows) {
  const cheaper = (a, b) => headsIn(rows[a]) - headsIn(rows[b]) || rows[a].length - rows[b].length;
  return [...rows.keys()].sort(cheaper)[0];
}

class UnknownRules extends Error {}

function decodeRules({ players, deck, rowChoice, ending, target, rounds, extensions }) {
  const highestCard = { DECK_CLASSIC: 104, DECK_TACTICS: 10 * players + 4 }[deck];
  const automaticRows = { ROW_CHOICE_PLAYER: false, ROW_CHOICE_AUTOMATIC: true }[rowChoice];
  if (extensions.length) throw new UnknownRules(`unknown rule extensions: ${extensions}`);
  if (highestCard === undefined) throw new UnknownRules(`unknown deck: ${deck}`);
  if (automaticRows === undefined) throw new UnknownRules(`unknown way to choose rows: ${rowChoice}`);
  if (!ending) throw new UnknownRules("unknown ending");
  return Object.freeze({ players, highestCard, automaticRows, target: target ?? 0, rounds: rounds ?? 0 });
}

module.exports = { UnknownRules, cheapestRow, decodeRules, heads, headsIn, rowFor };
