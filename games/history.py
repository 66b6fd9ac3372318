"""Filters on a player's hands. Each reads only the index entries of one page, however long the history is."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, get_args

from django.db.models import QuerySet

from games.models import PublishedRuleSet
from games.projections import PlayerResult
from wallet.ids import id_prefix

# In release 1, a hand's id was made a little after the time of its deal was read.
_ID_LAG = timedelta(minutes=10)


@dataclass(frozen=True)
class HistoryFilter:
    """Hands dealt from `since` up to but not including `until`. None leaves a condition out."""

    ruleset: str | None = None
    result: PlayerResult | None = None
    since: datetime | None = None
    until: datetime | None = None

    def split(self, rows: QuerySet[Any]) -> list[QuerySet[Any]]:
        """Return querysets that together hold the matching participations. Each is one range of an index."""
        if self.since:
            rows = rows.filter(dealt_at__gte=self.since, hand__gte=id_prefix(self.since, -_ID_LAG))
        if self.until:
            rows = rows.filter(dealt_at__lt=self.until, hand__lt=id_prefix(self.until, _ID_LAG))
        if not (self.ruleset or self.result):
            return [rows]
        rulesets = [self.ruleset] if self.ruleset else PublishedRuleSet.objects.values_list("slug", flat=True)
        results = [self.result] if self.result else get_args(PlayerResult)
        return [rows.filter(game=ruleset, result=result) for ruleset in rulesets for result in results]
