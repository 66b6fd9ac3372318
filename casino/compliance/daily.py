"""The stored totals. They follow the journal at their own pace, so a fault here never stops it."""

from collections.abc import Callable, Iterator
from functools import cache, partial, reduce
from itertools import groupby
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField, F, Lookup, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast, Coalesce

from casino.compliance.models import DailyReturn, DailyTotal, QuarterReturn, QuarterTotal, TotalsProgress
from casino.compliance.totals import Play, Returns, Tally
from casino.core.alerts import raise_alert
from casino.core.db.damage import is_damage
from casino.core.db.snapshot import snapshot
from casino.core.models import Alert
from casino.journal import sequencer
from casino.journal.models import JournalRecord, QueuedFact
from games import store
from games.engine import codec, hand_state
from games.engine.hand_state import Hand, HandEvent
from games.models import Event, PublishedRuleSet

RECORDS_AT_ONCE = 20_000
# So that the older hands of an upgraded database do not hold up the other slow jobs.
OLDER_BATCHES_AT_ONCE = 3

FIGURES: dict[Any, Any] = {DailyTotal: Play, DailyReturn: Returns, QuarterTotal: Play, QuarterReturn: Returns}
DAILY, QUARTERLY = (DailyTotal, DailyReturn), (QuarterTotal, QuarterReturn)

# A query with one column.
Ids = QuerySet[Any, Any]

_ENDINGS = ("hand_settled", "hand_voided")
_SIGNED = ("revenue", "cut", "from_other_brands")
# No real figure comes near this, and a sum of thousands of them still fits in 64 bits.
_LARGEST = 2**52


def update() -> None:
    """Add the hands whose endings have reached the journal since the last call, and some that the quarters lack."""
    head = sequencer.head()
    while (after := TotalsProgress.objects.get_or_create(id=1)[0].position) < head:
        through = min(head, after + RECORDS_AT_ONCE)
        tally = _count(after, through)
        with transaction.atomic():
            # Of two workers that counted the same hands, only one gets past this.
            if TotalsProgress.objects.filter(position=after).update(position=through):
                add(tally)
    for _ in range(OLDER_BATCHES_AT_ONCE):
        if not (through := TotalsProgress.objects.get().quarters_after):
            return
        after = max(through - RECORDS_AT_ONCE, 0)
        tally = _count(after, through)
        with transaction.atomic():
            if TotalsProgress.objects.filter(quarters_after=through).update(quarters_after=after):
                add(tally, QUARTERLY)


def add(tally: Tally, models: tuple[Any, ...] = (*DAILY, *QUARTERLY)) -> None:
    """Add sums to the stored rows. A damaged row is left as it is, with an alert."""
    for model, sums in by_model(tally).items():
        if model not in models or not sums:
            continue
        nearby = model.objects.filter(day__in={key[0] for key in sums})
        if model in QUARTERLY:
            nearby = nearby.filter(quarter__in={key[1] for key in sums})
        for key, figures in read(nearby.filter(undamaged(model))):
            if key in sums:
                sums[key].add(figures)
        damaged = alert_damaged_rows(nearby)
        model.objects.bulk_create(
            [model(pk=key, **columns_of(model, sums[key])) for key in sums if key not in damaged],
            batch_size=1000,
            update_conflicts=True,
            unique_fields=[field.name for field in model._meta.pk_fields],
            update_fields=_figure_names(model),
        )


def by_model(tally: Tally) -> dict[Any, dict[Any, Any]]:
    """Return a tally's figures, by model and primary key."""
    return {
        DailyTotal: {tuple(key): play for key, play in tally.play.items()},
        DailyReturn: {(*key, bet): returns for (key, bet), returns in tally.returns.items()},
        QuarterTotal: {tuple(key): play for key, play in tally.quarter_play.items()},
        QuarterReturn: {(*key, bet): returns for (key, bet), returns in tally.quarter_returns.items()},
    }


def columns_of(model: Any, figures: Play | Returns) -> dict[str, Any]:
    columns = {name: getattr(figures, name) for name in _figure_names(model)}
    return columns | {"base_squares": str(figures.base_squares)} if isinstance(figures, Returns) else columns


