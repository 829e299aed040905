"""Notes all that it sees. The probes in the other languages must note the same."""

from bullring import Bot, cheapest_row, heads_in, row_for


class Probe(Bot):
    def choose_card(self, view):
        self.describe(view)
        return view.hand[view.turn * self.parameters["step"] % len(view.hand)]

    def choose_row(self, view):
        self.describe(view)
        return view.turn % 4

    def describe(self, view):
        rules = view.rules
        parts = [
            [rules.players, max(rules.cards), rules.target or 0, rules.rounds or 0],
            [view.seat, view.table, view.round, view.turn],
            *(view.hand, *view.rows, view.heads, view.totals, view.starting_rows, view.revealed),
            *([*turn.cards, or_minus_one(turn.row_choice)] for turn in view.history),
            view.unseen,
            [heads_in(view.unseen), cheapest_row(view.rows)],
            [or_minus_one(row_for(card, view.rows)) for card in view.hand],
        ]
        total = 0
        for part in parts:
            for number in (*part, len(part)):
                total = (total * 31 + number + 1) % 1000003
        self.note(total)
        self.note(self.parameters["word"] * 300)


def or_minus_one(index):
    return -1 if index is None else index
