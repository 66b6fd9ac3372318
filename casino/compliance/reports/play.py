"""The sums behind the reports: the stored totals, and the few hands that those do not cover."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime
from functools import cache, partial
from typing import Any

from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, Sum, When

from casino.compliance import daily, totals
from casino.compliance.models import DailyTotal
from casino.compliance.reports.scope import Scope
from casino.compliance.reports.span import Span, quarter_hour
from casino.compliance.reports.stored import BetLines, Line, Lines, Stored
from casino.compliance.totals import DAY, Play, Returns, round_up
from casino.core.periods import day_of
from games import rulesets
from games.engine.hand_state import Hand
from games.models import HandSummary, Participation
from wallet.models import Entry


def ended(span: Span, scope: Scope) -> Lines:
    """Sum the hands that ended in the span. A player's bank counts as a bet, as on their statement."""
    if player := scope.player:
        own = Participation.objects.filter(player=player, hand=OuterRef("id"))
        bank = Entry.objects.filter(transfer__hand=OuterRef("id"), transfer__kind="settlement", bet="bank")
        return _add_summaries(
            defaultdict(Play),
            span,
            _hands_of(scope).filter(span.covers("ended_at")).alias(bank=Subquery(bank.values("account")[:1])),
            staked=Subquery(own.values("staked")),
            returned=Subquery(own.values_list(F("staked") + F("net"))),
            rake=Case(When(rake__gt=0, bank=player, then="rake"), default=F("rake") * 0),
        )
    stored = Stored(span, scope)
    lines, others = stored.ended(), stored.other_hands()
    if not scope.brand:
        return _add_summaries(lines, span, others, staked="staked", returned="returned", rake="rake")

    def count(hand: Hand) -> None:
        if players := scope.players_in(hand):
            lines[_line_of(span, hand)].add(totals.play_of(hand, players))

    daily.replay(count, others.values("id"))
    return lines


def in_play(span: Span, scope: Scope) -> Lines:
    """Sum the hands that were open when the span ended, or when each of its days did."""
    lines: Lines = defaultdict(Play)

    def count(hand: Hand, ends: Iterable[tuple[date | None, datetime]] = ()) -> None:
        players = scope.players_in(hand)
        for day, moment in ends or span.ends(hand.dealt_at):
            if not players or (hand.ended_at and hand.ended_at < moment):
                return
            if hand.dealt_at < moment:
                stakes = _stakes(hand, moment, players, scope.player)
                line = Line(day, hand.deal.ruleset, hand.deal.currency)
                lines[line].add(Play(open_hands=1, open_stakes=stakes))

    if scope.player:
        daily.replay(count, _maybe_open_at_an_end(span, _hands_of(scope)).values("id"))
        return lines
    lines, without_sums = Stored(span, scope).in_play()
    # The second condition lets the database use its small index of such hands.
    still_open = HandSummary.objects.filter(status="open").exclude(status="settled")
    daily.replay(count, still_open.values("id"), *daily.uncounted())
    for moment, day in without_sums.items():
        if moment <= span.now:
            daily.replay(partial(count, ends=[(day, moment)]), *_counted_but_open_at(moment))
    return lines


def returns(span: Span, scope: Scope) -> BetLines:
    """Sum what each bet paid in the hands that ended in the span."""
    lines: BetLines = defaultdict(Returns)
    if scope.player:
        hands = _hands_of(scope).filter(span.covers("ended_at"))
    else:
        stored = Stored(span, scope)
        lines, hands = stored.returns(), stored.other_hands()
    rules = cache(rulesets.get)

    def count(hand: Hand) -> None:
        for bet, figures in totals.returns_of(rules(hand.deal.ruleset), hand, scope.players_in(hand)).items():
            lines[_line_of(span, hand), bet].add(figures)

    daily.replay(count, hands.values("id"))
    return lines


def _line_of(span: Span, hand: Hand) -> Line:
    assert hand.ended_at is not None
    return Line(span.day_of(hand.ended_at), hand.deal.ruleset, hand.deal.currency)


def _hands_of(scope: Scope) -> QuerySet[HandSummary]:
    hands = HandSummary.objects.filter(
        id__in=Participation.objects.filter(player=scope.player).values("hand")
    )
    return hands.filter(table=scope.table) if scope.table else hands


def _maybe_open_at_an_end(span: Span, hands: QuerySet[HandSummary]) -> QuerySet[HandSummary]:
    """A day ends only where a quarter of an hour does, so a hand within one quarter cannot have been open then."""
    open_at_the_end = Q(ended_at=None) | Q(ended_at__gte=span.until)
    hands = hands.filter(dealt_at__lt=span.until)
    if not span.by_day:
        return hands.filter(open_at_the_end)
    (hour, quarter), (last_hour, last_quarter) = quarter_hour("dealt_at"), quarter_hour("ended_at")
    crosses = Q(ended_at__gte=span.since) & ~Q(hour=last_hour, quarter=last_quarter)
    return hands.alias(hour=hour, quarter=quarter).filter(open_at_the_end | crosses)


def _counted_but_open_at(moment: datetime) -> list[daily.Ids]:
    """Find the hands in the totals that were open at a moment.

    Some ended that UTC day. The totals say how many were open at its midnight, so the search stops at the last.
    """
    midnight = round_up(moment, DAY)
    rows = DailyTotal.objects.filter(daily.undamaged(DailyTotal), day=day_of(midnight - DAY))
    late = sum(rows.values_list("open_hands", flat=True))
    uncounted = HandSummary.objects.filter(daily.among("id", *daily.uncounted()))
    counted = HandSummary.objects.exclude(id__in=uncounted.values("id")).values("id")
    same_day = counted.filter(dealt_at__lt=moment, ended_at__gte=moment, ended_at__lt=midnight)
    later = counted.filter(dealt_at__lt=midnight, ended_at__gte=midnight).order_by("ended_at")
    return [same_day, later[:late]] if late else [same_day]


def _stakes(hand: Hand, moment: datetime, players: set[str], only_player: str | None) -> int:
    bank = hand.deal.bank
    if bank and bank.player == only_player:
        return bank.amount
    return totals.stakes_before(moment, (spot for spot in hand.spots if spot.player in players))


def _add_summaries(lines: Lines, span: Span, hands: QuerySet[Any], **amounts: Any) -> Lines:
    groups = hands.values_list(*span.day_columns("ended_at"), "ruleset", "currency", "status")
    sums = {f"total_{name}": Sum(amount) for name, amount in amounts.items()}
    rules = cache(rulesets.get)
    for hour, quarter, ruleset, currency, status, *figures in groups.annotate(Count("id"), **sums):
        count, staked, returned, rake = map(int, figures)
        revenue = rake if rules(ruleset).player_banked else staked - returned
        play = (
            Play(count, staked, returned, rake, revenue)
            if status == "settled"
            else Play(voids=count, voided=staked)
        )
        lines[Line(span.day_in(hour, quarter), ruleset, currency)].add(play)
    return lines
