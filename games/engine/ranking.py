"""The best five of five to seven cards.

A score is an integer that orders hands: the category, then the five ranks in order of significance,
four bits each. Ranks run from 2 to 14, and the ace of A-2-3-4-5 is 1.
"""

from collections.abc import Sequence

from games.engine.cards import CARDS, RANKS, SUITS, Card

CATEGORIES = (
    "high_card",
    "pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
    "royal_flush",
)
_HIGH, _PAIR, _TWO_PAIR, _TRIPS, _STRAIGHT, _FLUSH, _FULL_HOUSE, _QUADS, _STRAIGHT_FLUSH, _ROYAL = range(10)
_ACE, _LOW_ACE = 14, 1
_RANK_OF = {card: RANKS.index(card[0]) + 2 for card in CARDS}
# Added up, these count a hand's cards of each suit in the four lowest nibbles, and those of each rank above them.
_COUNTS_AS = {card: 1 << 4 * SUITS.index(card[1]) | 1 << 4 * (_RANK_OF[card] + 2) for card in CARDS}
# By the counts of their ranks. Five to seven cards have under 75,000 of those.
_scores_without_flush: dict[int, int] = {}


def score(cards: Sequence[Card]) -> int:
    counts = sum(map(_COUNTS_AS.__getitem__, cards))
    # Three more carry a count of five into the nibble's top bit.
    if (counts + 0x3333) & 0x8888:
        return _score(cards)
    if (ranks := counts >> 16) not in _scores_without_flush:
        _scores_without_flush[ranks] = _score(cards)
    return _scores_without_flush[ranks]


def _score(cards: Sequence[Card]) -> int:
    # Seven cards cannot hold both a flush and a full house or quads, so a flush decides at once.
    if suited := _flush_cards(cards):
        ranks = sorted((_RANK_OF[card] for card in suited), reverse=True)
        if run := _straight(ranks):
            return _pack(_ROYAL if run[0] == _ACE else _STRAIGHT_FLUSH, run)
        return _pack(_FLUSH, ranks)

    ranks = sorted([_RANK_OF[card] for card in cards], reverse=True)
    groups = sorted([(ranks.count(rank), rank) for rank in set(ranks)], reverse=True)
    (most, first), (next_most, second) = groups[:2]
    if most == 4:
        return _with_kickers(_QUADS, [first] * 4, ranks)
    if most == 3 and next_most >= 2:
        return _pack(_FULL_HOUSE, [first] * 3 + [second] * 2)
    if run := _straight(ranks):
        return _pack(_STRAIGHT, run)
    if most == 3:
        return _with_kickers(_TRIPS, [first] * 3, ranks)
    if next_most == 2:
        return _with_kickers(_TWO_PAIR, [first] * 2 + [second] * 2, ranks)
    if most == 2:
        return _with_kickers(_PAIR, [first] * 2, ranks)
    return _pack(_HIGH, ranks)


def category(hand_score: int) -> str:
    return CATEGORIES[hand_score >> 20]


def five_ranks(hand_score: int) -> list[str]:
    """The ranks of the five cards, most significant first."""
    return [RANKS[(hand_score >> shift & 15) - 2] for shift in (16, 12, 8, 4, 0)]


def first_kicker(hand_score: int) -> int:
    """The place among the five of the first card that is no part of the category; 5 if all are."""
    return {_HIGH: 1, _PAIR: 2, _TRIPS: 3, _TWO_PAIR: 4, _QUADS: 4}.get(hand_score >> 20, 5)


def lowest_score(category_name: str, rank: str) -> int:
    """The score that a hand reaches if it is at least this category, led by at least this rank."""
    return CATEGORIES.index(category_name) << 20 | (RANKS.index(rank) + 2) << 16


def best_five(cards: Sequence[Card]) -> tuple[Card, ...]:
    """The cards that make the hand, most significant first. Among equals, the earlier card is taken."""
    hand_score = score(cards)
    unused = _flush_cards(cards) or list(cards)
    ranks, five = [_RANK_OF[card] for card in unused], []
    for shift in (16, 12, 8, 4, 0):
        rank = hand_score >> shift & 15
        place = ranks.index(_ACE if rank == _LOW_ACE else rank)
        ranks[place] = 0
        five.append(unused[place])
    return tuple(five)


def _flush_cards(cards: Sequence[Card]) -> list[Card]:
    text = "".join(cards)
    for suit in SUITS:
        if text.count(suit) >= 5:
            return [card for card in cards if card[1] == suit]
    return []


def _straight(ranks: Sequence[int]) -> Sequence[int]:
    present = 0
    for rank in ranks:
        present |= 1 << rank
    present |= (present >> _ACE) << _LOW_ACE
    tops = present & present << 1 & present << 2 & present << 3 & present << 4
    top = tops.bit_length() - 1
    return range(top, top - 5, -1) if tops else ()


def _with_kickers(category_index: int, made: list[int], ranks: Sequence[int]) -> int:
    return _pack(category_index, made + [rank for rank in ranks if rank not in made])


def _pack(category_index: int, ranks: Sequence[int]) -> int:
    packed = category_index
    for rank in ranks[:5]:
        packed = packed << 4 | rank
    return packed