def read(rows: QuerySet[Any]) -> Iterator[tuple[Any, Any]]:
    """Yield the primary key and the figures of each of these undamaged rows."""
    model: Any = rows.model
    names, kind = _figure_names(model), FIGURES[model]
    for key, *figures in rows.values_list("pk", *names):
        yield key, kind(**dict(zip(names, map(int, figures), strict=True)))


def undamaged(model: Any) -> Q:
    """Return the condition for rows whose figures are possible. Reports leave the others out."""
    condition = Q(ruleset__in=PublishedRuleSet.objects.values("slug"))
    for name in _figure_names(model):
        if name == "base_squares":
            condition &= Q(base_squares__regex="^[0-9]{1,60}$", wagered__gt=0, largest_base__gt=0)
        else:
            condition &= Q((f"{name}__range", (-_LARGEST if name in _SIGNED else 0, _LARGEST)))
    return condition


def alert_damaged_rows(rows: QuerySet[Any]) -> set[tuple[Any, ...]]:
    """Raise an alert for each of these rows that is damaged, and return their keys."""
    keys = set(rows.exclude(undamaged(rows.model)).values_list("pk", flat=True))
    for key in keys:
        subject = " ".join(map(str, (rows.model._meta.db_table, *key)))
        _alert(subject, "is damaged, and is left out of the reports. Run `casino rebuild`.")
    return keys


def check_days() -> None:
    for model in DAILY:
        alert_damaged_rows(model.objects.all())


def check_quarters() -> None:
    """The periodic job. These rows are too many to read with each pass of the audit."""
    for model in QUARTERLY:
        alert_damaged_rows(model.objects.all())


def uncounted() -> tuple[Ids, Ids]:
    """Return queries for the hands that have ended but are not in the totals: journalled, and still queued."""
    position = Coalesce(Subquery(TotalsProgress.objects.values("position")), 0)
    ending = Event.objects.filter(id=Cast(OuterRef("key"), BigIntegerField()), type__in=_ENDINGS)
    return (
        # With an upper bound, PostgreSQL expects few rows and uses the index.
        _ended_in(JournalRecord.objects.filter(position__gt=position, position__lt=2**62)),
        QueuedFact.objects.filter(kind="event").values_list(Subquery(ending.values("hand"))),
    )


def replay(visit: Callable[[Hand], object], *ids: Ids) -> None:
    """Pass on each hand that these queries name. A damaged one raises an alert instead. Use it in a transaction."""
    events = Event.objects.filter(among("hand", *ids)).order_by("hand", "number")
    rows = events.values_list("hand", "type", "version", store.TIME_AS_TEXT, "data").iterator()
    for hand_id, own in groupby(rows, key=lambda row: row[0]):
        try:
            hand = None
            for _, type_name, version, at, data in own:
                event = codec.decode_event(type_name, version, data)
                assert isinstance(event, HandEvent)
                hand = hand_state.evolve(hand, event, store.parse_time(at))
            assert hand is not None
            visit(hand)
        except Exception as error:
            if not is_damage(error):
                raise
            _alert(f"hand {hand_id}", "is damaged, and is left out of the daily totals and the reports.")


def among(column: str, *queries: Ids) -> Q:
    """Return the condition that one of the queries gives the column's value."""
    return reduce(or_, (Q(_InFewRows(F(column), Subquery(query))) for query in queries))


class _InFewRows(Lookup):
    """`IN (subquery)`. Given that, PostgreSQL may guess that the subquery is large and read the whole table."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        (column, first), (query, second) = compiler.compile(self.lhs), compiler.compile(self.rhs)
        test = f"= ANY(ARRAY{query})" if connection.vendor == "postgresql" else f"IN {query}"
        return f"{column} {test}", (*first, *second)


def _ended_in(records: QuerySet[JournalRecord]) -> Ids:
    return records.filter(kind="event", type__in=_ENDINGS).values_list("hand")


def _count(after: int, through: int) -> Tally:
    tally = Tally()
    with snapshot():
        replay(tally.count, _ended_in(JournalRecord.objects.filter(position__range=(after + 1, through))))
    return tally


@cache
def _figure_names(model: Any) -> list[str]:
    return [field.name for field in model._meta.concrete_fields if field not in model._meta.pk_fields]


def _alert(subject: str, detail: str) -> None:
    """Raise an alert once the transaction, which may be read-only, has ended."""
    transaction.on_commit(partial(raise_alert, Alert.Kind.AUDIT, subject, detail))
