"""A table's settings as ordinary fields. Each has the name that refusals use for it, so that errors show beside it."""

import hashlib
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from django import forms

from casino.backoffice.display import url
from casino.backoffice.forms import (
    Fieldsets,
    MoneyField,
    Outcome,
    reason_field,
)
from casino.backoffice.pages.overrides import OverrideForm
from casino.backoffice.pages.table_checks import RAKE_ROWS, cap_warning, check_table_form
from casino.backoffice.pages.table_risk import CAP_COVERS
from casino.core.currencies import exponents
from casino.core.errors import Invalid
from casino.operations import games, overrides
from games import defaults, rulesets, tables
from games.engine import codec
from games.engine.rules import RuleSet
from games.engine.settlement import DEFAULT_RAKE, RakeStep
from games.engine.stakes import Limit
from games.engine.table_config import (
    MAX_CLOCK_SECONDS,
    MAX_PAYOUT,
    MAX_SEED_ROUNDS,
    MIN_CLOCK_SECONDS,
    Clocks,
    TableConfig,
)

CLOCKS = {
    "betting": ("Betting window", "From the first bet to the deal."),
    "last_call": ("Last call", "What is left of the window once everyone has bet."),
    "decision": ("Decision", "For each street. Then the player checks or folds."),
    "runout": ("Runout", "Between streets on which nobody has a decision."),
    "results": ("Results", "How long a finished hand stays on show."),
    "idle": ("Idle seat", "A player who does nothing for this long is stood up."),
    "drawing": ("Drawing", "With a beacon: how long to wait for its round before the bets go back."),
}
_USUAL_SEATS = 5


def slug_field(example: str) -> forms.RegexField:
    form = f"Lower-case letters, digits and dashes, such as {example}."
    return forms.RegexField(
        r"^[a-z0-9][a-z0-9_-]{0,63}\Z",
        strip=True,
        label="Short name",
        help_text=f"{form} The API uses it, and it never changes.",
        error_messages={"invalid": form},
    )


def name_field() -> forms.RegexField:
    widget = forms.TextInput({"class": "vTextField"})
    return forms.RegexField(
        r"^[^\x00-\x1f\x7f]+\Z", max_length=80, strip=True, widget=widget, help_text="Players see it."
    )


