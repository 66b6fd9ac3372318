"""Reads a report's sums from the stored totals: whole UTC days, corrected at each end by quarters of an hour."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Max, Min, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from casino.compliance import daily
from casino.compliance.models import DailyReturn, DailyTotal, QuarterReturn, QuarterTotal, TotalsProgress
from casino.compliance.reports.scope import Scope
from casino.compliance.reports.span import EARLIEST, Span
from casino.compliance.totals import DAY, QUARTER, Play, Returns, quarter_of, round_down, round_up
from casino.core.periods import day_of, start_of
from games.models import HandSummary


class Line(NamedTuple):
    day: date | None
    ruleset: str
    currency: str


Lines = defaultdict[Line, Play]
# By line and bet.
BetLines = defaultdict[tuple[Line, str], Returns]

_ENDED = ("hands", "wagered", "returned", "rake", "revenue", "voids", "voided")
_OPEN = ("open_hands", "open_stakes")


class Stored:
    """The totals for a span. They cover it from `first` to `last`, and the hands themselves give the rest."""

    def __init__(self, span: Span, scope: Scope) -> None:
        self.span, self.scope = span, scope
        # After an upgrade, it takes a while to add the older hands to the quarters.
        self._has_quarters = not TotalsProgress.objects.filter(quarters_after__gt=0).exists()
        step = QUARTER if self._has_quarters else DAY
        self.first, self.last = round_up(span.since, step), round_down(span.until, step)
        if self.first > self.last or (not self._has_quarters and (scope.brand or span.has_local_days)):
            self.first = self.last = span.until

    def other_hands(self) -> QuerySet[HandSummary]:
        """Return the hands that ended in the span, and that `ended` and `returns` leave out."""
        uncounted = HandSummary.objects.filter(daily.among("id", *daily.uncounted()))
        return HandSummary.objects.filter(
            Q(ended_at__gte=self.span.since, ended_at__lt=self.first)
            | Q(ended_at__gte=self.last, ended_at__lt=self.span.until)
            # Coalesce keeps the database from reading the index of every hand that ended on those days.
            | daily.among(
                "id",
                uncounted.alias(end=Coalesce("ended_at", "dealt_at"))
                .filter(end__gte=self.first, end__lt=self.last)
                .values("id"),
            ),
            Q(table=self.scope.table) if self.scope.table else Q(),
        )

    def ended(self) -> Lines:
        """Sum as if each reported day began at the nearest UTC midnight, and then move the quarters in between."""
        lines: Lines = defaultdict(Play)
        earliest, latest = self._extent
        first, last = max(self.first, earliest), min(self.last, latest)
        if first >= last:
            return lines
        marks = self.span.divide(first, last)
        labels = [self.span.day_of(mark) for mark in marks[:-1]]
        nearest = [day_of(mark + DAY / 2) for mark in marks]
        names = (*_ENDED, "from_other_brands") if self.scope.brand else _ENDED

        def add(index: int, ruleset: str, currency: str, play: Play, sign: int) -> None:
            if 0 <= index < len(labels):
                lines[Line(labels[index], ruleset, currency)].add(play, sign)

        days = self._rows(QuarterTotal if self.scope.brand else DailyTotal)
        for day, ruleset, currency, play in _sums(
            days.filter(day__gte=nearest[0], day__lt=nearest[-1]), names
        ):
            add(bisect_right(nearest, day) - 1, ruleset, currency, play, 1)
        for quarter, indexes in _by_quarter(enumerate(marks)).items():
            if quarter == 0:
                continue
            before_noon = quarter * QUARTER < DAY / 2
            between = Q(quarter__lt=quarter) if before_noon else Q(quarter__gte=quarter)
            sign = -1 if before_noon else 1
            rows = self._rows(QuarterTotal).filter(between, day__in=indexes)
            for day, ruleset, currency, play in _sums(rows, names):
                add(indexes[day], ruleset, currency, play, sign)
                add(indexes[day] - 1, ruleset, currency, play, -sign)
        return lines

    def in_play(self) -> tuple[Lines, dict[datetime, date | None]]:
        """Sum the counted hands that were open when each reported day ended. Also return the ends that have no sum."""
        lines: Lines = defaultdict(Play)
        midnights, quarters, others = {}, [], {}
        for label, end in self.span.ends(self._extent[0]):
            if end == round_down(end, DAY) and not self.scope.brand:
                midnights[day_of(end - DAY)] = label
            elif end == round_down(end, QUARTER) and self._has_quarters:
                quarters.append((label, end - QUARTER))
            else:
                others[end] = label
        sources = [(self._rows(DailyTotal), midnights)] if midnights else []
        for quarter, labels in _by_quarter(quarters).items():
            sources.append((self._rows(QuarterTotal).filter(quarter=quarter), labels))
        for rows, labels in sources:
            for day, ruleset, currency, play in _sums(rows.filter(day__in=labels, open_hands__gt=0), _OPEN):
                lines[Line(labels[day], ruleset, currency)].add(play)
        return lines, others

    def returns(self) -> BetLines:
        """A largest stake cannot be taken away again, so these sums only add: whole days, and all other quarters."""
        first, last = round_up(self.first, DAY), round_down(self.last, DAY)
        if first > last or self.scope.brand or self.span.has_local_days:
            first = last = self.last
        days = self._rows(DailyReturn).filter(day__gte=day_of(first), day__lt=day_of(last))
        parts = [(since, until) for since, until in ((self.first, first), (last, self.last)) if since < until]
        lines: BetLines = defaultdict(Returns)
        for (day, _, ruleset, currency, bet), figures in daily.read(days):
            lines[Line(self.span.day_of(start_of(day)), ruleset, currency), bet].add(figures)
        for since, until in parts:
            rows = self._rows(QuarterReturn).filter(_quarters_between(since, until))
            for (day, quarter, _, ruleset, currency, _, _, bet), figures in daily.read(rows):
                label = self.span.day_of(start_of(day) + quarter * QUARTER)
                lines[Line(label, ruleset, currency), bet].add(figures)
        return lines

    @cached_property
    def _extent(self) -> tuple[datetime, datetime]:
        """The span's own UTC days. By day, only those that have totals, since an open end has millions."""
        first, last = day_of(self.span.since), day_of(self.span.until)
        if self.span.by_day:
            days = DailyTotal.objects.filter(day__range=(max(first - DAY, day_of(EARLIEST)), last))
            found = days.aggregate(first=Min("day"), last=Max("day"))
            first, last = found["first"] or last, found["last"] or last
        return start_of(first), start_of(last + DAY)

    def _rows(self, model: Any) -> QuerySet[Any]:
        rows = model.objects.filter(daily.undamaged(model))
        if model in daily.QUARTERLY:
            rows = rows.filter(brand=self.scope.brand) if self.scope.brand else rows.filter(is_share=False)
        return rows.filter(table=self.scope.table) if self.scope.table else rows  # type: ignore[no-any-return]


def _by_quarter(moments: Iterable[tuple[Any, datetime]]) -> dict[int, dict[date, Any]]:
    """Arrange values by their moments' quarter and day. A zone's midnights fall in few quarters, so few queries do."""
    found: defaultdict[int, dict[date, Any]] = defaultdict(dict)
    for value, moment in moments:
        found[quarter_of(moment)][day_of(moment)] = value
    return found


def _quarters_between(since: datetime, until: datetime) -> Q:
    first, last = day_of(since), day_of(until)
    return (
        Q(day__range=(first, last))
        & ~Q(day=first, quarter__lt=quarter_of(since))
        & ~Q(day=last, quarter__gte=quarter_of(until))
    )


def _sums(rows: QuerySet[Any], names: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """Yield each UTC day, rule set and currency, with its `Play`."""
    for row in rows.values_list("day", "ruleset", "currency").annotate(*(Sum(name) for name in names)):
        yield *row[:3], Play(**dict(zip(names, map(int, row[3:]), strict=True)))
