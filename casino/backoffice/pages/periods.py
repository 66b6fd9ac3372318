"""The fields that reports and exports share."""

from typing import Any

from django import forms

from casino.accounts.models import Brand
from casino.core.errors import Invalid
from casino.core.periods import find_zone, parse_moment
from casino.operations import exports
from games.models import TableSummary


def _text_field(label: str, help_text: str, placeholder: str) -> forms.CharField:
    widget = forms.TextInput({"placeholder": placeholder})
    return forms.CharField(
        label=label, max_length=255, required=False, empty_value=None, help_text=help_text, widget=widget
    )


def _choice_field(model: Any, noun: str) -> forms.TypedChoiceField:
    def choices() -> list[tuple[str, str]]:
        return [("", f"All {noun}s"), *model.objects.order_by("name", "slug").values_list("slug", "name")]

    unknown = {"invalid_choice": f"There is no such {noun}."}
    return forms.TypedChoiceField(choices=choices, required=False, empty_value=None, error_messages=unknown)


class PeriodForm(forms.Form):
    """A period, which stays as it was typed, and its filters. The player is cleaned to an id."""

    since = _text_field("From", "A day, or a time such as 2026-12-31T18:00:00Z.", "YYYY-MM-DD")
    until = _text_field("Up to, not including", "For all of 1 May, go from 05-01 up to 05-02.", "YYYY-MM-DD")
    time_zone = _text_field("Time zone", "Where the days start, such as Europe/Berlin.", "")
    brand = _choice_field(Brand, "brand")
    table = _choice_field(TableSummary, "table")
    player = _text_field("Player", "A username, an id or an external id.", "All")

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["time_zone"].widget.attrs["placeholder"] = find_zone().key

    def clean_time_zone(self) -> str:
        try:
            return find_zone(self.cleaned_data["time_zone"]).key
        except Invalid as refusal:
            raise forms.ValidationError(refusal.detail) from None

    def clean_player(self) -> Any:
        name = self.cleaned_data["player"]
        try:
            return name and exports.player_id(name, self.cleaned_data.get("brand"))
        except Invalid as refusal:
            raise forms.ValidationError(refusal.detail) from None

    def clean(self) -> None:
        moments, zone = {}, find_zone(self.cleaned_data.get("time_zone"))
        for name, label in (("since", "The start"), ("until", "The end")):
            try:
                if text := self.cleaned_data.get(name):
                    moments[name] = parse_moment(label, text, zone)
            except Invalid as refusal:
                self.add_error(name, refusal.detail)
        if len(moments) == 2 and moments["since"] > moments["until"]:
            self.add_error("until", "The period is reversed: it ends before it starts.")
