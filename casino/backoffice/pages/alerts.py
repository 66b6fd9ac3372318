"""Alerts, and the signs of harm among them."""

import re
from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from casino.backoffice import display
from casino.backoffice.columns import column, name_column, time_column
from casino.backoffice.display import Panel, excerpt, url
from casino.backoffice.filters import Filter, IdFilter
from casino.backoffice.forms import ActionForm, Outcome, reason_field
from casino.backoffice.model_admin import HistoryAdmin
from casino.compliance import harm
from casino.core.models import Alert
from casino.operations import alerts

_HAND_ID = re.compile(r"(?<=hand )([0-9a-f]{32})")


class Acknowledge(ActionForm):
    slug, label = "acknowledge", "Acknowledge"
    explanation = "Closes the alert. If its cause is still there a day later, it is raised again."

    reason = reason_field(label="What you found")

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        if instance.kind == Alert.Kind.HARM:
            return "A sign of harm is closed by its review."
        return "This alert is already acknowledged." if instance.acknowledged_at else None

    def save(self) -> Outcome:
        alerts.acknowledge(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The alert is acknowledged.", url("alerts"))


class Review(ActionForm):
    slug, label, right = "review", "Record the review", "investigate"
    explanation = (
        "Closes the alert, and changes nothing for the player: limits, suspension and exclusion are on their page."
        " The same sign is not raised again for a day."
    )

    reason = reason_field(label="What you found and did")

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        is_waiting = instance.kind == Alert.Kind.HARM and not instance.acknowledged_at
        return None if is_waiting else "This is no sign of harm that waits for a review."

    def save(self) -> Outcome:
        alerts.acknowledge(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The review is recorded.", url("alerts"))


class KindFilter(Filter):
    title = parameter_name = "kind"

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(kind=value)

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return Alert.Kind.choices


class PlayerFilter(IdFilter):
    title = parameter_name = "player"

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset & harm.alerts_about(value)


@admin.display(description="Subject")
def _subject(alert: Any) -> str:
    if alert.player or alert.kind == Alert.Kind.WALLET:
        return str(alert.whole_subject)
    return excerpt(alert.subject)


def _with_links(line: str) -> str:
    """Link each hand that a line of evidence names."""
    parts = enumerate(_HAND_ID.split(line))
    return format_html_join(
        "", "{}", ([display.hand_link(part) if index % 2 else part] for index, part in parts)
    )


class AlertStatusFilter(Filter):
    title = parameter_name = "status"
    values = ("new", "acknowledged")

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(acknowledged_at__isnull=value == "new")


class AlertAdmin(HistoryAdmin):
    slug, title, noun = "alerts", "Alerts", "Alert"
    note = "Faults that the casino has found in itself, and signs of harm to players. None blocks a player."
    list_display = (
        time_column("raised_at", "Raised"),
        column("acknowledged_at", lambda done: display.badge("acknowledged" if done else "new"), "Status"),
        "kind",
        _subject,
        column("summary", excerpt, "Detail"),
    )
    detail_display = (
        column("whole_subject", str, "Subject"),
        column("summary", str, "Detail"),
        time_column("last_seen_at", "Last seen"),
        "times_seen",
        time_column("acknowledged_at", "Acknowledged"),
        name_column("acknowledged_by"),
        column("note", str, "What was found"),
    )
    list_filter = (AlertStatusFilter, KindFilter, PlayerFilter)
    name_fields = ("acknowledged_by", "player")
    object_forms = (Acknowledge, Review)

    def prefetch(self, rows: Sequence[Any]) -> None:
        for row in rows:
            row.player = harm.player_of(row)
            row.summary, *row.evidence = row.detail.split("\n") if row.player else [row.detail]
        super().prefetch(rows)
        for row in rows:
            mention = row.subject if row.kind == Alert.Kind.WALLET else row.player
            row.whole_subject = row.names.link(mention) if mention else row.subject

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        page: dict[str, Any] = super().get_detail_context(request, row)
        if row.evidence:
            page["panels"].append(
                Panel("Evidence", [[_with_links(line)] for line in row.evidence], ["Oldest first"])
            )
        return page
