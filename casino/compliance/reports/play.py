"""The sums behind the reports: the daily totals, and the few hands that those do not cover."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.functions import TruncDate

from casino.compliance import daily, totals
from casino.compliance.models import DailyTotal
from casino.compliance.reports.span import DAY, Span, midnight_from
from casino.compliance.totals import Play, Tally, day_of, start_of
from games import rulesets
from games.engine.hand_state import Hand
from games.models import HandSummary, Participation
from wallet.models import Entry


class Line(NamedTuple):
    day: date
    ruleset: str
    currency: str


Lines = defaultdict[Line, Play]

_ENDED = ("hands", "wagered", "returned", "rake", "revenue", "voids", "voided")
_OPEN = ("open_hands", "open_stakes")


def ended(span: Span, player: str | None) -> Lines:
    """Sum the hands that ended in the span. A player's bank counts as a bet, as on their statement."""
    if player:
        own = Participation.objects.filter(player=player, hand=OuterRef("id"))
        bank = Entry.objects.filter(transfer__hand=OuterRef("id"), transfer__kind="settlement", bet="bank")
        return _summed(
            _hands_of(player)
            .filter(span.covers("ended_at"))
            .alias(bank=Subquery(bank.values("account")[:1])),
            staked=Subquery(own.values("staked")),
            returned=Subquery(own.values_list(F("staked") + F("net"))),
            rake=Case(When(rake__gt=0, bank=player, then="rake"), default=F("rake") * 0),
        )
    lines = _summed(span.hands_outside_totals(), staked="staked", returned="returned", rake="rake")
    for line, play in _stored(span.whole_days, _ENDED):
        lines[line].add(play)
    return lines


def in_play(span: Span, player: str | None, *, by_day: bool) -> Lines:
    """Sum the hands that were open when the span ended, under its last day, or when each of its days did."""
    first = day_of(span.since) if by_day else span.last_day
    lines: Lines = defaultdict(Play)
    # Until this day, the totals know the hands that were open at midnight and have ended since.
    covered_until = first if player else min(day_of(span.until), span.last_day + DAY)
    for line, play in _stored(Q(day__gte=first, day__lt=covered_until, open_hands__gt=0), _OPEN):
        lines[line].add(play)

    def count(hand: Hand, days: Iterable[date]) -> None:
        for day in days:
            moment = min(start_of(day + DAY), span.until)
            if hand.dealt_at < moment and (hand.ended_at is None or hand.ended_at >= moment):
                stakes = _stakes(hand, moment, player)
                lines[Line(day, hand.deal.ruleset, hand.deal.currency)].add(
                    Play(open_hands=1, open_stakes=stakes)
                )

    def count_each_day(hand: Hand) -> None:
        count(hand, totals.days_between(max(first, day_of(hand.dealt_at)), span.last_day + DAY))

    if player:
        in_one_day = Q(ended_at__lt=span.until, ended_at__date=TruncDate("dealt_at"))
        daily.replay(count_each_day, _hands_of(player).exclude(in_one_day).values("id"))
        return lines
    # The second condition lets the database use its small index of such hands.
    still_open = HandSummary.objects.filter(status="open").exclude(status="settled")
    daily.replay(count_each_day, still_open.values("id"), *daily.uncounted())
    if first <= span.last_day and covered_until <= span.last_day and span.until <= span.now:
        daily.replay(lambda hand: count(hand, [span.last_day]), *_counted_but_open_at(span.until))
    return lines


def returns(span: Span, player: str | None) -> Tally:
    """Sum what each bet paid in the hands that ended in the span."""
    tally = Tally() if player else daily.read(span.whole_days)
    hands = _hands_of(player).filter(span.covers("ended_at")) if player else span.hands_outside_totals()
    daily.replay(lambda hand: tally.count(hand, player=player), hands.values("id"))
    return tally


def _hands_of(player: str) -> QuerySet[HandSummary]:
    return HandSummary.objects.filter(id__in=Participation.objects.filter(player=player).values("hand"))


def _counted_but_open_at(moment: datetime) -> list[daily.Ids]:
    """Find the hands in the totals that were open at a moment.

    Some ended that day. The totals say how many were open at its midnight, so the search stops at the last.
    """
    midnight = midnight_from(moment)
    late = sum(play.open_hands for _, play in _stored(Q(day=day_of(moment)), _OPEN))
    uncounted = HandSummary.objects.filter(daily.among("id", *daily.uncounted()))
    counted = HandSummary.objects.exclude(id__in=uncounted.values("id")).values("id")
    same_day = counted.filter(dealt_at__lt=moment, ended_at__gte=moment, ended_at__lt=midnight)
    later = counted.filter(dealt_at__lt=midnight, ended_at__gte=midnight).order_by("ended_at")
    return [same_day, later[:late]] if late else [same_day]


def _stakes(hand: Hand, moment: datetime, player: str | None) -> int:
    bank = hand.deal.bank
    if bank and bank.player == player:
        return bank.amount
    return totals.stakes_before(moment, (spot for spot in hand.spots if player in (None, spot.player)))


def _stored(days: Q, names: Sequence[str]) -> Iterator[tuple[Line, Play]]:
    rows = DailyTotal.objects.filter(days, daily.undamaged(DailyTotal)).values_list(*Line._fields)
    for row in rows.annotate(*(Sum(name) for name in names)):
        yield Line(*row[:3]), Play(**{name: int(value) for name, value in zip(names, row[3:], strict=True)})


def _summed(hands: QuerySet[Any], **amounts: Any) -> Lines:
    lines: Lines = defaultdict(Play)
    groups = hands.values_list(TruncDate("ended_at"), "ruleset", "currency", "status")
    sums = {f"total_{name}": Sum(amount) for name, amount in amounts.items()}
    for day, ruleset, currency, status, *figures in groups.annotate(Count("id"), **sums):
        count, staked, returned, rake = map(int, figures)
        revenue = rake if rulesets.get(ruleset).player_banked else staked - returned
        play = (
            Play(count, staked, returned, rake, revenue)
            if status == "settled"
            else Play(voids=count, voided=staked)
        )
        lines[Line(day, ruleset, currency)].add(play)
    return lines
