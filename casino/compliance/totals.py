"""What hands add to the totals. The stored totals, the reports and `audit` all use these sums."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple, cast

from casino.accounts.models import User
from casino.accounts.models.brands import DEFAULT_BRAND
from casino.core.periods import day_of, start_of
from games import rulesets
from games.engine.hand_state import Hand, Spot
from games.engine.rules import MULTIPLE_OF, RuleSet
from games.engine.settlement import BetResults, Position, settle_spot

MAIN_GAME = "main"
BLIND_SPOT = "blind_spot"

DAY = timedelta(days=1)
# Every time zone's offset is a multiple of this.
QUARTER = timedelta(minutes=15)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Key(NamedTuple):
    day: date
    table: str
    ruleset: str
    currency: str


class QuarterKey(NamedTuple):
    day: date
    quarter: int
    table: str
    ruleset: str
    currency: str
    brand: str
    is_share: bool


@dataclass
class Play:
    """The figures of a `DailyTotal` or a `QuarterTotal`."""

    hands: int = 0
    wagered: int = 0
    returned: int = 0
    rake: int = 0
    revenue: int = 0
    voids: int = 0
    voided: int = 0
    open_hands: int = 0
    open_stakes: int = 0
    from_other_brands: int = 0

    def add(self, other: "Play", sign: int = 1) -> None:
        for name, value in vars(other).items():
            vars(self)[name] += sign * value


@dataclass
class Returns:
    """The figures of a `DailyReturn` or a `QuarterReturn`."""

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
    """Totals in memory, by UTC day and by quarter of an hour. They grow with time and tables, not with hands."""

    def __init__(self) -> None:
        self._rules = cache(rulesets.get)
        self.clear()

    def clear(self) -> None:
        self.play: defaultdict[Key, Play] = defaultdict(Play)
        self.returns: defaultdict[tuple[Key, str], Returns] = defaultdict(Returns)
        self.quarter_play: defaultdict[QuarterKey, Play] = defaultdict(Play)
        self.quarter_returns: defaultdict[tuple[QuarterKey, str], Returns] = defaultdict(Returns)

    def count(self, hand: Hand) -> None:
        """Add a hand that has ended. A hand that cannot be counted adds nothing."""
        by_brand = defaultdict(set)
        for player in hand.players:
            by_brand[brand_of(player)].add(player)
        if len(by_brand) == 1:
            self._count(hand, hand.players, *by_brand, is_share=False)
            return
        self._count(hand, hand.players, "", is_share=False)
        for brand, players in by_brand.items():
            self._count(hand, players, brand, is_share=True)

    def _count(self, hand: Hand, players: set[str], brand: str, *, is_share: bool) -> None:
        assert hand.ended_at is not None
        place = hand.deal.table, hand.deal.ruleset, hand.deal.currency
        play, returns = play_of(hand, players), returns_of(self._rules(hand.deal.ruleset), hand, players)
        spots = [spot for spot in hand.spots if spot.player in players]

        def keys(moment: datetime) -> tuple[Key, QuarterKey]:
            day = day_of(moment)
            return Key(day, *place), QuarterKey(day, quarter_of(moment), *place, brand, is_share)

        day_key, quarter_key = keys(hand.ended_at)
        self.quarter_play[quarter_key].add(play)
        for bet, figures in returns.items():
            self.quarter_returns[quarter_key, bet].add(figures)
        if not is_share:
            self.play[day_key].add(play)
            for bet, figures in returns.items():
                self.returns[day_key, bet].add(figures)
        end = round_down(hand.dealt_at, QUARTER)
        while (end := end + QUARTER) <= hand.ended_at:
            still_open = Play(open_hands=1, open_stakes=stakes_before(end, spots))
            day_key, quarter_key = keys(end - QUARTER)
            self.quarter_play[quarter_key].add(still_open)
            if quarter_of(end) == 0 and not is_share:
                self.play[day_key].add(still_open)


@lru_cache(100_000)
def brand_of(player: str) -> str:
    """Return a player's brand, which never changes."""
    return User.objects.filter(id=player).values_list("brand", flat=True).first() or DEFAULT_BRAND


def quarter_of(moment: datetime) -> int:
    """Return the quarter of an hour in its UTC day, from 0 to 95."""
    return (moment - start_of(day_of(moment))) // QUARTER


def round_down(moment: datetime, step: timedelta) -> datetime:
    return moment - (moment - _EPOCH) % step


def round_up(moment: datetime, step: timedelta) -> datetime:
    return moment + (_EPOCH - moment) % step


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


def play_of(hand: Hand, players: Collection[str]) -> Play:
    """Return these players' part in a hand that has ended. A bank is no wager, and the rake is its player's."""
    spots = [spot for spot in hand.spots if spot.player in players]
    staked = sum(sum(spot.bets.values()) for spot in spots)
    if hand.status == "void":
        return Play(voids=1, voided=staked)
    returned = sum(spot.result.returned for spot in spots if spot.result)
    if not (hand.deal.bank and hand.bank_result):
        return Play(1, staked, returned, revenue=staked - returned)
    banks = hand.deal.bank.player in players
    rake, banked = (hand.bank_result.rake, hand.bank_result.net) if banks else (0, 0)
    return Play(1, staked, returned, rake, rake, from_other_brands=returned - staked + banked + rake)


def returns_of(rules: RuleSet, hand: Hand, players: Collection[str]) -> dict[str, Returns]:
    """Return what each bet of these players paid in a hand."""
    sides = rules.bet_names("side")
    by_bet: defaultdict[str, Returns] = defaultdict(lambda: Returns(hands=1))
    for spot in hand.spots:
        if spot.result is None or spot.player not in players:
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
