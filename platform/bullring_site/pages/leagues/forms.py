"""These forms gather a league's terms, and leave judging them to `seasons.allowed_terms`."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bullring.engine import Deck
from bullring_site.bots.house import addable_house_bots, excludable_house_bots
from bullring_site.leagues.models import League
from bullring_site.leagues.terms import Terms
from bullring_site.pages.forms import set_choices
from bullring_site.seasons.allowed_terms import allowed_ranges, runtimes_to_pick_from
from bullring_site.seasons.league_setup import HOUSE_BOT_DETAILS, LeagueDetails
from bullring_site.seasons.presets import terms_that_presets_vary

_RULES = ("seats", "ending", "length", "deck", "automatic_rows", "lenient")
_LIMITS = (
    "decision_seconds",
    "start_seconds",
    "memory_mb",
    "upload_mb",
    "uploads_a_day",
    "bots_an_entrant",
    "unrated_matches_a_day",
    "comparisons_a_day",
)
_GROUPS = [
    (_("League"), ("name", "visibility", "members_only", *HOUSE_BOT_DETAILS, "keep_bots")),
    (_("Rules"), _RULES),
    (_("Limits"), _LIMITS),
    (_("Languages"), ("runtimes", "allows_remote_bots")),
    (_("Workshop"), ("runs_a_day", "offers_lessons")),
]


def _boolean_choice(label: Any, no: Any, yes: Any) -> forms.TypedChoiceField:
    choices = [(False, no), (True, yes)]
    return forms.TypedChoiceField(label=label, choices=choices, coerce=lambda text: text == "True")


class TermsForm(forms.Form):
    shown_as = {"target": "length", "rounds": "length"}
    """A refusal about either of these terms is shown beside the field `length`."""

    seats = forms.IntegerField(label=_("Seats at a table"))
    ending = forms.ChoiceField(
        label=_("A game ends"),
        choices=[
            ("target", _("When a seat reaches a number of heads")),
            ("rounds", _("After a number of rounds")),
        ],
    )
    length = forms.IntegerField(label=_("That number"))
    deck = forms.ChoiceField(
        label=_("Deck"),
        choices=[
            (Deck.CLASSIC.value, _("Classic: all 104 cards")),
            (Deck.TACTICS.value, _("Tactics: only as many as are dealt")),
        ],
    )
    automatic_rows = _boolean_choice(
        _("A card below every row"),
        _("Takes the row that its bot chooses"),
        _("Takes the cheapest row"),
    )
    lenient = _boolean_choice(
        _("An illegal move or an exception"),
        _("Strict: forfeits the game"),
        _("Lenient: costs only that move"),
    )

    decision_seconds = forms.FloatField(label=_("Seconds of CPU for a decision"))
    start_seconds = forms.FloatField(label=_("Seconds to start"))
    memory_mb = forms.IntegerField(label=_("Memory, in MB"))
    upload_mb = forms.IntegerField(label=_("Upload size, in MB"))
    uploads_a_day = forms.IntegerField(label=_("Uploads a day, for each entrant"))
    bots_an_entrant = forms.IntegerField(label=_("Bots for each entrant"))
    unrated_matches_a_day = forms.IntegerField(label=_("Challenges a day, for each entrant"))
    comparisons_a_day = forms.IntegerField(label=_("Comparisons a day, for each entrant"))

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
    runs_a_day = forms.IntegerField(
        label=_("Runs a day, for each entrant"),
        help_text=_("Comparing a draft counts as 10 runs. With 0, nobody can run a draft."),
    )
    offers_lessons = forms.BooleanField(
        label=_("Offer the lessons"),
        required=False,
        help_text=_(
            "They give away the code of a bot that beats house:greedy. Turn them off if that "
            "would earn marks."
        ),
    )

    def __init__(self, data: Any, current: Terms, *, rules_are_fixed: bool = False) -> None:
        ending = "rounds" if current.rounds else "target"
        length = current.rounds or current.target
        super().__init__(data, initial={**asdict(current), "ending": ending, "length": length})
        set_choices(
            self.fields["runtimes"], [(name, name) for name in runtimes_to_pick_from(current)]
        )
        for name, (least, most) in allowed_ranges().items():
            if name in self.fields:
                self.fields[name].widget.attrs |= {"min": f"{least:g}", "max": f"{most:g}"}
        for name in _RULES:
            self.fields[name].disabled = rules_are_fixed

    def groups(self) -> Iterator[tuple[Any, list[forms.BoundField]]]:
        """Yield the title and the fields of each section of the form."""
        for title, names in _GROUPS:
            yield title, [self[name] for name in names if name in self.fields]

    def terms(self) -> Terms:
        entered = self.cleaned_data
        # The form asks for one length, which is either the target or the rounds.
        values = {**entered, "target": None, "rounds": None, entered["ending"]: entered["length"]}
        return Terms(**{term.name: values[term.name] for term in fields(Terms)})


class LeagueForm(TermsForm):
    shown_as = TermsForm.shown_as | {"house_bots": "excluded_house_bots"}

    name = forms.CharField(label=_("Name"), max_length=80)
    visibility = forms.ChoiceField(
        label=_("Who can see it"),
        choices=[
            (League.Visibility.PUBLIC, _("Public: anyone")),
            (League.Visibility.UNLISTED, _("Unlisted: anyone with its address")),
            (League.Visibility.PRIVATE, _("Private: only its members")),
        ],
    )
    members_only = forms.BooleanField(
        label=_("Only members can enter bots"),
        required=False,
        help_text=_("They join by a code or a roster. A private league is always like this."),
    )
    excluded_house_bots = forms.MultipleChoiceField(
        label=_("House bots to keep off the ladder"),
        required=False,
        choices=lambda: [(name, name) for name in excludable_house_bots()],
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "They take no seat in challenges or finals either. house:random always plays, since "
            "ratings are measured from it."
        ),
    )
    added_house_bots = forms.MultipleChoiceField(
        label=_("House bots to add to the ladder"),
        required=False,
        choices=lambda: [(name, name) for name in addable_house_bots()],
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "This is the strongest, and the slowest. On the ladder or off it, it can be "
            "challenged or be a bar, and it fills no spare seat."
        ),
    )

    def details(self) -> LeagueDetails:
        return LeagueDetails(
            **{detail.name: self.cleaned_data[detail.name] for detail in fields(LeagueDetails)}
        )

    def values_outside_presets(self) -> dict[str, Any]:
        """Return what was entered, valid or not, in the fields that no preset fills in."""
        filled = {*_RULES, *terms_that_presets_vary()}
        return {field.name: field.value() for field in self if field.name not in filled}


class DeletionForm(forms.Form):
    confirm = forms.CharField(
        widget=forms.TextInput(
            {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false"}
        )
    )

    def __init__(self, data: Any, league: League) -> None:
        super().__init__(data)
        label = _("To delete the league, type “%(slug)s”.") % {"slug": league.slug}
        self.fields["confirm"].label = label


class NextSeasonForm(TermsForm):
    keep_bots = forms.BooleanField(
        label=_("Enter last season's bots again"),
        required=False,
        initial=True,
        help_text=_("Members and baselines stay anyway. Ratings start from zero."),
    )
