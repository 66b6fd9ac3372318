"""How a player's hand on a full board fares against the 990 hands that the dealer can hold.

On a full board a card is one of 26 *kinds*: its rank, in the board's flush suit or not. So there are at most
351 *holdings* to rank instead of 1,081 hands, and 91 without a flush suit.

A *showdown* packs four numbers in one: the player's score, and how many dealer hands are lower, are lower or
equal, and do not qualify.
"""

from math import comb

import numpy as np

from games.analysis.boards import FLUSHLESS_CLASSES, flush_suit, river_examples
from games.analysis.compiled import Ints, in_blocks, kernel
from games.analysis.masks import CATEGORY_SHIFT, DECK, score
from games.analysis.starts import Start
from games.engine.ranking import CATEGORIES

DEALER_HANDS = 990
_KINDS = 26
_HOLDINGS = _KINDS * (_KINDS + 1) // 2
_FIRST_KIND, _SECOND_KIND = (np.ascontiguousarray(kinds) for kinds in np.tril_indices(_KINDS))
_FIELD_BITS = 10
_FIELD = (1 << _FIELD_BITS) - 1
_BLOCK = 512


@kernel
def _pack(hand_score: int, lower: int, not_higher: int, unqualified: int) -> int:
    return ((hand_score << _FIELD_BITS | lower) << _FIELD_BITS | not_higher) << _FIELD_BITS | unqualified


@kernel
def unpack(showdown: int) -> tuple[int, int, int, int]:
    return (
        showdown >> 3 * _FIELD_BITS,
        showdown >> 2 * _FIELD_BITS & _FIELD,
        showdown >> _FIELD_BITS & _FIELD,
        showdown & _FIELD,
    )


def rank_holdings(boards: Ints, seen: int = 0) -> tuple[Ints, Ints, Ints]:
    """For each board: every holding's score, its number of hands, and the unseen cards of each kind."""
    holding_scores, hands = np.zeros((2, len(boards), _HOLDINGS), np.int32)
    unseen = np.zeros((len(boards), _KINDS), np.int32)
    _rank_holdings(boards, seen, holding_scores, hands, unseen, np.zeros((2, _KINDS), np.int64))
    return holding_scores, hands, unseen


