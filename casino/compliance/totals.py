"""What hands add to the daily totals. The stored totals, the reports and `audit` all use these sums."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple, cast

from games import rulesets
from games.engine.hand_state import Hand, Spot
from games.engine.rules import MULTIPLE_OF, RuleSet
from games.engine.settlement import BetResults, Position, settle_spot

MAIN_GAME = "main"
BLIND_SPOT = "blind_spot"


class Key(NamedTuple):
    day: date
    table: str
    ruleset: str
    currency: str


@dataclass
class Play:
    """The figures of a `DailyTotal`."""

    hands: int = 0
    wagered: int = 0
    returned: int = 0
    rake: int = 0
    revenue: int = 0
    voids: int = 0
    voided: int = 0
    open_hands: int = 0
    open_stakes: int = 0

    def add(self, other: "Play") -> None:
        for name, value in vars(other).items():
            vars(self)[name] += value


@dataclass
class Returns:
    """The figures of a `DailyReturn`."""

    hands: int = 0
    wagered: int = 0
    returned: int = 0
    cut: int = 0
    base: int = 0
    base_squares: int = 0
    largest_base: int = 0

    def add(self, other: "Returns") -> None:
        largest = max(self.largest_base, other.largest_base)
        for name, value in vars(other).items():
            vars(self)[name] += value
        self.largest_base = largest


class Tally:
    """Totals in memory. They grow with days and tables, not with hands."""

    def __init__(self) -> None:
        self.play: defaultdict[Key, Play] = defaultdict(Play)
        self.returns: defaultdict[tuple[Key, str], Returns] = defaultdict(Returns)
        self._rules: dict[str, RuleSet] = {}

    def count(self, hand: Hand, *, player: str | None = None) -> None:
        """Add a hand that has ended, or one player's spots in it. A hand that cannot be counted adds nothing."""
        assert hand.ended_at is not None
        deal = hand.deal
        if deal.ruleset not in self._rules:
            self._rules[deal.ruleset] = rulesets.get(deal.ruleset)
        key = Key(day_of(hand.ended_at), deal.table, deal.ruleset, deal.currency)
        spots = [spot for spot in hand.spots if player in (None, spot.player)]
        play, returns = _play(hand, spots), _returns(self._rules[deal.ruleset], hand, spots)
        self.play[key].add(play)
        for bet, figures in returns.items():
            self.returns[key, bet].add(figures)
        for day in days_between(day_of(hand.dealt_at), key.day):
            stakes = stakes_before(start_of(day + timedelta(days=1)), spots)
            self.play[key._replace(day=day)].add(Play(open_hands=1, open_stakes=stakes))


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def days_between(first: date, end: date) -> Iterator[date]:
    """Yield each day from `first` up to but not including `end`."""
    return (first + timedelta(days=offset) for offset in range((end - first).days))


def stakes_before(moment: datetime, spots: Iterable[Spot]) -> int:
    """Return what lay on these spots just before a moment in their hand."""
    return sum(
        sum(spot.bets.values())
        - spot.bets["ante"] * sum(MULTIPLE_OF.get(d.action, 0) for d in spot.decisions if d.at >= moment)
        for spot in spots
    )


def _play(hand: Hand, spots: Sequence[Spot]) -> Play:
    staked = sum(sum(spot.bets.values()) for spot in spots)
    if hand.status == "void":
        return Play(voids=1, voided=staked)
    returned = sum(spot.result.returned for spot in spots if spot.result)
    rake = hand.bank_result.rake if hand.bank_result else 0
    revenue = rake if hand.bank_result else staked - returned
    return Play(hands=1, wagered=staked, returned=returned, rake=rake, revenue=revenue)


def _returns(rules: RuleSet, hand: Hand, spots: Sequence[Spot]) -> dict[str, Returns]:
    sides = rules.bet_names("side")
    by_bet: defaultdict[str, Returns] = defaultdict(lambda: Returns(hands=1))
    for spot in spots:
        if spot.result is None:
            continue
        uncut = _uncut(rules, hand, spot) or spot.result.bets
        for name, bet in spot.result.bets.items():
            figures = by_bet[name if name in sides else BLIND_SPOT if spot.blind else MAIN_GAME]
            figures.wagered += bet.stake
            figures.returned += bet.returned
            figures.cut += uncut[name].returned - bet.returned
            figures.base += bet.stake if name == "ante" or name in sides else 0
    for figures in by_bet.values():
        # A round's spots share the board and the dealer, so they count as one larger bet.
        figures.base_squares, figures.largest_base = figures.base**2, figures.base
    return by_bet


def _uncut(rules: RuleSet, hand: Hand, spot: Spot) -> BetResults | None:
    """Return what the paytables alone would have paid, if a cap, a short bank or a fold may have changed it."""
    assert spot.result is not None
    cap = hand.deal.max_payout
    # A side bet's exact figure assumes no fold, so what a fold forfeits counts as a cut.
    at_risk = [bet.name for bet in rules.bets if bet.on_fold == "lose" and bet.name in spot.bets]
    forfeited = {name: spot.bets[name] for name in at_risk if spot.folded}
    if hand.deal.bank is None and (cap is None or spot.result.returned < cap) and not forfeited:
        return None
    hole, dealer = cast(Sequence[str], spot.cards), cast(Sequence[str], hand.dealer)
    as_played = settle_spot(rules, Position(spot.bets, spot.folded), hole, hand.board, dealer)
    return as_played | settle_spot(rules, Position(forfeited, folded=False), hole, hand.board, dealer)