class _TableForm(OverrideForm):
    name = name_field()
    ruleset = forms.ChoiceField(label="Rule set")
    mode = forms.ChoiceField(
        choices=[("live", "Live: players share a round"), ("solo", "Solo: each plays alone")]
    )
    advice = forms.BooleanField(required=False, label="Players may ask for advice")
    # A list, as a browser sends nothing for an unticked box and for a hidden one alike.
    may_show = forms.TypedChoiceField(
        choices=[(True, "Allowed, if the game allows it"), (False, "Forbidden")],
        coerce=lambda choice: choice == "True",
        label="Showing cards",
        help_text="Where a player banks, shown cards cost that player.",
    )
    max_payout_covers = forms.ChoiceField(choices=CAP_COVERS.items(), label="The cap covers")
    min_cycle = forms.FloatField(
        min_value=0,
        max_value=MAX_CLOCK_SECONDS,
        required=False,
        label="Seconds between deals",
        help_text="The least time from one of a player's deals to the next.",
    )
    seat_count = forms.IntegerField(min_value=1, required=False, label="Seats")
    seed_rounds = forms.IntegerField(
        min_value=1,
        max_value=MAX_SEED_ROUNDS,
        required=False,
        label="Rounds a seed",
        help_text="The table's seed is revealed and replaced after this many.",
    )
    beacon = forms.TypedChoiceField(
        choices=[(False, "No"), (True, "Yes")],
        coerce=lambda chosen: chosen == "True",
        empty_value=None,
        required=False,
        help_text="Each deck takes a public random number from after the bets close. It adds 2 to 5 seconds.",
    )
    max_spots = forms.IntegerField(min_value=1, required=False, label="Spots a player")

    identity: tuple[str, ...] = ()

    def shown_config(self) -> TableConfig:
        raise NotImplementedError

    def currency_in_words(self) -> str:
        return self.currency

    def set_up_fields(self) -> None:
        money_field = partial(MoneyField, self.currency, required=False)
        self.games = {rules.slug: rules for rules in rulesets.published()}
        labels: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for bet in (
            bet for rules in self.games.values() for bet in rules.bets if bet.kind in ("ante", "side")
        ):
            labels[bet.name][bet.label] = None
        # Rule sets can give one name different labels.
        self.bets = {name: " or ".join(each) for name, each in labels.items()}
        self.find_objections(self.games.values())
        notes = {None: "", overrides.UNSOLVED: ": not solved yet"}
        choices = [
            (slug, f"{rules.name} ({slug}){notes.get(self.objections[slug], ': favours the player')}")
            for slug, rules in self.games.items()
        ]
        self.fields["ruleset"].choices = choices  # type: ignore[attr-defined]
        self.fields["max_payout"] = money_field(
            max_value=MAX_PAYOUT,
            label="Payout cap",
            help_text="The most that a spot wins on a hand. Empty for no cap. The table's page shows its cost.",
        )
        self.fields["min_bank"] = money_field(label="Minimum bank")
        for name, label in self.bets.items():
            self.fields[f"limits_{name}_min"] = money_field(required=name == "ante", label=f"{label} from")
            self.fields[f"limits_{name}_max"] = money_field(required=name == "ante", label=f"{label} up to")
        for clock, (label, meaning) in CLOCKS.items():
            self.fields[f"clocks_{clock}"] = forms.FloatField(
                min_value=MIN_CLOCK_SECONDS,
                max_value=MAX_CLOCK_SECONDS,
                required=False,
                label=label,
                help_text=meaning,
            )
        for start, amount in RAKE_ROWS:
            self.fields[start] = money_field(min_value=0, label="From a total bet of")
            self.fields[amount] = money_field(min_value=0, label="the rake is")
        self.initial.update(_as_fields(self.shown_config()))
        if self.is_bound:
            # A browser does not send the settings that it hid. They come back as they were, should it show them again.
            unsent = [name for name in self.initial.keys() & self.fields.keys() if name not in self.data]
            kept = {
                name: self.fields[name].prepare_value(self.initial[name])
                for name in unsent
                if name != "advice"
            }
            self.data = {**kept, **self.data}

    def get_fieldsets(self) -> Fieldsets:
        limits = [(f"limits_{bet}_min", f"limits_{bet}_max") for bet in self.bets]
        unoffered = f"In {self.currency_in_words()}. Leave a side bet's boxes empty not to offer it."
        return [
            (None, {"fields": ["name", *self.identity, "ruleset", "mode", "advice"]}),
            ("Limits", {"fields": [*limits, "max_payout", "max_payout_covers"], "description": unoffered}),
            ("Pace", {"fields": ["min_cycle"], "classes": ["solo"]}),
            ("Seats and seed", {"fields": ["seat_count", "seed_rounds", "beacon"], "classes": ["live"]}),
            ("Cards", {"fields": ["may_show"], "classes": ["live"]}),
            ("Clocks, in seconds", {"fields": [f"clocks_{clock}" for clock in CLOCKS], "classes": ["live"]}),
            ("Player bank", {"fields": ["min_bank", "max_spots"], "classes": ["banked"]}),
            ("Rake", {"fields": RAKE_ROWS, "classes": ["banked", "rake"]}),
            ("For the record", {"fields": ["reason", "override_reason"]}),
        ]

    def get_page_context(self) -> dict[str, Any]:
        return {
            "games": {
                slug: {"bets": rules.bet_names("ante", "side"), "banked": rules.player_banked}
                for slug, rules in self.games.items()
            }
        }

    def clean(self) -> None:
        super().clean()
        if ruleset := self.cleaned_data.get("ruleset"):
            if not self.games[ruleset].player_banked:
                # They are ignored, and may have been filled in for another currency.
                for name in ("min_bank", *chain.from_iterable(RAKE_ROWS)):
                    self.errors.pop(name, None)
            check_table_form(self, self.games[ruleset])
            self.check_override(ruleset)

    def applied_to(self, config: TableConfig, values: dict[str, Any]) -> TableConfig:
        """Apply the form to `config`. What the game or the mode lacks is ignored, and an empty number is kept."""
        rules = self.games[values["ruleset"]]
        config = defaults.suited_to(config, rules, values["mode"])
        numbers = ["seat_count", "seed_rounds", "beacon"] if config.mode == "live" else ["min_cycle"]
        if config.mode == "live":
            typed = {clock: values[f"clocks_{clock}"] for clock in CLOCKS}
            config = replace(
                config, clocks=Clocks(**{c: typed[c] or getattr(config.clocks, c) for c in CLOCKS})
            )
        if rules.player_banked:
            numbers += ["min_bank", "max_spots"]
            config = replace(config, rake=_rake(values))
        return replace(
            config,
            limits=_limits(rules, values),
            **{
                name: values[name]
                for name in ("name", "advice", "max_payout", "max_payout_covers", "may_show")
            },
            **{name: values[name] for name in numbers if values[name] is not None},
        )


