"""Who looked: staff's logins, views and downloads, and changes of key."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from casino.accounts.users import match_player
from casino.backoffice import display
from casino.backoffice.columns import column, name_column, time_column
from casino.backoffice.filters import Filter, by
from casino.backoffice.model_admin import HistoryAdmin
from casino.operations.access_log import actors_named
from casino.operations.models import AccessRecord


def _with_short_ids(detail: str) -> str:
    return display.excerpt(re.sub("(?<=/)([0-9a-f]{6})[0-9a-f]{26}", r"\1…", detail))


class ActionFilter(Filter):
    title = parameter_name = "action"
    values = AccessRecord.Action.values

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        return queryset.filter(action=value)


class AccessLogAdmin(HistoryAdmin):
    slug, title, noun, right = "access-log", "Who looked", "Access record", "export"
    note = (
        "Logins by staff, views of players' data, downloads, and changes of the casino's keys."
        " The same view is recorded once a minute."
    )
    list_display = (
        time_column(),
        name_column("actor", "Who"),
        column("action", display.words, "What"),
        name_column("player"),
        column("detail", _with_short_ids),
        column("origin", str, "From"),
    )
    detail_display = ("detail", column("role", display.words))
    list_filter = (ActionFilter, by("player"))
    name_fields = ("actor", "player")
    search_help_text = (
        "Type the name of a member of staff or an API key; or a player's username, id or external id;"
        " or a day, such as 2026-12-31."
    )
    is_personal = False

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        matches = Q(actor__in=actors_named(term)) | _on_day(term)
        if player := match_player(term):
            matches |= Q(player=player)
        return queryset.filter(matches), False


def _on_day(term: str) -> Q:
    try:
        start = timezone.make_aware(datetime.combine(date.fromisoformat(term), time()))
        return Q(at__gte=start, at__lt=start + timedelta(days=1)) if 1970 <= start.year < 9999 else Q()
    except (ValueError, OverflowError):
        return Q()