@kernel
def _rank_holdings(
    boards: Ints, seen: int, holding_scores: Ints, hands: Ints, unseen: Ints, examples: Ints
) -> None:
    for row in range(len(boards)):
        board = boards[row]
        if not board:
            continue
        suit = flush_suit(board)
        for card in range(len(DECK)):
            if not (board | seen) & DECK[card]:
                kind = card % 13 + (13 if card // 13 == suit else 0)
                examples[min(unseen[row, kind], 1), kind] = DECK[card]
                unseen[row, kind] += 1
        for holding in range(_HOLDINGS if suit >= 0 else 13 * 14 // 2):
            first, second = _FIRST_KIND[holding], _SECOND_KIND[holding]
            alike = 1 if first == second else 0
            count = unseen[row, first] * (unseen[row, second] - alike) >> alike
            if count:
                hands[row, holding] = count
                holding_scores[row, holding] = score(board | examples[0, first] | examples[alike, second])


def showdowns_of(hole: int, boards: Ints, qualifier: int) -> Ints:
    """One hand's showdown on each of these boards."""
    holding_scores, hands, _ = rank_holdings(boards, hole)
    showdowns = np.empty_like(boards)
    _compare(boards | hole, holding_scores, hands, qualifier, showdowns)
    return showdowns


@kernel
def _compare(players: Ints, holding_scores: Ints, hands: Ints, qualifier: int, showdowns: Ints) -> None:
    for row in range(len(players)):
        player = score(players[row])
        lower = not_higher = unqualified = 0
        for holding in range(_HOLDINGS):
            dealer, count = holding_scores[row, holding], hands[row, holding]
            lower += count * (dealer < player)
            not_higher += count * (dealer <= player)
            unqualified += count * (dealer < qualifier)
        showdowns[row] = _pack(player, lower, not_higher, unqualified)


class ShowdownTable:
    """Every holding's showdown on every class of board: 120 MB."""

    def __init__(self, qualifier: int) -> None:
        boards = river_examples()
        self._table = np.zeros((_HOLDINGS, len(boards)), np.int64)

        def fill(block: slice) -> None:
            holding_scores, hands, unseen = rank_holdings(boards[block])
            ladders = holding_scores.astype(np.int64) << _FIELD_BITS | np.arange(_HOLDINGS)
            ladders.sort(axis=1)
            _climb(ladders, hands, unseen, qualifier, self._table[:, block])

        in_blocks(fill, len(boards), _BLOCK)

    def of(self, start: Start, numbers: Ints) -> Ints:
        """The starting hand's showdowns on the full boards with these numbers."""
        parts = [self._table[_holding(start.high, start.low), :FLUSHLESS_CLASSES]]
        for suit in range(4):
            high = start.high + (13 if suit == 0 else 0)
            low = start.low + (13 if suit == (0 if start.suited else 1) else 0)
            parts.append(self._table[_holding(high, low), FLUSHLESS_CLASSES:])
        return np.concatenate(parts)[numbers]

    def losing_hand_counts(self, river_counts: Ints) -> list[int]:
        """Of all boards with a player's and a dealer's cards: how many lose in each category, and then tie."""
        boards = river_examples()

        def count(block: slice) -> Ints:
            holding_scores, hands, _ = rank_holdings(boards[block])
            higher = DEALER_HANDS - (self._table[:, block].T >> _FIELD_BITS & _FIELD)
            # Either of the two can hold the hand that loses.
            ways = 2.0 * hands * higher * river_counts[block, None]
            categories = holding_scores >> CATEGORY_SHIFT
            return np.bincount(categories.ravel(), ways.ravel(), len(CATEGORIES)).astype(np.int64)

        losses = [int(total) for total in np.sum(in_blocks(count, len(boards), _BLOCK), axis=0)]
        return [*losses, int(river_counts.sum()) * comb(47, 2) * DEALER_HANDS - sum(losses)]


def _holding(kind: int, other: int) -> int:
    return max(kind, other) * (max(kind, other) + 1) // 2 + min(kind, other)


@kernel
def _climb(ladders: Ints, hands: Ints, unseen: Ints, qualifier: int, table: Ints) -> None:
    """Go up each board's holdings from the weakest, counting the hands passed.

    The dealer cannot hold the player's cards, so `using[kind]`, the passed hands that use one given card of
    that kind, comes off the count for each. The player's own hand then comes off twice, and is added back.
    """
    using, weak_using = np.empty(_KINDS, np.int64), np.empty(_KINDS, np.int64)
    lower = np.empty(_HOLDINGS, np.int64)
    for row in range(len(ladders)):
        ladder = ladders[row]
        using[:] = 0
        weak_using[:] = 0
        passed = weak = 0
        for rung in ladder:
            if 0 < rung >> _FIELD_BITS < qualifier:
                weak += _pass(rung & _FIELD, row, hands, unseen, weak_using)

        start = 0
        while start < _HOLDINGS:
            level, end = ladder[start] >> _FIELD_BITS, start
            while end < _HOLDINGS and ladder[end] >> _FIELD_BITS == level:
                holding = ladder[end] & _FIELD
                lower[end] = passed - using[_FIRST_KIND[holding]] - using[_SECOND_KIND[holding]]
                end += 1
            # Holdings that cannot be dealt have no score.
            if level:
                for step in range(start, end):
                    passed += _pass(ladder[step] & _FIELD, row, hands, unseen, using)
                for step in range(start, end):
                    holding = ladder[step] & _FIELD
                    first, second = _FIRST_KIND[holding], _SECOND_KIND[holding]
                    not_higher = passed - using[first] - using[second] + 1
                    unqualified = weak - weak_using[first] - weak_using[second] + (level < qualifier)
                    table[holding, row] = _pack(level, lower[step], not_higher, unqualified)
            start = end


@kernel
def _pass(holding: int, row: int, hands: Ints, unseen: Ints, using: Ints) -> int:
    first, second = _FIRST_KIND[holding], _SECOND_KIND[holding]
    if first == second:
        using[first] += unseen[row, first] - 1
    else:
        using[first] += unseen[row, second]
        using[second] += unseen[row, first]
    count: int = hands[row, holding]
    return count


def seven_card_counts(river_counts: Ints) -> list[int]:
    """The ways to deal a board and two hole cards that make each category."""
    boards = river_examples()

    def count(block: slice) -> Ints:
        holding_scores, hands, _ = rank_holdings(boards[block])
        ways = hands * river_counts[block, None].astype(np.float64)
        categories = holding_scores >> CATEGORY_SHIFT
        return np.bincount(categories.ravel(), ways.ravel(), len(CATEGORIES)).astype(np.int64)

    return [int(total) for total in np.sum(in_blocks(count, len(boards), _BLOCK), axis=0)]
