"""A rule set as a game of decisions: where each action leads, and what the engine's settlement then pays."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import lcm

import numpy as np
from numpy.typing import NDArray

from games.analysis.caps import CappedRuleSet
from games.engine.odds import parse_odds
from games.engine.ranking import CATEGORIES
from games.engine.rules import BOARD_SIZE, MULTIPLE_OF, Action, RuleSet, Street, dearest_showdown
from games.engine.settlement import Ruling, showdown

# The raises that a player has placed: each bet's name and its multiple of the Ante.
Raises = frozenset[tuple[str, int]]
NO_RAISES: Raises = frozenset()

# How a showdown can end: the player's lead, and whether the dealer qualifies.
ENDINGS = tuple((lead, qualified) for qualified in (True, False) for lead in (1, 0, -1))

# A double holds every whole number up to 2⁵³, and a flop's total adds up this many deals.
_LARGEST_EXACT_PAYOFF = 2**53 // (47 * 46 * 990)


def after(raises: Raises, street: Street, action: Action) -> Raises:
    return raises | {(street.bet, MULTIPLE_OF[action])} if action in MULTIPLE_OF else raises


def by_preference(street: Street) -> list[Action]:
    """Between equally good actions the earlier is taken: stay in the hand, as cheaply as possible."""
    return sorted(street.actions, key=lambda action: (action == "fold", MULTIPLE_OF.get(action, 0)))


def best_action(street: Street, expected: Mapping[Action, Fraction | float]) -> Action:
    """The best of those in `expected`."""
    return max((action for action in by_preference(street) if action in expected), key=expected.__getitem__)


class Game:
    """Payoffs are counted in `1 / scale` Antes, which makes them whole numbers if the game is `exact`.

    Odds whose common denominator is too large for that are left as doubles.
    """

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.qualifier = rules.qualifier.score if rules.qualifier else 0
        self._cap = rules.cap_antes if isinstance(rules, CappedRuleSet) else None
        self._streets = {BOARD_SIZE[street.name]: street for street in rules.streets}
        self._opening_bets = dict.fromkeys(rules.bet_names("ante", "matching"), 1)
        self._unit_nets = {
            bet.name: [
                [_net(showdown(rules, bet, category, *ending)) for ending in ENDINGS]
                for category in CATEGORIES
            ]
            for bet in rules.bets
            if bet.kind != "side"
        }
        largest = {
            name: max(Fraction(1), *(max(row) for row in nets)) for name, nets in self._unit_nets.items()
        }
        top_raise = max((largest[name] for name in rules.bet_names("raise")), default=Fraction())
        top = sum(largest[name] for name in self._opening_bets) + top_raise * max(
            (dearest_showdown(rules.streets, ()), *rules.blind_spot_raises)
        )
        denominator = lcm(
            *(net.denominator for nets in self._unit_nets.values() for row in nets for net in row),
            self._cap.denominator if self._cap else 1,
        )
        self.exact = top * denominator <= _LARGEST_EXACT_PAYOFF
        self.scale = denominator if self.exact else 1
        self._nets: dict[Raises, list[list[Fraction]]] = {}
        self._scaled: dict[Raises, NDArray[np.float64]] = {}

    def decision(self, board_size: int, raises: Raises) -> Street | None:
        """The street on which this player must act when so many cards are face up, if any."""
        street = self._streets.get(board_size)
        return street if street and street.bet not in dict(raises) else None

    def decisions(self, raises: Raises = NO_RAISES, board_size: int = 0) -> Iterator[tuple[Street, Raises]]:
        """Every decision that can come up from this point on."""
        for size in range(board_size, 6):
            if street := self.decision(size, raises):
                yield street, raises
                for action in street.actions:
                    if action != "fold":
                        yield from self.decisions(after(raises, street, action), size + 1)
                return

    def wager(self, raises: Raises) -> int:
        return len(self._opening_bets) + sum(multiple for _, multiple in raises)

    def nets(self, raises: Raises) -> list[list[Fraction]]:
        """The player's net result in Antes, by their category and then by ending."""
        if raises not in self._nets:
            self._nets[raises] = self._add_up({**self._opening_bets, **dict(raises)})
        return self._nets[raises]

    def _add_up(self, stakes: Mapping[str, int]) -> list[list[Fraction]]:
        def net(row: int, column: int) -> Fraction:
            nets = [stake * self._unit_nets[bet][row][column] for bet, stake in stakes.items()]
            won = sum((each for each in nets if each > 0), Fraction())
            cut = won - self._cap if self._cap is not None and won > self._cap else 0
            return sum(nets, Fraction()) - cut

        return [[net(row, column) for column in range(len(ENDINGS))] for row in range(len(CATEGORIES))]

    def scaled_nets(self, raises: Raises) -> NDArray[np.float64]:
        if raises not in self._scaled:
            self._scaled[raises] = np.array(
                [[float(net * self.scale) for net in row] for row in self.nets(raises)]
            )
        return self._scaled[raises]


def _net(ruling: Ruling) -> Fraction:
    return parse_odds(ruling.odds) if ruling.odds else Fraction(-1 if ruling.outcome == "lose" else 0)
