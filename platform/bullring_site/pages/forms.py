from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bullring.engine import Deck, Rules
from bullring.engine.rules import CLASSIC_TARGET, MAX_PLAYERS, MIN_PLAYERS

# Longer games would let one match outgrow the limit on a worker's report.
MAX_TARGET = 300
MAX_ROUNDS = 30


class UploadForm(forms.Form):
    """Only gathers the input: `bots.uploads` judges it."""

    name = forms.CharField(
        label=_("Bot name"),
        help_text=_("Use the same name again to give a bot a new version."),
        widget=forms.TextInput({"list": "own-bots", "autocomplete": "off", "spellcheck": "false"}),
    )
    file = forms.FileField(label=_("File"), allow_empty_file=True)


class LeagueForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=80)
    seats = forms.IntegerField(
        label=_("Seats at a table"), min_value=MIN_PLAYERS, max_value=MAX_PLAYERS, initial=4
    )
    ending = forms.ChoiceField(
        label=_("A game ends"),
        choices=[
            ("target", _("When a seat reaches a number of heads")),
            ("rounds", _("After a number of rounds")),
        ],
    )
    length = forms.IntegerField(
        label=_("That number"), min_value=1, max_value=MAX_TARGET, initial=CLASSIC_TARGET
    )
    deck = forms.ChoiceField(
        label=_("Deck"),
        choices=[
            (Deck.CLASSIC.value, _("Classic: all 104 cards")),
            (Deck.TACTICS.value, _("Tactics: only as many as are dealt")),
        ],
    )
    rows = forms.ChoiceField(
        label=_("A card below every row"),
        choices=[
            ("chosen", _("Takes the row that its bot chooses")),
            ("automatic", _("Takes the cheapest row")),
        ],
    )
    faults = forms.ChoiceField(
        label=_("An illegal move or an exception"),
        choices=[
            ("strict", _("Strict: forfeits the game")),
            ("lenient", _("Lenient: costs only that move")),
        ],
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("ending") == "rounds" and data.get("length", 0) > MAX_ROUNDS:
            problem = _("A game can have up to %(limit)d rounds.") % {"limit": MAX_ROUNDS}
            self.add_error("length", problem)
        return data

    def rules(self) -> Rules:
        data = self.cleaned_data
        return Rules(
            players=data["seats"],
            target=data["length"] if data["ending"] == "target" else None,
            rounds=data["length"] if data["ending"] == "rounds" else None,
            deck=Deck(data["deck"]),
            automatic_rows=data["rows"] == "automatic",
        )
