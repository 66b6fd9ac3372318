"""A table's settings as ordinary fields. Each has the name that refusals use for it, so that errors show beside it."""

import hashlib
from dataclasses import replace
from functools import partial
from typing import Any

from django import forms

from casino.backoffice.display import url
from casino.backoffice.forms import (
    ActionForm,
    Fieldsets,
    MoneyField,
    Outcome,
    reason_field,
)
from casino.core.errors import Invalid
from casino.operations import games
from games import defaults, rulesets
from games.engine import codec
from games.engine.rules import RuleSet
from games.engine.settlement import DEFAULT_RAKE, RakeStep
from games.engine.stakes import Limit
from games.engine.table_config import (
    MAX_CLOCK_SECONDS,
    MAX_PAYOUT,
    MAX_RAKE_STEPS,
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
}
_USUAL_SEATS = 5
_RAKE_ROWS = [(f"rake_{step}_from", f"rake_{step}_amount") for step in range(MAX_RAKE_STEPS)]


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


def override_field() -> forms.CharField:
    why = "Only to open on a rule set that is unsolved or favours the player. The override is logged."
    return reason_field(why, required=False, empty_value=None)


class _TableForm(ActionForm):
    name = name_field()
    ruleset = forms.ChoiceField(label="Rule set")
    mode = forms.ChoiceField(
        choices=[("live", "Live: players share a round"), ("solo", "Solo: each plays alone")]
    )
    advice = forms.BooleanField(required=False, label="Players may ask for advice")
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
    max_spots = forms.IntegerField(min_value=1, required=False, label="Spots a player")
    override_reason = override_field()

    identity: tuple[str, ...] = ()

    def shown_config(self) -> TableConfig:
        raise NotImplementedError

    def set_up_fields(self) -> None:
        money_field = partial(MoneyField, self.currency, required=False)
        self.games = {rules.slug: rules for rules in rulesets.published()}
        self.bets = {
            bet.name: bet.label
            for rules in self.games.values()
            for bet in rules.bets
            if bet.kind in ("ante", "side")
        }
        choices = [(slug, f"{rules.name} ({slug})") for slug, rules in self.games.items()]
        self.fields["ruleset"].choices = choices  # type: ignore[attr-defined]
        self.fields["max_payout"] = money_field(
            max_value=MAX_PAYOUT,
            label="Payout cap",
            help_text="The most that a spot wins on a hand, side bets apart. Empty for no cap.",
        )
        self.fields["min_bank"] = money_field(label="Minimum bank")
        for bet, label in self.bets.items():
            self.fields[f"limits_{bet}_min"] = money_field(required=bet == "ante", label=f"{label} from")
            self.fields[f"limits_{bet}_max"] = money_field(required=bet == "ante", label=f"{label} up to")
        for clock, (label, meaning) in CLOCKS.items():
            self.fields[f"clocks_{clock}"] = forms.FloatField(
                min_value=MIN_CLOCK_SECONDS,
                max_value=MAX_CLOCK_SECONDS,
                required=False,
                label=label,
                help_text=meaning,
            )
        for start, amount in _RAKE_ROWS:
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
            self.data = kept | self.request.POST.dict()

    def get_fieldsets(self) -> Fieldsets:
        limits = [(f"limits_{bet}_min", f"limits_{bet}_max") for bet in self.bets]
        unoffered = f"In {self.shown_config().currency}. Leave a side bet's boxes empty not to offer it."
        return [
            (None, {"fields": ["name", *self.identity, "ruleset", "mode", "advice"]}),
            ("Limits", {"fields": [*limits, "max_payout"], "description": unoffered}),
            ("Pace", {"fields": ["min_cycle"], "classes": ["solo"]}),
            ("Seats and seed", {"fields": ["seat_count", "seed_rounds"], "classes": ["live"]}),
            ("Clocks, in seconds", {"fields": [f"clocks_{clock}" for clock in CLOCKS], "classes": ["live"]}),
            ("Player bank", {"fields": ["min_bank", "max_spots"], "classes": ["banked"]}),
            ("Rake", {"fields": _RAKE_ROWS, "classes": ["banked", "rake"]}),
            ("For the record", {"fields": ["reason", "override_reason"]}),
        ]

    def get_page_context(self) -> dict[str, Any]:
        return {
            "games": {
                slug: {"bets": rules.bet_names("ante", "side"), "banked": rules.player_banked}
                for slug, rules in self.games.items()
            }
        }

    def applied_to(self, config: TableConfig, values: dict[str, Any]) -> TableConfig:
        """Apply the form to `config`. What the game or the mode lacks is ignored, and an empty number is kept."""
        rules = self.games[values["ruleset"]]
        config = defaults.suited_to(config, rules, values["mode"])
        numbers = ["seat_count", "seed_rounds"] if config.mode == "live" else ["min_cycle"]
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
            **{name: values[name] for name in ("name", "advice", "max_payout")},
            **{name: values[name] for name in numbers if values[name] is not None},
        )


class AddTable(_TableForm):
    slug, label = "add", "Add a table"
    identity = ("short_name", "is_open")

    short_name = slug_field("friday-night")
    is_open = forms.BooleanField(required=False, initial=True, label="Open it now")
    reason = reason_field(required=False)

    def shown_config(self) -> TableConfig:
        limits = {"ante": Limit(100, 10_000)}
        return TableConfig("", "", "ultimate", "live", self.currency, limits, seat_count=_USUAL_SEATS)

    def save(self) -> Outcome:
        values = self.cleaned_data
        blank = replace(
            self.shown_config(), slug=values["short_name"], status="open" if values["is_open"] else "closed"
        )
        config = self.applied_to(blank, values)
        games.create_table(
            self.actor, config, reason=values["reason"], override_reason=values["override_reason"]
        )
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

    def save(self) -> Outcome:
        values = self.cleaned_data

        def edit(before: TableConfig) -> TableConfig:
            after = self.applied_to(before, values)
            if after != before and _version(before) != values["version"]:
                raise Invalid("", "Someone changed this table after you opened the form. Open it again.")
            return after

        why = {name: values[name] for name in ("reason", "override_reason")}
        games.change_table(self.actor, self.instance.slug, edit, **why)
        return Outcome("The table is saved.")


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
        _RAKE_ROWS, config.rake if config.min_bank else DEFAULT_RAKE, strict=False
    ):
        fields |= {start: step.start, amount: step.rake}
    return fields


def _plain(seconds: float) -> float:
    return int(seconds) if seconds == int(seconds) else seconds


def _pair(values: dict[str, Any], first: str, second: str) -> tuple[int, int] | None:
    if values[first] is None and values[second] is None:
        return None
    for name in (first, second):
        if values[name] is None:
            raise Invalid(name, "Fill in both boxes of this row, or neither.")
    return values[first], values[second]


def _limits(rules: RuleSet, values: dict[str, Any]) -> dict[str, Limit]:
    pairs = {
        bet: _pair(values, f"limits_{bet}_min", f"limits_{bet}_max")
        for bet in rules.bet_names("ante", "side")
    }
    return {bet: Limit(*pair) for bet, pair in pairs.items() if pair}


def _rake(values: dict[str, Any]) -> tuple[RakeStep, ...]:
    chart: dict[int, int] = {}
    for row in _RAKE_ROWS:
        if step := _pair(values, *row):
            if step[0] in chart:
                raise Invalid(row[0], "No two rows can start at the same amount.")
            chart[step[0]] = step[1]
    return tuple(RakeStep(*step) for step in sorted(chart.items()))
