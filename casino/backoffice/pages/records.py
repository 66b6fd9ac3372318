"""The logs: what happened in play, what players did, and what staff did."""

import json
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from casino.backoffice import display
from casino.backoffice.by_brand import ByBrandAdmin
from casino.backoffice.columns import column, name_column, time_column
from casino.backoffice.display import NOTHING, Panel, excerpt
from casino.backoffice.filters import IdFilter, by
from casino.backoffice.model_admin import HistoryAdmin
from casino.backoffice.pages.ledger import currency_of
from casino.core.money import format_money
from casino.journal.scopes import adjustments_of
from wallet.limits import Limits

_IN_MINOR_UNITS = "As recorded: amounts are in minor units, such as cents."


def _stored(text: str) -> str:
    try:
        return display.document(json.loads(text))
    except ValueError:
        # A damaged row is evidence, so it is shown as it is.
        return display.code(text)


def _stream(stream: str) -> str:
    kind, _, key = stream.rpartition(":")
    return display.table_link(key) if kind else "Solo"


class EventAdmin(HistoryAdmin):
    slug, title, noun = "events", "Events", "Event"
    note = "Everything that happened in a hand or at a table. No event holds a card that was still hidden."
    list_display = (
        time_column(),
        column("type", display.words),
        column("stream", _stream, "Table"),
        column("hand", display.hand_link),
        column("number", display.count),
    )
    detail_display = (column("data", _stored, "Data, in minor units"),)
    list_filter = (by("hand", ordering="number"), by("table", "stream", prefix="table:", ordering="-number"))


class ActivityAdmin(ByBrandAdmin):
    slug, title, noun = "activity", "Logins and refusals", "Activity"
    player_field = "player"
    note = "Registrations, logins, and the bets and deposits that a limit or a block refused."
    list_display = (time_column(), name_column("player"), column("kind", display.words, "What"), "details")
    list_filter = (by("player"),)
    name_fields = ("player",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).annotate(currency=currency_of("player"))

    def details(self, row: Any) -> str:
        def show(name: str, value: Any) -> str:
            if name == "limit":
                return f"{value['kind']} limit: {format_money(value['amount'], row.currency)} a {value['period']}"
            if name == "bets":
                return ", ".join(f"{bet} {format_money(stake, row.currency)}" for bet, stake in value.items())
            return f"{name}: {format_money(value, row.currency) if name == 'amount' else value}"

        return "; ".join(show(name, value) for name, value in row.data.items() if value is not None)


class ProtectionChangeAdmin(ByBrandAdmin):
    slug, title, noun = "protection", "Protection changes", "Protection change"
    player_field = "account"
    note = "A player's limits and blocks, as they stood after each change."
    list_display = (
        time_column(),
        name_column("account", "Player"),
        column("kind", display.words, "Change"),
        column("by", display.words),
        "limits_in_force",
        column("suspended", display.yes_or_no),
        time_column("excluded_until", "Excluded until"),
    )
    detail_display = (column("limits", display.document, "All limits, in minor units"),)
    list_filter = (by("player", "account"),)
    name_fields = ("account",)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).annotate(currency=currency_of("account"))

    def limits_in_force(self, row: Any) -> str:
        limits = Limits.from_plain(row.limits).in_force().items()
        return ", ".join(
            f"{kind} {format_money(limit, row.currency)} a {period}" for (kind, period), limit in limits
        )


def _flattened(value: object, path: str = "") -> dict[str, str]:
    if not (isinstance(value, dict) and value):
        return {path: value if isinstance(value, str) else json.dumps(value)} if path else {}
    nested = (_flattened(item, f"{path}.{name}" if path else name) for name, item in value.items())
    return {name: text for part in nested for name, text in part.items()}


class HandActionsFilter(IdFilter):
    title = parameter_name = "hand"

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(Q(subject=f"hand:{value}") | Q(id__in=adjustments_of(value)[1]))


class StaffActionAdmin(HistoryAdmin):
    slug, title, noun = "staff-actions", "Staff actions", "Staff action"
    note = "Every change by staff, through the admin, the API or the command line."
    list_display = (
        time_column(),
        name_column("actor", "By"),
        column("action", display.words),
        name_column("subject"),
        column("reason", excerpt),
    )
    detail_display = ("reason", column("role", display.words))
    list_filter = (
        by("player", "subject", prefix="player:"),
        HandActionsFilter,
        by("table", "subject", prefix="table:"),
    )
    name_fields = ("actor", "subject")

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        before, after = _flattened(row.before), _flattened(row.after)
        changed = [name for name in before | after if before.get(name) != after.get(name)]
        rows = [[name, before.get(name, NOTHING), after.get(name, NOTHING)] for name in changed]
        changes = Panel("What changed", rows, ["Field", "Before", "After"], note=_IN_MINOR_UNITS)
        return {"panels": [*super().get_detail_context(request, row)["panels"], changes]}