class AddTable(_TableForm):
    slug, label = "add", "Add a table"
    identity = ("short_name", "currency", "is_open")

    short_name = slug_field("friday-night")
    is_open = forms.BooleanField(required=False, initial=True, label="Open it now")
    reason = reason_field(required=False)

    def set_up_fields(self) -> None:
        # The amounts are read in the currency that is sent with them.
        self.codes = sorted({self.currency, *exponents()})
        if (chosen := self.data.get("currency") or self.request.GET.get("currency")) in self.codes:
            self.currency = chosen
        self.fields["currency"] = forms.ChoiceField(
            choices=[(code, code) for code in self.codes], help_text="It never changes."
        )
        super().set_up_fields()

    def currency_in_words(self) -> str:
        return "whole units of the currency above" if len(self.codes) > 1 else self.currency

    def clean_short_name(self) -> Any:
        if tables.config_of(self.cleaned_data["short_name"]):
            raise forms.ValidationError("There is already a table with this short name.")
        return self.cleaned_data["short_name"]

    def shown_config(self) -> TableConfig:
        limits = {"ante": Limit(100, 10_000)}
        return TableConfig("", "", "ultimate", "live", self.currency, limits, seat_count=_USUAL_SEATS)

    def save(self) -> Outcome:
        values = self.cleaned_data
        blank = replace(
            self.shown_config(), slug=values["short_name"], status="open" if values["is_open"] else "closed"
        )
        config = self.applied_to(blank, values)
        games.create_table(self.actor, config, **self.reasons())
        return Outcome(f"{config.name} is added, and {config.status}.", url("tables_detail", config.slug))


class EditTable(_TableForm):
    slug, label, submit_label = "edit", "Edit", "Save"
    explanation = "A bet that is already placed keeps its terms. Changes apply from the next round or deal."

    version = forms.CharField(widget=forms.HiddenInput)

    def shown_config(self) -> TableConfig:
        config: TableConfig = self.instance.settings
        return config

    def set_up_fields(self) -> None:
        super().set_up_fields()
        self.initial["version"] = _version(self.shown_config())

    def get_warning(self) -> str:
        return warnings_about(self.shown_config())

    def save(self) -> Outcome:
        values = self.cleaned_data

        def edit(before: TableConfig) -> TableConfig:
            after = self.applied_to(before, values)
            if after != before and _version(before) != values["version"]:
                raise Invalid("", "Someone changed this table after you opened the form. Open it again.")
            return after

        games.change_table(self.actor, self.instance.slug, edit, **self.reasons())
        return Outcome("The table is saved.")


def warnings_about(config: TableConfig) -> str:
    """Say what is doubtful about a table's rule set and its cap. Empty if nothing is."""
    rules = rulesets.get(config.ruleset)
    return " ".join(filter(None, [overrides.objection_to(rules), cap_warning(config, rules)]))


def _version(config: TableConfig) -> str:
    return hashlib.sha256(codec.to_json(replace(config, status="open")).encode()).hexdigest()


def _as_fields(config: TableConfig) -> dict[str, Any]:
    """Settings that the table lacks get their usual values, for when its game or its mode is changed."""
    fields = vars(config) | {"min_bank": config.min_bank or defaults.DEFAULT_MIN_BANK}
    fields |= {f"clocks_{clock}": _plain(seconds) for clock, seconds in vars(config.clocks).items()}
    if config.mode == "solo":
        fields["seat_count"] = _USUAL_SEATS
    fields["min_cycle"] = _plain(config.min_cycle)
    for bet, limit in config.limits.items():
        fields |= {f"limits_{bet}_min": limit.min, f"limits_{bet}_max": limit.max}
    for (start, amount), step in zip(
        RAKE_ROWS, config.rake if config.min_bank else DEFAULT_RAKE, strict=False
    ):
        fields |= {start: step.start, amount: step.rake}
    return fields


def _plain(seconds: float) -> float:
    return int(seconds) if seconds == int(seconds) else seconds


def _limits(rules: RuleSet, values: dict[str, Any]) -> dict[str, Limit]:
    offered = [bet for bet in rules.bet_names("ante", "side") if values[f"limits_{bet}_min"]]
    return {bet: Limit(values[f"limits_{bet}_min"], values[f"limits_{bet}_max"]) for bet in offered}


def _rake(values: dict[str, Any]) -> tuple[RakeStep, ...]:
    steps = sorted(
        (values[start], values[amount]) for start, amount in RAKE_ROWS if values[start] is not None
    )
    return tuple(RakeStep(*step) for step in steps)
