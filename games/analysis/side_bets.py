"""Side bets, priced by the engine's own judges on one example of every hand that a judge can tell apart."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import comb, sqrt

import numpy as np

from games.analysis.boards import Boards, river_examples
from games.analysis.masks import CATEGORY_SHIFT, cards_of, scores
from games.analysis.showdowns import seven_card_counts
from games.engine.cards import CARDS, RANKS, SUITS
from games.engine.odds import parse_odds
from games.engine.paytables import JUDGES, Cards, JudgeName
from games.engine.rules import RuleSet

# Hole cards, board and dealer's cards, and the number of deals that they stand for.
_Examples = Iterator[tuple[Cards, Cards, Cards, int]]


def price_side_bets(rules: RuleSet, boards: Boards) -> dict[str, tuple[float, float]]:
    """Each side bet's house edge and standard deviation, per unit staked."""
    prices = {}
    for bet in rules.bets:
        if bet.kind != "side" or not bet.judge:
            continue
        by_lines: Counter[tuple[str, ...]] = Counter()
        for hole, board, dealer, deals in _EXAMPLES[bet.judge](boards):
            by_lines[tuple(JUDGES[bet.judge].lines_made(hole, board, dealer))] += deals
        mean = square = Fraction()
        for lines, deals in by_lines.items():
            odds, _ = rules.price(bet, lines)
            net, chance = parse_odds(odds) if odds else -1, Fraction(deals, by_lines.total())
            mean += chance * net
            square += chance * net * net
        prices[bet.name] = (float(-mean), sqrt(square - mean * mean))
    return prices


def _by_final_category(boards: Boards) -> _Examples:
    hands = river_examples()[river_examples() != 0]
    categories = scores(hands) >> CATEGORY_SHIFT
    for category, deals in enumerate(seven_card_counts(boards.river_counts())):
        cards = cards_of(int(hands[np.argmax(categories == category)]))
        yield cards[:2], cards[2:], (), deals


def _by_five_card_score(boards: Boards) -> _Examples:
    counts = boards.river_counts()
    hands, counts = river_examples()[counts > 0], counts[counts > 0]
    _, first, rows = np.unique(scores(hands), return_index=True, return_inverse=True)
    for hand, deals in zip(hands[first].tolist(), np.bincount(rows, counts).tolist(), strict=True):
        cards = cards_of(hand)
        yield cards[:2], cards[2:], (), int(deals)


def _by_hole_cards_and_dealer_ranks(boards: Boards) -> _Examples:
    for hole in combinations(sorted(CARDS), 2):
        left = [[rank + suit for suit in SUITS if rank + suit not in hole] for rank in RANKS]
        for first, second in combinations_with_replacement(left, 2):
            deals = comb(len(first), 2) if first is second else len(first) * len(second)
            yield hole, (), (first[0], second[1]), deals


_EXAMPLES: dict[JudgeName, Callable[[Boards], _Examples]] = {
    "best_hand": _by_final_category,
    "flop_hand": _by_five_card_score,
    "hole_bonus": _by_hole_cards_and_dealer_ranks,
    "hole_pocket": _by_hole_cards_and_dealer_ranks,
}
