"""The sums behind the reports: the daily totals, and the few hands that those do not cover."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple

from django.db.models import Q, Sum

from casino.compliance.reports.span import DAY, UNCOUNTED, Span, midnight_from, sql_day
from casino.journal import totals
from casino.journal.models import DailyTotal
from casino.journal.totals import Play, Tally, day_of, start_of
from games import rulesets
from games.engine import codec, hand_state
from games.engine.hand_state import Hand, HandEvent
from wallet import sql


class Line(NamedTuple):
    day: date
    ruleset: str
    currency: str


Lines = defaultdict[Line, Play]

_ENDED = ("hands", "wagered", "returned", "rake", "revenue", "voids", "voided")
_OPEN = ("open_hands", "open_stakes")
_OF_PLAYER = "games_participation AS p JOIN games_handsummary AS h ON h.id = p.hand WHERE p.player = %s"
_STILL_OPEN = "SELECT id FROM games_handsummary WHERE status = 'open' AND NOT (status = 'settled')"
_PAID_THE_RAKE = (
    "h.rake > 0 AND EXISTS (SELECT 1 FROM wallet_entry WHERE account || '' = p.player AND bet = 'bank' AND"
    " transfer_id = (SELECT id FROM wallet_transfer WHERE hand = h.id AND kind = 'settlement'))"
)


def ended(span: Span, player: str | None) -> Lines:
    """The hands that ended in the span. A player's bank counts as a bet, as on their statement."""
    if player:
        return _summed(
            f"SUM(p.staked), SUM(p.staked + p.net), SUM(CASE WHEN {_PAID_THE_RAKE} THEN h.rake ELSE 0 END)",
            f"{_OF_PLAYER} AND h.ended_at >= %s AND h.ended_at < %s",
            [player, span.since, span.until],
        )
    ids, parameters = span.hands_outside_totals()
    lines = _summed(
        "SUM(h.staked), SUM(h.returned), SUM(h.rake)",
        f"games_handsummary AS h WHERE {_among('h.id', ids)}",
        parameters,
    )
    for line, play in _stored(span.whole_days, _ENDED):
        lines[line].add(play)
    return lines


def in_play(span: Span, player: str | None, *, by_day: bool) -> Lines:
    """The hands that were open when the span ended, under its last day, or when each of its days did."""
    first = day_of(span.since) if by_day else span.last_day
    lines: Lines = defaultdict(Play)
    # Until this day, the totals know the hands that were open at midnight and have ended since.
    covered_until = first if player else min(day_of(span.until), span.last_day + DAY)
    for line, play in _stored(Q(day__gte=first, day__lt=covered_until, open_hands__gt=0), _OPEN):
        lines[line].add(play)

    def count(hand: Hand, days: Iterator[date]) -> None:
        for day in days:
            moment = min(start_of(day + DAY), span.until)
            if hand.dealt_at < moment and (hand.ended_at is None or hand.ended_at >= moment):
                stakes = _stakes(hand, moment, player)
                lines[Line(day, hand.deal.ruleset, hand.deal.currency)].add(
                    Play(open_hands=1, open_stakes=stakes)
                )

    if player:
        crossing = (
            f"h.ended_at IS NULL OR h.ended_at >= %s OR {sql_day('h.dealt_at')} <> {sql_day('h.ended_at')}"
        )
        ids = f"SELECT h.id FROM {_OF_PLAYER} AND h.dealt_at < %s AND ({crossing})"
        hands = replayed(ids, [player, span.until, span.until])
    else:
        hands = replayed(f"{_STILL_OPEN} UNION ALL {UNCOUNTED}", [])
    for hand in hands:
        count(hand, totals.days_between(max(first, day_of(hand.dealt_at)), span.last_day + DAY))
    if not player and first <= span.last_day and covered_until <= span.last_day and span.until <= span.now:
        for hand in _counted_but_open_at(span.until):
            count(hand, iter([span.last_day]))
    return lines


def returns(span: Span, player: str | None) -> Tally:
    """What each bet paid in the hands that ended in the span."""
    if player:
        tally = Tally()
        ids = f"SELECT h.id FROM {_OF_PLAYER} AND h.ended_at >= %s AND h.ended_at < %s"
        hands = replayed(ids, [player, span.since, span.until])
    else:
        tally, hands = totals.read(span.whole_days), replayed(*span.hands_outside_totals())
    for hand in hands:
        tally.count(hand, player=player)
    return tally


def replayed(ids: str, parameters: Sequence[object]) -> Iterator[Hand]:
    """The hands that a query names, through one cursor."""
    events = sql.stream(
        f"SELECT hand, type, version, at, data FROM games_event WHERE {_among('hand', ids)} ORDER BY hand, number",
        parameters,
    )
    for _, own in groupby(events, key=lambda row: row[0]):
        hand = None
        for _, type_name, version, at, data in own:
            event = codec.decode_event(type_name, version, data)
            assert isinstance(event, HandEvent)
            hand = hand_state.evolve(hand, event, sql.moment(at))
        assert hand is not None
        yield hand


def _among(column: str, query: str) -> str:
    """Given a plain IN, PostgreSQL may guess that the query is large and read the whole table."""
    return f"{column} = ANY(ARRAY({query}))" if sql.on_postgresql() else f"{column} IN ({query})"


def _counted_but_open_at(moment: datetime) -> Iterator[Hand]:
    """Some end that day. The totals say how many were open at its midnight, so the search stops at the last."""
    midnight = midnight_from(moment)
    late = DailyTotal.objects.filter(day=day_of(moment)).aggregate(count=Sum("open_hands"))["count"] or 0
    ended_after = (
        f"SELECT id FROM games_handsummary WHERE id NOT IN ({UNCOUNTED}) AND dealt_at < %s AND ended_at >= %s"
    )
    return replayed(
        f"{ended_after} AND ended_at < %s"
        f" UNION ALL SELECT id FROM ({ended_after} ORDER BY ended_at LIMIT {late}) AS late",
        [moment, moment, midnight, midnight, midnight],
    )


def _stakes(hand: Hand, moment: datetime, player: str | None) -> int:
    bank = hand.deal.bank
    if bank and bank.player == player:
        return bank.amount
    return totals.stakes_before(moment, (spot for spot in hand.spots if player in (None, spot.player)))


def _stored(days: Q, names: Sequence[str]) -> Iterator[tuple[Line, Play]]:
    sums = DailyTotal.objects.filter(days).values_list(*Line._fields).annotate(*(Sum(name) for name in names))
    for row in sums:
        yield Line(*row[:3]), Play(**{name: int(value) for name, value in zip(names, row[3:], strict=True)})


def _summed(sums: str, source: str, parameters: Sequence[object]) -> Lines:
    lines: Lines = defaultdict(Play)
    columns = f"{sql_day('h.ended_at')}, h.ruleset, h.currency, h.status, COUNT(*), {sums}"
    for day, ruleset, currency, status, *figures in sql.query(
        f"SELECT {columns} FROM {source} GROUP BY 1, 2, 3, 4", parameters
    ):
        count, staked, returned, rake = map(int, figures)
        revenue = rake if rulesets.get(ruleset).player_banked else staked - returned
        play = (
            Play(count, staked, returned, rake, revenue)
            if status == "settled"
            else Play(voids=count, voided=staked)
        )
        lines[Line(date.fromisoformat(day), ruleset, currency)].add(play)
    return lines
