"""The stored daily totals. They follow the journal at their own pace, so a fault here never stops it."""

from collections.abc import Callable
from dataclasses import fields
from datetime import UTC, datetime
from functools import partial, reduce
from itertools import groupby
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import BigIntegerField, F, Lookup, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast, Coalesce

from casino.compliance.models import DailyReturn, DailyTotal, TotalsProgress
from casino.compliance.totals import Key, Play, Returns, Tally
from casino.core.alerts import raise_alert
from casino.core.db.damage import is_damage
from casino.core.db.snapshot import snapshot
from casino.core.models import Alert
from casino.journal import sequencer
from casino.journal.models import JournalRecord, QueuedFact
from games.engine import codec, hand_state
from games.engine.hand_state import Hand, HandEvent
from games.models import Event, PublishedRuleSet

RECORDS_AT_ONCE = 20_000

# A query with one column.
Ids = QuerySet[Any, Any]

_ENDINGS = ("hand_settled", "hand_voided")
_FIGURES: dict[Any, type[Play | Returns]] = {DailyTotal: Play, DailyReturn: Returns}
# No real figure comes near this, and a sum of thousands of them still fits in 64 bits.
_LARGEST = 2**52


def update() -> None:
    """Add the hands whose endings have reached the journal since the last call."""
    head = sequencer.head()
    while (after := TotalsProgress.objects.get_or_create(id=1)[0].position) < head:
        through, tally = min(head, after + RECORDS_AT_ONCE), Tally()
        with snapshot():
            replay(tally.count, _ended_in(JournalRecord.objects.filter(position__range=(after + 1, through))))
        with transaction.atomic():
            # Of two workers that counted the same hands, only one gets past this.
            if TotalsProgress.objects.filter(position=after).update(position=through):
                add(tally)


def add(tally: Tally) -> None:
    """Add sums to the stored rows. A damaged row is left as it is, with an alert."""
    days = Q(day__in={key.day for key in tally.play})
    stored, damaged = read(days), alert_damaged_rows(days)
    for key, play in tally.play.items():
        play.add(stored.play[key])
    for bet_key, returns in tally.returns.items():
        returns.add(stored.returns[bet_key])
    for model, rows in rows_of(tally).items():
        model.objects.bulk_create(
            [model(pk=key, **figures) for key, figures in rows.items() if key not in damaged],
            update_conflicts=True,
            unique_fields=[field.name for field in model._meta.pk_fields],
            update_fields=[field.name for field in fields(_FIGURES[model])],
        )


def rows_of(tally: Tally) -> dict[Any, dict[tuple[Any, ...], dict[str, Any]]]:
    """Return the figures that a tally stands for, by model and primary key."""
    return {
        DailyTotal: {tuple(key): vars(play) for key, play in tally.play.items()},
        DailyReturn: {
            (*key, bet): vars(returns) | {"base_squares": str(returns.base_squares)}
            for (key, bet), returns in tally.returns.items()
        },
    }


def read(days: Q) -> Tally:
    tally = Tally()
    for key, *figures in _figures(DailyTotal, days):
        tally.play[Key(*key)] = Play(*figures)
    for (*key, bet), *figures in _figures(DailyReturn, days):
        tally.returns[Key(*key), bet] = Returns(*map(int, figures))
    return tally


def undamaged(model: Any) -> Q:
    """Return the condition for rows whose figures are possible. Reports leave the others out."""
    condition = Q(ruleset__in=PublishedRuleSet.objects.values("slug"))
    for name in (field.name for field in fields(_FIGURES[model])):
        if name == "base_squares":
            condition &= Q(base_squares__regex="^[0-9]{1,60}$", wagered__gt=0, largest_base__gt=0)
        else:
            condition &= Q((f"{name}__range", (-_LARGEST if name in ("revenue", "cut") else 0, _LARGEST)))
    return condition


def alert_damaged_rows(days: Q) -> set[tuple[Any, ...]]:
    """Raise an alert for each damaged row, and return their keys."""
    keys = set()
    for model in _FIGURES:
        for key in model.objects.filter(days).exclude(undamaged(model)).values_list("pk", flat=True):
            subject = " ".join(map(str, (model._meta.db_table, *key)))
            _alert(subject, "is damaged, and is left out of the reports. Run `casino rebuild`.")
            keys.add(key)
    return keys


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
    # The time is read as text, so that a damaged one spoils only its own hand.
    rows = events.values_list("hand", "type", "version", Cast("at", TextField()), "data").iterator()
    for hand_id, own in groupby(rows, key=lambda row: row[0]):
        try:
            hand = None
            for _, type_name, version, at, data in own:
                event = codec.decode_event(type_name, version, data)
                assert isinstance(event, HandEvent)
                hand = hand_state.evolve(hand, event, datetime.fromisoformat(at).replace(tzinfo=UTC))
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


def _figures(model: Any, days: Q) -> Any:
    names = (field.name for field in fields(_FIGURES[model]))
    return model.objects.filter(days, undamaged(model)).values_list("pk", *names)


def _alert(subject: str, detail: str) -> None:
    """Raise an alert once the transaction, which may be read-only, has ended."""
    transaction.on_commit(partial(raise_alert, Alert.Kind.AUDIT, subject, detail))
