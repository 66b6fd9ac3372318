"""Paying side bets on many simulated hands at once, by asking the engine about one hand of each kind."""

from collections import Counter
from fractions import Fraction

import numpy as np

from games.analysis.compiled import Flags, Ints
from games.analysis.engine_play import SideResults
from games.analysis.masks import CATEGORY_SHIFT, EVERY_SUIT, LANE_BITS, cards_of, scores
from games.analysis.side_bets import TIE, net_of
from games.engine.paytables import JUDGES, JudgeName
from games.engine.rules import RuleSet

_ACES = EVERY_SUIT << 12
# No card uses the top bit of a suit's lane.
_DEALER_HAS_ACES = 1 << LANE_BITS - 1
_LEADING_RANK_SHIFT = CATEGORY_SHIFT - 4


class SideBets:
    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._bets = [(bet, bet.judge) for bet in rules.bets if bet.kind == "side" and bet.judge]
        self._lines: dict[tuple[JudgeName, int], tuple[str, ...]] = {}

    def pay(self, holes: Ints, flops: Ints, boards: Ints, dealers: Ints, folded: Flags) -> SideResults:
        results: Counter[tuple[str, Fraction, bool]] = Counter()
        for bet, judge in self._bets:
            kinds = _kinds(judge, holes, flops, boards, dealers)
            by_lines: Counter[tuple[tuple[str, ...], bool]] = Counter()
            found, counts = np.unique(2 * kinds + folded, return_counts=True)
            for key, times in zip(found.tolist(), counts.tolist(), strict=True):
                kind, has_folded = divmod(key, 2)
                if (judge, kind) not in self._lines:
                    hand = int(np.argmax(kinds == kind))
                    hole, flop, rest, dealer = (
                        cards_of(int(mask))
                        for mask in (holes[hand], flops[hand], boards[hand] ^ flops[hand], dealers[hand])
                    )
                    self._lines[judge, kind] = tuple(JUDGES[judge].lines_made(hole, flop + rest, dealer))
                by_lines[self._lines[judge, kind], bool(has_folded)] += times
            for (lines, after_fold), times in by_lines.items():
                results[bet.name, net_of(self._rules, bet, lines), after_fold] += times
        return results


def _kinds(judge: JudgeName, holes: Ints, flops: Ints, boards: Ints, dealers: Ints) -> Ints:
    """A number for each hand. Hands with the same number make the same lines."""
    match judge:
        case "best_hand":
            return scores(holes | boards) >> CATEGORY_SHIFT
        case "flop_hand":
            return scores(holes | flops) >> _LEADING_RANK_SHIFT
        case "bad_beat":
            player, dealer = scores(holes | boards), scores(dealers | boards)
            return np.where(player == dealer, TIE, np.minimum(player, dealer) >> CATEGORY_SHIFT)
        case "hole_bonus" | "hole_pocket":
            return np.where(dealers & _ACES == dealers, holes | _DEALER_HAS_ACES, holes)
