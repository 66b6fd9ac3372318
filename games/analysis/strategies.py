"""Ways to play. A strategy has a rule of thumb for some streets, and plays the others perfectly."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from games.analysis.boards import river_class, river_examples
from games.analysis.compiled import Flags, Ints, kernel
from games.analysis.masks import (
    CATEGORY_SHIFT,
    DECK,
    HIGHEST,
    LANE,
    PAIR,
    SIZE,
    lane_of,
    score,
    scores,
)
from games.analysis.payoffs import by_preference
from games.engine.cards import RANKS
from games.engine.errors import Invalid
from games.engine.rules import Action, RuleSet, Street, StreetName


@dataclass(frozen=True)
class Rule:
    """Take `action` where `applies(holes, boards)`, and else the `otherwise`."""

    action: Action
    otherwise: Action
    applies: Callable[[Ints, Ints], Flags]

    def choices(self, street: Street, holes: Ints, boards: Ints) -> Ints:
        """Each hand's action, as a place in `by_preference`."""
        taken, otherwise = map(by_preference(street).index, (self.action, self.otherwise))
        return self.applies(holes, boards) * np.int8(taken - otherwise) + np.int8(otherwise)


@dataclass(frozen=True)
class Strategy:
    """One with `rules` suits only the games that have its `streets` and one raise a hand."""

    name: str
    rules: dict[StreetName, Rule] = field(default_factory=dict)
    streets: tuple[StreetName, ...] = ()

    def suits(self, game: RuleSet) -> bool:
        return not self.rules or (
            tuple(street.name for street in game.streets) == self.streets
            and len({street.bet for street in game.streets}) == 1
            and all(
                {rule.action, rule.otherwise} <= set(game.street(name).actions)
                for name, rule in self.rules.items()
            )
        )


def _lowest_kickers(**by_high_card: str) -> Ints:
    return np.array([RANKS.index(by_high_card[rank]) if rank in by_high_card else 13 for rank in RANKS])


_SUITED_KICKERS = _lowest_kickers(A="2", K="2", Q="6", J="8")
_UNSUITED_KICKERS = _lowest_kickers(A="2", K="5", Q="8", J="T")
_TWOS = 1
_TEN_OR_HIGHER = LANE & -(1 << RANKS.index("T"))
_TOO_MANY_OUTS = 21


@kernel
def _ranks(cards: int) -> int:
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & LANE


@kernel
def _raises_before_the_flop(holes: Ints, boards: Ints) -> Flags:
    raises = np.empty(len(holes), np.bool_)
    for index, hole in enumerate(holes):
        ranks = _ranks(hole)
        high = HIGHEST[ranks]
        if SIZE[ranks] == 1:
            raises[index] = ranks != _TWOS
        else:
            suited = hole in (ranks, ranks << 16, ranks << 32, ranks << 48)
            lowest = _SUITED_KICKERS[high] if suited else _UNSUITED_KICKERS[high]
            raises[index] = HIGHEST[ranks ^ 1 << high] >= lowest
    return raises


@kernel
def _raises_on_the_flop(holes: Ints, boards: Ints) -> Flags:
    raises = np.empty(len(holes), np.bool_)
    for index, hole in enumerate(holes):
        cards, ranks = hole | boards[index], _ranks(hole)
        category = score(cards) >> CATEGORY_SHIFT
        board_is_paired = SIZE[_ranks(boards[index])] < 3
        raises[index] = category > PAIR or (category == PAIR and not board_is_paired and ranks != _TWOS)
        for suit in range(4):
            if SIZE[lane_of(cards, suit)] == 4 and lane_of(hole, suit) & _TEN_OR_HIGHER:
                raises[index] = True
    return raises


def _raises_on_the_river(holes: Ints, boards: Ints) -> Flags:
    return _reach(holes, boards, _river_bars())


@cache
def _river_bars() -> Ints:
    """By class of board, the lowest score that improves on its category or leaves too few outs.

    A hole card alone never beats the hand that it is part of, so the outs can be counted from all 47 cards.
    """
    boards = river_examples()
    with_one_more = scores((boards[:, None] | DECK).ravel()).reshape(len(boards), -1)
    with_one_more[boards[:, None] & DECK != 0] = 0
    with_one_more.sort(axis=1)
    next_category = (scores(boards) >> CATEGORY_SHIFT) + 1 << CATEGORY_SHIFT
    bars: Ints = np.minimum(with_one_more[:, -_TOO_MANY_OUTS], next_category)
    return bars


@kernel
def _reach(holes: Ints, boards: Ints, bars: Ints) -> Flags:
    reached = np.empty(len(holes), np.bool_)
    for index, board in enumerate(boards):
        reached[index] = score(holes[index] | board) >= bars[river_class(board)]
    return reached


_EARLY_RULES: dict[StreetName, Rule] = {
    "preflop": Rule("bet_4x", "check", _raises_before_the_flop),
    "flop": Rule("bet_2x", "check", _raises_on_the_flop),
}
_STREETS: tuple[StreetName, ...] = ("preflop", "flop", "river")

OPTIMAL = Strategy("optimal")
_STRATEGIES = (
    OPTIMAL,
    Strategy("simple", {**_EARLY_RULES, "river": Rule("bet_1x", "fold", _raises_on_the_river)}, _STREETS),
    Strategy("simple-exact-river", _EARLY_RULES, _STREETS),
)


def strategies_for(rules: RuleSet) -> dict[str, Strategy]:
    return {strategy.name: strategy for strategy in _STRATEGIES if strategy.suits(rules)}


def find_strategy(rules: RuleSet, name: str) -> Strategy:
    known = strategies_for(rules)
    if name not in known:
        raise Invalid("strategy", f"{rules.slug} has no strategy {name[:40]!r}. Use: {', '.join(known)}.")
    return known[name]
