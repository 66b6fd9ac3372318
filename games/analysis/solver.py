"""Exact figures for a rule set, by playing out every deal from each of the 169 starting hands."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from math import comb, sqrt
from typing import NamedTuple, TypeVar

import numpy as np

from games.analysis.boards import all_boards
from games.analysis.compiled import Floats, Ints, Progress, on_every_core
from games.analysis.figures import Figures, Solution
from games.analysis.futures import Future, future_of_start
from games.analysis.induction import DEALS_FROM, Induction, Observer
from games.analysis.payoffs import NO_RAISES, Game, best_action
from games.analysis.showdowns import DEALER_HANDS, ShowdownTable
from games.analysis.side_bets import price_side_bets
from games.analysis.starts import STARTS, Start
from games.analysis.strategies import OPTIMAL, Strategy, find_strategy, strategies_for
from games.engine.rules import Action, RuleSet

DEALS = comb(52, 2) * comb(50, 3) * comb(47, 2) * DEALER_HANDS
_ORDERED_DEALS_A_START = comb(50, 3) * DEALS_FROM[3]

Answer = TypeVar("Answer")


class Means(NamedTuple):
    """Per hand, in Antes: the net result, its square and the wager; and the chance of a fold."""

    net: Fraction
    square: Fraction
    wager: Fraction
    folds: Fraction


class Solver:
    """Holds the tables, about 200 MB, that all the starting hands of a game share."""

    def __init__(self, rules: RuleSet) -> None:
        self.game = Game(rules)
        with ThreadPoolExecutor(1) as aside:
            boards = aside.submit(all_boards)
            self._showdowns = ShowdownTable(self.game.qualifier)
        self.boards = boards.result()

    def opening(self, start: Start, observer: Observer | None = None) -> "Opening":
        future, flop_counts = future_of_start(
            start, self.boards, lambda _, numbers: self._showdowns.of(start, numbers)
        )
        return Opening(self.game, future, flop_counts, observer)

    def side_bets(self) -> dict[str, tuple[float, float]]:
        """Each side bet's house edge and standard deviation."""
        return price_side_bets(self.game.rules, self.boards, self._showdowns)


def each_start(work: Callable[[Start], Answer], progress: Progress | None) -> dict[Start, Answer]:
    answers = {}
    for start, answer in zip(STARTS, on_every_core(work, STARTS), strict=True):
        answers[start] = answer
        if progress:
            progress(len(answers), len(STARTS))
    return answers


class Opening:
    """One starting hand, before the flop."""

    def __init__(
        self, game: Game, future: Future, flop_counts: Ints, observer: Observer | None = None
    ) -> None:
        self.future = future
        self._game, self._flop_counts = game, flop_counts.astype(np.float64)
        self._induction = Induction(game, future, observer)
        self._street = game.decision(0, NO_RAISES)

    def options(self, strategy: Strategy = OPTIMAL) -> dict[Action, Means]:
        """What follows each pre-flop action that the strategy would consider, if the game has any."""
        if self._street is None:
            return {}
        actions = self._street.actions
        if rule := strategy.rules.get(self._street.name):
            applies = rule.applies(np.array([self.future.hole], np.int64), np.zeros(1, np.int64))
            actions = (rule.action if applies[0] else rule.otherwise,)
        return {
            action: self._means(self._induction.after_action(self._street, NO_RAISES, action, strategy))
            for action in actions
        }

    def play(self, strategy: Strategy) -> tuple[Action | None, Means]:
        """The strategy's pre-flop action, and what follows."""
        if self._street is None:
            return None, self._means(self._induction.totals(3, NO_RAISES, strategy))
        options = self.options(strategy)
        action = best_action(self._street, {action: means.net for action, means in options.items()})
        return action, options[action]

    def play_blind(self, multiple: int) -> Means:
        """With the last street's bet placed before the deal, and no decisions."""
        raises = frozenset({(self._game.rules.streets[-1].bet, multiple)})
        return self._means(self._induction.undecided(3, raises, None))

    def _means(self, by_flop: Floats) -> Means:
        net, square, wager, folds = (
            total / _ORDERED_DEALS_A_START for total in _weighted_sums(self._flop_counts, by_flop)
        )
        return Means(net / self._game.scale, square / self._game.scale**2, wager, folds)


