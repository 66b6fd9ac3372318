"""The fields that reports and exports share."""

from typing import Any

from django import forms

from casino.core.errors import Invalid
from casino.core.periods import parse_moment
from casino.operations import exports


def _text_field(label: str, help_text: str, placeholder: str) -> forms.CharField:
    widget = forms.TextInput({"placeholder": placeholder})
    return forms.CharField(
        label=label, max_length=255, required=False, empty_value=None, help_text=help_text, widget=widget
    )


class PeriodForm(forms.Form):
    """A period, which stays as it was typed, and a player, who is cleaned to an id."""

    since = _text_field("From", "A day, or a time such as 2026-12-31T18:00:00Z.", "YYYY-MM-DD")
    until = _text_field("Up to, not including", "For all of 1 May, go from 05-01 up to 05-02.", "YYYY-MM-DD")
    player = _text_field("Player", "A username, an id or an external id.", "All")

    def clean_player(self) -> Any:
        try:
            return self.cleaned_data["player"] and exports.player_id(self.cleaned_data["player"])
        except Invalid as refusal:
            raise forms.ValidationError(refusal.detail) from None

    def clean(self) -> None:
        moments = {}
        for name, label in (("since", "The start"), ("until", "The end")):
            try:
                if text := self.cleaned_data.get(name):
                    moments[name] = parse_moment(label, text)
            except Invalid as refusal:
                self.add_error(name, refusal.detail)
        if len(moments) == 2 and moments["since"] > moments["until"]:
            self.add_error("until", "The period is reversed: it ends before it starts.")
