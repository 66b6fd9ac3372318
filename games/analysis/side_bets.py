"""The exact figures of side bets, from how many deals make each paytable line."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb, sqrt

import numpy as np

from games.analysis.boards import Boards, river_examples
from games.analysis.masks import cards_of, scores
from games.analysis.showdowns import ShowdownTable, seven_card_counts
from games.engine.cards import CARDS, RANKS, SUITS
from games.engine.odds import parse_odds
from games.engine.paytables import JUDGES, Cards, JudgeName, category_lines
from games.engine.ranking import CATEGORIES
from games.engine.rules import Bet, RuleSet

# In a list by category, the place after the last is for ties, which make no line.
TIE = len(CATEGORIES)

DealsByLines = Counter[tuple[str, ...]]
# Hole cards, board and dealer's cards, and the number of deals that they stand for.
_Examples = Iterator[tuple[Cards, Cards, Cards, int]]


def price_side_bets(
    rules: RuleSet, boards: Boards, showdowns: ShowdownTable
) -> dict[str, tuple[float, float]]:
    """Each side bet's house edge and standard deviation, per unit staked, if the player never folds."""
    bets = [(bet, bet.judge) for bet in rules.bets if bet.kind == "side" and bet.judge]
    deals = {judge: _deals_by_lines(judge, boards, showdowns) for judge in {judge for _, judge in bets}}
    prices = {}
    for bet, judge in bets:
        chances = net_chances(rules, bet, deals[judge]).items()
        mean, square = (sum(chance * net**power for net, chance in chances) for power in (1, 2))
        prices[bet.name] = (float(-mean), sqrt(square - mean * mean))
    return prices


def net_of(rules: RuleSet, bet: Bet, lines: Iterable[str]) -> Fraction:
    """A side bet's net result for each unit staked, on a hand that makes these lines."""
    odds, _ = rules.price(bet, lines)
    return parse_odds(odds) if odds else Fraction(-1)


def net_chances(rules: RuleSet, bet: Bet, deals: DealsByLines) -> dict[Fraction, Fraction]:
    """The chance of each net result that these deals can give."""
    by_net: Counter[Fraction] = Counter()
    for lines, count in deals.items():
        by_net[net_of(rules, bet, lines)] += count
    return {net: Fraction(count, by_net.total()) for net, count in by_net.items() if count}


def by_category(deals: Iterable[float]) -> DealsByLines:
    """From whole numbers of deals in the order of CATEGORIES, and then perhaps of ties."""
    lines = [*(tuple(category_lines(category)) for category in CATEGORIES), ()]
    return Counter({made: int(count) for made, count in zip(lines, deals, strict=False)})


def _deals_by_lines(judge: JudgeName, boards: Boards, showdowns: ShowdownTable) -> DealsByLines:
    match judge:
        case "best_hand":
            return by_category(seven_card_counts(boards.river_counts()))
        case "bad_beat":
            return by_category(showdowns.losing_hand_counts(boards.river_counts()))
        case "flop_hand":
            return _judged(judge, _by_five_card_score(boards))
        case "hole_bonus" | "hole_pocket":
            return _judged(judge, _by_hole_cards_and_dealer_ranks())


def _judged(judge: JudgeName, examples: _Examples) -> DealsByLines:
    by_lines: DealsByLines = Counter()
    for hole, board, dealer, deals in examples:
        by_lines[tuple(JUDGES[judge].lines_made(hole, board, dealer))] += deals
    return by_lines


def _by_five_card_score(boards: Boards) -> _Examples:
    counts = boards.river_counts()
    hands, counts = river_examples()[counts > 0], counts[counts > 0]
    _, first, rows = np.unique(scores(hands), return_index=True, return_inverse=True)
    for hand, deals in zip(hands[first].tolist(), np.bincount(rows, counts).tolist(), strict=True):
        cards = cards_of(hand)
        yield cards[:2], cards[2:], (), int(deals)


def _by_hole_cards_and_dealer_ranks() -> _Examples:
    for hole in combinations(sorted(CARDS), 2):
        left = [[rank + suit for suit in SUITS if rank + suit not in hole] for rank in RANKS]
        for first, second in combinations_with_replacement(left, 2):
            deals = comb(len(first), 2) if first is second else len(first) * len(second)
            yield hole, (), (first[0], second[1]), deals
