"""A strategy's decisions for many hands at once. Perfect play is looked up in solved tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from games.analysis.compiled import Ints, Progress, kernel
from games.analysis.figures import published_figures
from games.analysis.masks import HIGHEST, LANE_BITS, lane_of
from games.analysis.payoffs import NO_RAISES, Game, Raises, after, by_preference
from games.analysis.solver import Means, Solver, average, each_start
from games.analysis.starts import STARTS, Start
from games.analysis.strategies import Strategy
from games.engine.builtin import BUILT_IN
from games.engine.rules import BOARD_SIZE, Action, RuleSet, Street

_FIRST_IDLE_SUIT = np.array([start.first_idle_suit for start in STARTS])


@dataclass(frozen=True)
class Line:
    """One way through the streets, and the places of the hands that took it."""

    actions: tuple[Action, ...]
    raises: Raises
    hands: Ints

    @property
    def folded(self) -> bool:
        return self.actions[-1] == "fold"


class Policy:
    """`exact_edge` is the house edge against it, and `exact_side_edges` are those of the side bets."""

    def __init__(self, rules: RuleSet, strategy: Strategy, progress: Progress | None = None) -> None:
        self.game, self._strategy = Game(rules), strategy
        # By decision, then starting hand and class of board: the choice's place in `by_preference`.
        self._tables: dict[tuple[Street, Raises], Ints] = {}
        figures = published_figures(rules.slug) if rules == BUILT_IN.get(rules.slug) else None
        if figures and all(street.name in strategy.rules for street in rules.streets):
            self.exact_edge = figures["strategies"][strategy.name]
            self.exact_side_edges = figures["side_bets"]
        else:
            solver = Solver(rules)
            self.exact_edge = self._solve(solver, progress)
            self.exact_side_edges = {name: edge for name, (edge, _) in solver.side_bets().items()}

    def lines(self, holes: Ints, boards: Mapping[int, Ints]) -> Iterator[Line]:
        """Play these hands. `boards[size]` has what is face up when that many cards are."""
        unfinished = [(Line((), NO_RAISES, np.arange(len(holes))), 0)]
        while unfinished:
            line, size = unfinished.pop()
            street = next((street for street, _ in self.game.decisions(line.raises, size)), None)
            if street is None:
                yield line
                continue
            size = BOARD_SIZE[street.name]
            choices = self._choose(street, line.raises, holes[line.hands], boards[size][line.hands])
            for choice, action in enumerate(by_preference(street)):
                hands = line.hands[np.flatnonzero(choices == choice)]
                longer = Line((*line.actions, action), after(line.raises, street, action), hands)
                if len(hands):
                    unfinished.append((longer, 6 if longer.folded else size + 1))

    def _choose(self, street: Street, raises: Raises, holes: Ints, boards: Ints) -> Ints:
        if rule := self._strategy.rules.get(street.name):
            return rule.choices(street, holes, boards)
        starts, renamed = np.empty_like(holes), np.empty_like(boards)
        _as_starting_hands(holes, boards, starts, renamed)
        return self._tables[street, raises][starts, self._classes(street, _FIRST_IDLE_SUIT[starts], renamed)]

    def _classes(self, street: Street, first_idle_suit: Ints | int, boards: Ints) -> Ints:
        size = BOARD_SIZE[street.name]
        if not size:
            return np.zeros_like(boards)
        numbers, classes = self._boards.numbers(size, boards), self._boards.classes
        return np.where(first_idle_suit == 1, classes[1][size][numbers], classes[2][size][numbers])

    def _solve(self, solver: Solver, progress: Progress | None) -> float:
        self._boards = solver.boards
        for street, raises in self.game.decisions():
            size = BOARD_SIZE[street.name]
            if street.name not in self._strategy.rules:
                classes = self._boards.classes[2][size].max() + 1 if size else 1
                self._tables[street, raises] = np.zeros((len(STARTS), classes), np.int8)

        def solve(start: Start) -> Means:
            row = STARTS.index(start)

            def record(street: Street, raises: Raises, choices: Ints) -> None:
                boards = opening.future.boards[BOARD_SIZE[street.name]]
                self._tables[street, raises][row, self._classes(street, start.first_idle_suit, boards)] = (
                    choices
                )

            opening = solver.opening(start, record)
            action, means = opening.play(self._strategy)
            first = self.game.rules.streets[0]
            if action and (first, NO_RAISES) in self._tables:
                self._tables[first, NO_RAISES][row] = by_preference(first).index(action)
            return means

        return float(-average(each_start(solve, progress).values()).net)


@kernel
def _as_starting_hands(holes: Ints, boards: Ints, starts: Ints, renamed: Ints) -> None:
    """Each hand's place in STARTS, and its board with the suits renamed to match that hand's cards."""
    for index in range(len(holes)):
        high = low = high_suit = low_suit = -1
        for suit in range(4):
            ranks = lane_of(holes[index], suit)
            while ranks:
                place = HIGHEST[ranks]
                ranks ^= 1 << place
                if place > high:
                    low, low_suit, high, high_suit = high, high_suit, place, suit
                else:
                    low, low_suit = place, suit
        suited = high_suit == low_suit
        starts[index] = 13 * high + low if suited else 13 * low + high
        board, next_idle = 0, 1 if suited else 2
        for suit in range(4):
            if suit == high_suit:
                new_suit = 0
            elif suit == low_suit:
                new_suit = 1
            else:
                new_suit, next_idle = next_idle, next_idle + 1
            board |= lane_of(boards[index], suit) << LANE_BITS * new_suit
        renamed[index] = board
