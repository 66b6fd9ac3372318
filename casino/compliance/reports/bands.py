"""How far luck alone can take a bet's result from its exact expectation."""

import math
from typing import NamedTuple

from casino.compliance.totals import MAIN_GAME, Returns
from games.analysis.figures import Figures
from games.engine.odds import parse_odds
from games.engine.rules import Bet, RuleSet, dearest_showdown

# The most that the chance can be of a fair game lying beyond one end of its band.
FALSE_ALARM = 1e-6


class Band(NamedTuple):
    """Returns per unit wagered."""

    exact: float
    low: float
    high: float


def band(rules: RuleSet, figures: Figures, bet: str, played: Returns) -> Band | None:
    """None for a bet that the solver gives no standard deviation for."""
    rounding = 0
    if bet == MAIN_GAME:
        edge, deviation = figures["house_edge"], figures["standard_deviation"]
        exact = 1 - figures["element_of_risk"]
        opening = [each for each in rules.bets if each.kind in ("ante", "matching")]
        raises = dearest_showdown(rules.streets, ())
        best_raise = max(max(_odds(rules, each)) for each in rules.bets if each.kind == "raise")
        best, worst = (
            sum(max(_odds(rules, each)) for each in opening) + raises * best_raise,
            len(opening) + raises,
        )
    elif bet in figures["side_bets"]:
        edge, deviation = figures["side_bets"][bet], figures["side_bet_deviations"][bet]
        odds = _odds(rules, next(each for each in rules.bets if each.name == bet))
        exact, best, worst = 1 - edge, max(odds), 1
        if any(ratio % 1 for ratio in odds):
            # Winnings are rounded down, by less than a cent a spot.
            rounding = played.hands * rules.max_seats
    else:
        return None
    variance = deviation**2 * played.base_squares
    expected = played.wagered - edge * played.base
    below = margin(variance, (worst + abs(edge)) * played.largest_base) + rounding
    above = margin(variance, (best + abs(edge)) * played.largest_base)
    return Band(exact, max(expected - below, 0) / played.wagered, (expected + above) / played.wagered)


def margin(variance: float, largest_step: float) -> float:
    """By Bennett's inequality. A normal band would take one royal flush among few hands for a fault."""
    if not variance:
        return 0
    target = -math.log(FALSE_ALARM) * largest_step**2 / variance
    # Newton's method from above, on a convex function, never undershoots.
    u = target + math.sqrt(2 * target)
    for _ in range(20):
        u -= ((1 + u) * math.log1p(u) - u - target) / math.log1p(u)
    return u * variance / largest_step


def _odds(rules: RuleSet, bet: Bet) -> list[float]:
    lines = [*rules.paytables.get(bet.name, {}).values(), bet.pays]
    return [float(parse_odds(odds)) for odds in lines if odds] or [0.0]
