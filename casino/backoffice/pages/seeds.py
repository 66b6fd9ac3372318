"""Server seeds by their commitments. A seed itself is read only from the public reveals."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest

from casino.backoffice import display
from casino.backoffice.columns import column, name_column, time_column
from casino.backoffice.display import excerpt, url
from casino.backoffice.filters import by
from casino.backoffice.forms import Outcome
from casino.backoffice.model_admin import HistoryAdmin
from fairness.models import Reveal, SeedPair


def reveal_outcome(reveal: Reveal | None) -> Outcome:
    if reveal is None:
        return Outcome(
            "The seed is in play. It will be revealed as soon as that hand ends.", level=messages.INFO
        )
    return Outcome(f"The seed is revealed, and its hands can be checked: {reveal.server_seed}")


class SeedAdmin(HistoryAdmin):
    slug, title, noun = "seeds", "Seeds", "Seed"
    note = "Nobody can read a server seed here until it is retired and revealed."
    list_display = (
        column("server_seed_hash", display.short_id, "Hash"),
        name_column("owner"),
        column("number", display.count),
        column("state", display.badge),
        column("hands", display.count),
        time_column("at", "Committed"),
        time_column("revealed_at", "Revealed"),
    )
    detail_display = (
        column("server_seed_hash", display.code, "Hash"),
        column("server_seed", display.code),
        column("revealed_because_of", excerpt),
    )
    list_filter = (
        by("player", "owner", ordering="-number"),
        by("table", "owner", prefix="table:", ordering="-number"),
        by("seed", "pk"),
    )
    name_fields = ("owner",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        # Not `ordering`, which Django would put before the ordering of a filter.
        return super().get_queryset(request).order_by("-at")

    def prefetch(self, rows: Sequence[Any]) -> None:
        super().prefetch(rows)
        # Read first, so that a seed which is rotated meanwhile is found among the reveals.
        pairs = SeedPair.objects.filter(owner__in={row.owner for row in rows})
        active = dict(pairs.values_list("server_seed_hash", "nonce"))
        reveals = Reveal.objects.in_bulk([row.pk for row in rows])
        for row in rows:
            if reveal := reveals.get(row.pk):
                row.state, row.hands, row.revealed_at = "revealed", reveal.hands, reveal.at
                row.server_seed, row.revealed_because_of = reveal.server_seed, display.words(reveal.reason)
            else:
                row.state, row.hands = "active" if row.pk in active else "next", active.get(row.pk)
                row.revealed_at = row.server_seed = row.revealed_because_of = None

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        links = [("Hands dealt from it", url("hands", seed=row.pk))]
        return super().get_detail_context(request, row) | {"links": links}
