from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bullring.engine import Deck, Rules
from bullring.engine.rules import CLASSIC_TARGET, MAX_PLAYERS, MIN_PLAYERS
from bullring_site.accounts.tokens import MAX_NAME_LENGTH
from bullring_site.leagues.models import Season
from bullring_site.leagues.services import MAX_QUOTA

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


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        max_length=MAX_NAME_LENGTH,
        help_text=_("Where you will use it, so that you know which one to revoke."),
    )


class RemoteForm(forms.Form):
    """Only gathers the input: `bots.remote` judges it."""

    name = forms.CharField(
        label=_("Bot name"),
        help_text=_("Use the same name again to change its address or token."),
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    address = forms.CharField(
        label=_("Address"),
        help_text=_("HOST:PORT. It must speak TLS, with a certificate for that host."),
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    token = forms.CharField(
        label=_("Token"),
        help_text=_("A secret of your choice, sent to your bot with each call. Keep a copy."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class ComparisonForm(forms.Form):
    new = forms.TypedChoiceField(label=_("New version"), coerce=int)
    old = forms.TypedChoiceField(label=_("Old version"), coerce=int)

    def __init__(self, data: Any, numbers: list[int]) -> None:
        """The latest two of `numbers`, which descend, are picked at first."""
        super().__init__(data, initial=dict(zip(["new", "old"], numbers, strict=False)))
        choices = [(each, _("Version %(number)s") % {"number": each}) for each in numbers]
        _offer(self.fields["new"], choices)
        _offer(self.fields["old"], choices)


class LeagueSettingsForm(forms.Form):
    runtimes = forms.MultipleChoiceField(
        label=_("Runtimes"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "Tick none to take all that workers offer, now or later. "
            "Versions that are playing play on."
        ),
    )
    allows_remote_bots = forms.BooleanField(
        label=_("Allow remote bots"),
        required=False,
        help_text=_("They run on their owners' machines, and play only unrated matches."),
    )
    unrated_matches_a_day = forms.IntegerField(
        label=_("Unrated matches a day, for each owner"), min_value=0, max_value=MAX_QUOTA
    )
    comparisons_a_day = forms.IntegerField(
        label=_("Comparisons a day, for each owner"), min_value=0, max_value=MAX_QUOTA
    )

    def __init__(self, data: Any, season: Season, runtimes: list[str]) -> None:
        super().__init__(data, initial={name: getattr(season, name) for name in self.base_fields})
        _offer(self.fields["runtimes"], [(name, name) for name in runtimes])


def _offer(field: forms.Field, choices: Iterable[tuple[Any, str]]) -> None:
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices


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
