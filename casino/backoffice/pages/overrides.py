"""The base of the forms that can leave a table open on a rule set that has an objection."""

from collections.abc import Iterable

from django import forms

from casino.backoffice.forms import ActionForm, reason_field
from casino.operations import overrides
from games.engine.rules import RuleSet


class OverrideForm(ActionForm):
    """Remembers which rule sets it showed as unsolved, so that an override covers only what its author saw."""

    override_reason = reason_field(
        "Only for a rule set that is unsolved or favours the player. The override is logged.",
        required=False,
        empty_value=None,
    )
    shown_unsolved = forms.CharField(required=False, widget=forms.HiddenInput)

    def find_objections(self, games: Iterable[RuleSet]) -> None:
        self.objections = {rules.slug: overrides.objection_to(rules) for rules in games}
        unsolved = " ".join(slug for slug, text in self.objections.items() if text == overrides.UNSOLVED)
        self.was_unsolved = self.data.get("shown_unsolved", "").split()
        # A form that comes back with errors shows today's objections.
        self.initial["shown_unsolved"] = unsolved
        self.data = {**dict(self.data.items()), "shown_unsolved": unsolved}

    def check_override(self, ruleset: str) -> None:
        objection = self.objections[ruleset]
        is_new = ruleset in self.was_unsolved and objection not in (None, overrides.UNSOLVED)
        if is_new and self.cleaned_data.get("override_reason"):
            self.add_error(
                "override_reason",
                f"The solver has just finished. {objection} Send this again to override that.",
            )

    def reasons(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in ("reason", "override_reason")}
