"""What a fold gives up on a side bet that is lost with it."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

import numpy as np

from games.analysis.boards import river_numbers
from games.analysis.compiled import Floats, Ints, in_blocks
from games.analysis.masks import CATEGORY_SHIFT, DECK, mask_of, scores
from games.analysis.showdowns import rank_holdings
from games.analysis.side_bets import TIE, DealsByLines, by_category, net_chances
from games.engine.cards import CARDS, Card
from games.engine.paytables import JUDGES, Cards, JudgeName
from games.engine.rules import Bet, RuleSet


def prospects(rules: RuleSet, bet: Bet, hole: Cards, board: Cards) -> tuple[Fraction, bool]:
    """What a side bet returns on average for each unit staked if it plays on, and whether it is sure to win."""
    assert bet.judge
    chances = net_chances(rules, bet, _deals_by_lines(bet.judge, tuple(sorted(hole)), tuple(board)))
    return 1 + sum((net * chance for net, chance in chances.items()), Fraction()), min(chances) > 0


@lru_cache(maxsize=2048)
def _deals_by_lines(judge: JudgeName, hole: tuple[Card, ...], board: tuple[Card, ...]) -> DealsByLines:
    lines_made, unseen = JUDGES[judge].lines_made, sorted({*CARDS} - {*hole, *board})
    match judge:
        case "hole_bonus" | "hole_pocket":
            return Counter(tuple(lines_made(hole, board, dealer)) for dealer in combinations(unseen, 2))
        case "flop_hand":
            flops = [board[:3]] if board else combinations(unseen, 3)
            return Counter(tuple(lines_made(hole, flop, ())) for flop in flops)
        case "best_hand":
            boards, ways = _full_boards(mask_of(hole), mask_of(board))
            return by_category(np.bincount(scores(boards | mask_of(hole)) >> CATEGORY_SHIFT, ways))
        case "bad_beat":
            return _by_losing_hand(mask_of(hole), *_full_boards(mask_of(hole), mask_of(board)))


def _full_boards(hole: int, board: int) -> tuple[Ints, Ints]:
    """One board of each class that this one can become, and how many boards each stands for."""
    unseen, added = DECK[DECK & (hole | board) == 0], np.zeros(1, np.int64)
    for _ in range(5 - board.bit_count()):
        added = np.concatenate([added[added < bit] | bit for bit in unseen])
    _, first, ways = np.unique(river_numbers(added | board), return_index=True, return_counts=True)
    return added[first] | board, ways


def _by_losing_hand(hole: int, boards: Ints, ways: Ints) -> DealsByLines:
    def count(block: slice) -> Floats:
        dealer, hands, _ = rank_holdings(boards[block], hole)
        player = scores(boards[block] | hole)[:, None]
        losers = np.where(player == dealer, TIE, np.minimum(player, dealer) >> CATEGORY_SHIFT)
        return np.bincount(losers.ravel(), (hands * ways[block, None]).ravel(), TIE + 1).astype(np.float64)

    return by_category(np.sum(in_blocks(count, len(boards), 1024), axis=0))