def _weighted_sums(weights: Floats, rows: Floats) -> list[Fraction]:
    """A whole total can pass 2⁵³, so the high and low halves of the rows are added up apart."""
    high = np.trunc(rows / 2**26) * 2**26
    sums = [np.einsum("i,ij->j", weights, half).tolist() for half in (high, rows - high)]
    return [Fraction(first) + Fraction(second) for first, second in zip(*sums, strict=True)]


@dataclass(frozen=True)
class _Played:
    options: dict[Action, Means]
    by_strategy: dict[str, Means]
    blind: dict[int, Means]


def solve(rules: RuleSet, strategy: str = OPTIMAL.name, progress: Progress | None = None) -> Solution:
    """The figures under this strategy. The `openings` always assume optimal play."""
    find_strategy(rules, strategy)
    strategies, solver = strategies_for(rules), Solver(rules)

    def play(start: Start) -> _Played:
        opening = solver.opening(start)
        return _Played(
            opening.options(),
            {name: opening.play(strategy)[1] for name, strategy in strategies.items()},
            {multiple: opening.play_blind(multiple) for multiple in rules.blind_spot_raises},
        )

    played = each_start(play, progress)
    means = {name: average(hand.by_strategy[name] for hand in played.values()) for name in strategies}
    blind = [average(hand.blind[times] for hand in played.values()) for times in rules.blind_spot_raises]
    prices = solver.side_bets()
    net, square, wager, folds = means[strategy]
    net_antes = net * DEALS
    figures: Figures = {
        "house_edge": float(-net),
        "element_of_risk": float(-net / wager),
        "average_wager": float(wager),
        "fold_rate": float(folds),
        "standard_deviation": sqrt(max(Fraction(), square - net * net)),
        "deals": DEALS,
        "net_antes": int(net_antes) if solver.game.exact and net_antes.denominator == 1 else float(net_antes),
        "side_bets": {name: edge for name, (edge, _) in prices.items()},
        "side_bet_deviations": {name: deviation for name, (_, deviation) in prices.items()},
        "blind_spot": float(-max(spot.net for spot in blind)) if blind else None,
        "strategies": {name: float(-means[name].net) for name in strategies if name != OPTIMAL.name},
        "leaves_out": _leaves_out(rules),
    }
    openings = {start.name: expectations(hand.options) for start, hand in played.items() if hand.options}
    return {"figures": figures, "openings": openings}


def expectations(options: dict[Action, Means]) -> dict[str, float]:
    return {action: float(means.net) for action, means in options.items()}


def average(by_start: Iterable[Means]) -> Means:
    """Over all hole cards, from one value for each of STARTS."""
    ways = [start.ways for start in STARTS]
    return Means(
        *(
            sum((count * value for count, value in zip(ways, column, strict=True)), Fraction()) / sum(ways)
            for column in zip(*by_start, strict=True)
        )
    )


def _leaves_out(rules: RuleSet) -> list[str]:
    sentences = [
        "A table's Max Payout: a cap on winnings raises the house edge.",
        "Rounding: winnings are rounded down to the cent, which costs the player up to a cent a bet.",
        "Funds: the player is taken to be able to afford every raise.",
    ]
    sentences += [
        f"Folds: {bet.label} is lost on a fold, and its figures assume no fold. Folding raises its house edge."
        for bet in rules.bets
        if bet.kind == "side" and bet.on_fold == "lose"
    ]
    if rules.may_show:
        sentences.append("Cards that other players show: knowing them can lower the house edge.")
    if rules.player_banked:
        sentences += [
            "The rake: it comes out of the bank, so the Designated Player earns less than the edge.",
            "A short bank: bets that it cannot cover are paid in part or returned.",
        ]
    return sentences
