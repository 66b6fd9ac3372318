"""What each bet returns at the showdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from games.engine import ranking
from games.engine.cards import Card, Deck, board_cards, dealer_cards, seat_cards
from games.engine.odds import winnings
from games.engine.paytables import JUDGES, Cards, category_lines
from games.engine.rules import Bet, RuleSet

Outcome = Literal["win", "push", "lose", "no_action"]
# Which bets a Max Payout caps. JSON leaves out `main`, which is what a table without the field has.
CapCover = Literal["main", "all"]
StoredCapCover = Annotated[CapCover, Field(exclude_if=lambda covers: covers == "main")]
Cause = Literal[
    "higher_hand",
    "lower_hand",
    "tie",
    "dealer_not_qualified",
    "below_paytable",
    "on_paytable",
    "not_on_paytable",
    "folded",
]


class Ruling(NamedTuple):
    """How a bet ends, before any cap or short bank. Only a win has `odds`."""

    outcome: Outcome
    cause: Cause
    odds: str | None = None
    line: str | None = None


@dataclass(frozen=True)
class BetResult:
    stake: int
    outcome: Outcome
    returned: int


@dataclass(frozen=True)
class Result:
    category: str
    best_five: tuple[Card, ...]
    staked: int
    returned: int
    net: int
    bets: dict[str, BetResult]


@dataclass(frozen=True)
class RakeStep:
    """The rake on a round whose total bet is `start` or more."""

    start: int
    rake: int


DEFAULT_RAKE = (RakeStep(0, 100), RakeStep(5_000, 200), RakeStep(10_000, 300), RakeStep(30_000, 500))


@dataclass(frozen=True)
class Bank:
    seat: int
    player: str
    amount: int


@dataclass(frozen=True)
class BankResult:
    """`net` is after the rake."""

    rake: int
    net: int


class Position(NamedTuple):
    """A spot as it reaches the showdown."""

    bets: Mapping[str, int]
    folded: bool


BetResults = dict[str, BetResult]


def settle(
    rules: RuleSet,
    deck: Deck,
    positions: Mapping[int, Position],
    *,
    max_payout: int | None = None,
    max_payout_covers: CapCover = "main",
    bank: Bank | None = None,
    rake_chart: Sequence[RakeStep] = (),
) -> tuple[dict[int, Result], BankResult | None]:
    """Settle every seat of a round."""
    board, dealer = board_cards(deck), dealer_cards(deck)
    by_seat = {}
    for seat, position in positions.items():
        in_full = settle_spot(rules, position, seat_cards(deck, seat), board, dealer)
        by_seat[seat] = apply_cap(rules, in_full, max_payout, max_payout_covers)
    rake = 0
    if bank:
        total_bet = sum(sum(position.bets.values()) for position in positions.values())
        rake = min(bank.amount, rake_for(rake_chart, total_bet))
        by_seat = _cover(by_seat, bank.seat, action=bank.amount - rake)
    results = {seat: _result([*seat_cards(deck, seat), *board], by_seat[seat]) for seat in positions}
    if not bank:
        return results, None
    return results, BankResult(rake=rake, net=-rake - sum(result.net for result in results.values()))


def settle_spot(rules: RuleSet, position: Position, hole: Cards, board: Cards, dealer: Cards) -> BetResults:
    """One spot's bets, before any cap or short bank."""
    return pay(position.bets, rule_on(rules, position, hole, board, dealer))


def rule_on(
    rules: RuleSet, position: Position, hole: Cards, board: Cards, dealer: Cards
) -> dict[str, Ruling]:
    """How each of one spot's bets ends, in the rule set's order."""
    player_score, dealer_score = ranking.score([*hole, *board]), ranking.score([*dealer, *board])
    qualified = rules.qualifier is None or dealer_score >= rules.qualifier.score

    def rule(bet: Bet) -> Ruling:
        if position.folded and (bet.kind != "side" or bet.on_fold == "lose"):
            return Ruling("lose", "folded")
        if bet.judge == "bad_beat" and player_score == dealer_score:
            return Ruling("lose", "tie")
        if bet.kind == "side" and bet.judge:
            odds, line = rules.price(bet, JUDGES[bet.judge].lines_made(hole, board, dealer))
            return Ruling("win", "on_paytable", odds, line) if odds else Ruling("lose", "not_on_paytable")
        return showdown(rules, bet, ranking.category(player_score), player_score - dealer_score, qualified)

    return {bet.name: rule(bet) for bet in rules.bets if bet.name in position.bets}


def showdown(rules: RuleSet, bet: Bet, category: str, lead: int, qualified: bool) -> Ruling:
    """How a main bet ends without a fold. `lead` is positive if the player's hand is higher."""
    cause: Cause = "higher_hand"
    if not qualified and bet.unqualified != "plays":
        cause = "dealer_not_qualified"
        if bet.unqualified == "push":
            return Ruling("push", cause)
    elif lead <= 0:
        return Ruling("lose", "lower_hand") if lead else Ruling("push", "tie")
    odds, line = rules.price(bet, category_lines(category))
    return Ruling("win", cause, odds, line) if odds else Ruling("push", "below_paytable")


def pay(stakes: Mapping[str, int], rulings: Mapping[str, Ruling]) -> BetResults:
    """What each bet returns when it is paid in full."""
    results = {}
    for name, (outcome, _, odds, _) in rulings.items():
        stake = stakes[name]
        returned = 0 if outcome == "lose" else stake + (winnings(stake, odds) if odds else 0)
        results[name] = BetResult(stake, outcome, returned)
    return results


def rake_for(chart: Sequence[RakeStep], total_bet: int) -> int:
    return next((step.rake for step in reversed(chart) if step.start <= total_bet), 0)


def apply_cap(rules: RuleSet, bets: BetResults, max_payout: int | None, covers: CapCover) -> BetResults:
    """Cut one spot's winnings to the cap. It pays the raises, the Ante, the Blind and then any side bets."""
    if max_payout is None:
        return bets
    raises = dict.fromkeys(street.bet for street in rules.streets)
    side_bets = rules.bet_names("side") if covers == "all" else []
    capped, left = dict(bets), max_payout
    for name in (*raises, *rules.bet_names("ante"), *rules.bet_names("matching"), *side_bets):
        if (bet := bets.get(name)) and bet.outcome == "win":
            paid = min(bet.returned - bet.stake, left)
            left -= paid
            capped[name] = BetResult(bet.stake, "win", bet.stake + paid)
    return capped


def _cover(by_seat: dict[int, BetResults], button: int, action: int) -> dict[int, BetResults]:
    """Settle clockwise from the button until the bank's action is used up."""
    covered = {seat: dict(bets) for seat, bets in by_seat.items()}
    for seat in sorted(by_seat, key=lambda seat: (seat < button, seat)):
        for name, bet in by_seat[seat].items():
            if bet.outcome == "push":
                continue
            moved = min(abs(bet.returned - bet.stake), action)
            returned = bet.stake + (moved if bet.outcome == "win" else -moved)
            covered[seat][name] = BetResult(bet.stake, bet.outcome if action else "no_action", returned)
            action -= moved
    return covered


def _result(cards: Sequence[Card], bets: BetResults) -> Result:
    staked = sum(bet.stake for bet in bets.values())
    returned = sum(bet.returned for bet in bets.values())
    category = ranking.category(ranking.score(cards))
    return Result(category, ranking.best_five(cards), staked, returned, returned - staked, bets)
