"""These forms start a person's game against house bots, and carry each of their moves."""

from itertools import cycle, islice
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bullring.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from bullring_referee import house
from bullring_site.bots.models import HOUSE_PREFIX

_MIX = "mix"
_STYLES = {
    _MIX: _("The house bots in turn, from the weakest up, without the boss."),
    "random": _("Plays any card. Good for learning the rules."),
    "highest": _("Always plays its highest card."),
    "greedy": _("Plays the card that looks safest right now."),
    "montecarlo": _("Simulates each of its cards before it plays."),
    "matador": _("Has taught itself to play, and looks a turn ahead."),
    "minotaur": _("The boss. Works out what you are holding."),
}


def _opponents() -> list[tuple[str, Any]]:
    return [(_MIX, _("A mix")), *((name, HOUSE_PREFIX + name) for name in house.NAMES)]


class StartForm(forms.Form):
    opponents = forms.ChoiceField(label=_("Opponents"), choices=_opponents, initial=_MIX)
    seats = forms.TypedChoiceField(
        label=_("Seats, with yours"),
        choices=[(count, count) for count in range(MIN_PLAYERS, MAX_PLAYERS + 1)],
        coerce=int,
        initial=4,
    )
    rounds = forms.TypedChoiceField(
        label=_("Length"),
        choices=[(1, _("One round")), (3, _("Three rounds")), (0, _("Until 66 heads"))],
        coerce=int,
        initial=1,
    )

    def described_opponents(self) -> list[tuple[str, Any, Any]]:
        """Return the value, label and description of each choice of opponents."""
        return [(value, label, _STYLES.get(value, "")) for value, label in _opponents()]

    def house_bots(self) -> list[str]:
        """Return the name of the house bot for each seat but the person's."""
        chosen = self.cleaned_data["opponents"]
        fillers = [name for name in house.NAMES if name not in house.ON_REQUEST]
        names = fillers if chosen == _MIX else [chosen]
        return list(islice(cycle(names), self.cleaned_data["seats"] - 1))


class MoveForm(forms.Form):
    decision = forms.IntegerField()
    choice = forms.IntegerField()
