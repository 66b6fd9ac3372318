"""The forms that draft a rule set from another: its odds, its side bets, and a new side bet."""

import json
from typing import Any

from django import forms
from django.utils.text import capfirst

from casino.backoffice.display import url
from casino.backoffice.forms import ActionForm, Fieldsets, Outcome
from casino.operations import games
from games import rulesets
from games.engine.documents import ONE_LINE, read_document
from games.engine.house_rules import BET_NAME, MAX_LABEL_LENGTH, RuleSetChanges
from games.engine.odds import read_odds
from games.engine.paytables import JUDGES, JudgeName
from games.engine.rules import Bet, OnFold, RuleSet
from games.models import Solution

JUDGED_ON: dict[JudgeName, str] = {
    "best_hand": "The player's best hand",
    "bad_beat": "The losing hand, the player's or the dealer's (Bad Beat)",
    "flop_hand": "The player's cards and the flop (AA)",
    "hole_pocket": "The player's two cards (Pocket Bonus)",
    "hole_bonus": "The player's two cards and the dealer's (Bonus)",
}
ON_FOLD: dict[OnFold, str] = {"play": "It plays on", "lose": "It is lost"}
_ODDS_HELP = "Write odds as 3:2 or 50 to 1. Nothing is published yet: you see the draft's exact edge first."


def possible_lines(rules: RuleSet) -> list[tuple[Bet, dict[str, str]]]:
    """Each bet that has a paytable, with the labels of every line that it could have."""
    return [(bet, JUDGES[bet.judge].labels) for bet in rules.bets if bet.judge]


def describe_terms(bet: Bet) -> str:
    """Say what a bet does off its paytable and, for a side bet, what it is judged on."""
    otherwise = f"pays {bet.pays}" if bet.pays else "loses" if bet.kind == "side" else "pushes"
    if bet.kind != "side" or not bet.judge:
        return f"A winning hand that makes none of these lines {otherwise}."
    return f"{JUDGED_ON[bet.judge]}. A hand that makes none of these lines {otherwise}."


def _validate_odds(text: str) -> None:
    try:
        read_odds(text)
    except ValueError as error:
        raise forms.ValidationError(f"{capfirst(str(error))}.") from None


def _odds_field(paytable: str, line: str, odds: str | None = None) -> forms.CharField:
    return forms.CharField(
        label=line,
        validators=[_validate_odds],
        required=False,
        empty_value=None,
        initial=odds,
        widget=forms.TextInput({"class": "amount", "aria-label": f"{paytable}: {line}"}),
    )


def _label_field(**options: Any) -> forms.RegexField:
    return forms.RegexField(ONE_LINE, max_length=MAX_LABEL_LENGTH, strip=True, label="Name", **options)


def _on_fold_field(**options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=ON_FOLD.items(), required=False, label="On a fold", **options)


class _DraftForm(ActionForm):
    submit_label, explanation = "Work out the edge", _ODDS_HELP

    reason = None

    def draft(self, side_bets: dict[str, Any], paytables: dict[str, Any]) -> Outcome:
        """Draft the row's rule set with these changes. A draft of a draft keeps the published base."""
        rules: RuleSet = self.instance.rules
        base = rulesets.get(rules.based_on or "") if isinstance(self.instance, Solution) else rules
        document = {"slug": "draft", "based_on": base.slug, "side_bets": side_bets, "paytables": paytables}
        edited = read_document(RuleSetChanges, json.dumps(document)).apply_to(rules)
        digest = games.draft_ruleset(self.actor, RuleSetChanges.between(base, edited))
        return Outcome("", url("drafts_detail", digest))


class Draft(_DraftForm):
    slug, label = "draft", "Draft a new paytable"

    def set_up_fields(self) -> None:
        rules = self.instance.rules
        self.rows: dict[Bet, dict[str, forms.Field]] = {}
        for bet, lines in possible_lines(rules):
            row = self.rows[bet] = {}
            if bet.kind == "side":
                row[f"side_bets_{bet.name}_label"] = _label_field(initial=bet.label, required=False)
                row[f"side_bets_{bet.name}_on_fold"] = _on_fold_field(initial=bet.on_fold)
                row[f"remove_{bet.name}"] = forms.BooleanField(required=False, label=f"Remove {bet.label}")
            for line, label in lines.items():
                row[f"paytables_{bet.name}_{line}"] = _odds_field(
                    bet.label, label, rules.lines(bet).get(line)
                )
            self.fields.update(row)

    def get_fieldsets(self) -> Fieldsets:
        return [
            (bet.label, {"fields": list(row), "description": describe_terms(bet), "classes": ["paytable"]})
            for bet, row in self.rows.items()
        ]

    def save(self) -> Outcome:
        values = self.cleaned_data
        side_bets: dict[str, Any] = {}
        paytables = {}
        for bet, lines in possible_lines(self.instance.rules):
            if values.get(f"remove_{bet.name}"):
                side_bets[bet.name] = None
                continue
            paytables[bet.name] = {line: values[f"paytables_{bet.name}_{line}"] for line in lines}
            if bet.kind == "side":
                side_bets[bet.name] = {
                    term: values[f"side_bets_{bet.name}_{term}"] or None for term in ("label", "on_fold")
                }
        return self.draft(side_bets, paytables)


class Redraft(Draft):
    label = "Change the odds"


class AddSideBet(_DraftForm):
    slug, label = "add-side-bet", "Add a side bet"

    bet_label = _label_field(help_text="Players see it, such as Bad Beat.")
    short_name = forms.RegexField(
        rf"^{BET_NAME}\Z",
        strip=True,
        help_text="The API uses it, such as bad_beat.",
        error_messages={"invalid": "Up to 32 lower-case letters, digits, _ and -, starting with a letter."},
    )
    judge = forms.ChoiceField(choices=JUDGED_ON.items(), label="Judged on")
    on_fold = _on_fold_field()

    def set_up_fields(self) -> None:
        for judge, title in JUDGED_ON.items():
            for line, label in JUDGES[judge].labels.items():
                self.fields[f"lines_{judge}_{line}"] = _odds_field(title, label)

    def get_fieldsets(self) -> Fieldsets:
        paytables: Fieldsets = [
            (
                title,
                {
                    "fields": [f"lines_{judge}_{line}" for line in JUDGES[judge].labels],
                    "description": "A hand that makes none of these lines loses.",
                    "classes": ["paytable", "judged", judge],
                },
            )
            for judge, title in JUDGED_ON.items()
        ]
        return [(None, {"fields": ["bet_label", "short_name", "judge", "on_fold"]}), *paytables]

    def clean_short_name(self) -> Any:
        for bet in self.instance.rules.bets:
            if bet.name == self.cleaned_data["short_name"]:
                raise forms.ValidationError(f"This short name clashes with that of {bet.label}.")
        return self.cleaned_data["short_name"]

    def save(self) -> Outcome:
        values = self.cleaned_data
        name, judge = values["short_name"], values["judge"]
        bet = {"label": values["bet_label"], "judge": judge, "on_fold": values["on_fold"] or None}
        lines = {line: values[f"lines_{judge}_{line}"] for line in JUDGES[judge].labels}
        return self.draft({name: bet}, {name: lines})
