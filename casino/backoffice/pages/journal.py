"""The journal, and the filters that gather everything about one player, table or hand."""

from datetime import timedelta
from typing import Any

from django.contrib.admin.views.main import PAGE_VAR
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from casino.backoffice import display
from casino.backoffice.columns import column, name_column, time_column
from casino.backoffice.filters import IdFilter
from casino.backoffice.model_admin import HistoryAdmin
from casino.journal import scopes
from casino.journal.models import JournalRecord
from games.models import HandSummary, Participation

# Records are in the order of their commits, which can differ a little from the order of their times.
_COMMIT_DELAY = timedelta(minutes=1)


class HandFilter(IdFilter):
    title = parameter_name = "hand"

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(pk__in=scopes.positions_of_hand(value))


class _WithHandsFilter(IdFilter):
    """The records that name a player or a table, and those of its hands, most of which name only the hand."""

    # Which records of those hands to add.
    shared = Q()

    def hands(self, value: str) -> QuerySet[HandSummary]:
        raise NotImplementedError

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (value := self.value()):
            return queryset
        own, hands = Q(**{self.parameter_name: value}), self.hands(value)
        if sum(name != PAGE_VAR and bool(text) for name, text in request.GET.items()) > 1:
            return queryset.filter(own | Q(self.shared, hand__in=hands.values("id")))
        return queryset.filter(pk__in=self._page(own, hands, request.GET.get(PAGE_VAR, "")))

    def _page(self, own: Q, hands: QuerySet[HandSummary], cursor: str) -> list[int]:
        """Find one page of positions, reading only the hands that were in play during it."""
        records, size = JournalRecord.objects.all(), JournalAdmin.list_per_page + 1
        # Only events are dated by the same clock as hands.
        times = JournalRecord.objects.filter(kind="event").order_by("pk").values_list("at", flat=True)
        if cursor.isdecimal():
            records = records.filter(pk__lt=cursor)
            if end := times.filter(pk__gte=cursor).first():
                hands = hands.filter(dealt_at__lte=end + _COMMIT_DELAY)
        newest = list(records.filter(own).order_by("-pk").values_list("pk", flat=True)[:size])
        ids = hands.values_list("id", flat=True)
        if len(newest) == size and (start := times.filter(pk__lte=newest[-1]).last()):
            ended = ids.filter(ended_at__gte=start - _COMMIT_DELAY)
            ids = ended.union(ids.filter(status="open").exclude(status="settled"), all=True)
        of_hands = records.filter(self.shared, hand__in=ids).values_list("pk", flat=True)
        return sorted({*newest, *of_hands})[-size:]


class PlayerFilter(_WithHandsFilter):
    title = parameter_name = "player"
    shared = Q(player=None)

    def hands(self, value: str) -> QuerySet[HandSummary]:
        return HandSummary.objects.filter(id__in=Participation.objects.filter(player=value).values("hand"))


class TableFilter(_WithHandsFilter):
    title = parameter_name = "table"

    def hands(self, value: str) -> QuerySet[HandSummary]:
        return HandSummary.objects.filter(table=value)


class JournalAdmin(HistoryAdmin):
    slug, title, noun = "journal", "Journal", "Record"
    note = "Every fact, in one order without gaps. Each record's hash covers all that came before it."
    list_display = (
        "position",
        time_column(),
        column("kind", display.words),
        column("type", display.words),
        name_column("player"),
        column("table", display.table_link),
        column("hand", display.hand_link),
    )
    detail_display = (
        column("hash", display.code),
        column("line", lambda line: display.code(line.decode(errors="replace")), "As exported"),
    )
    list_filter = (PlayerFilter, HandFilter, TableFilter)
    name_fields = ("player",)
