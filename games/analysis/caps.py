"""What a table's Max Payout costs a player, and what one round can cost the house. Loads no numpy."""

import json
from dataclasses import dataclass
from fractions import Fraction

from games.engine import codec
from games.engine.builtin import BUILT_IN, CASINO_HOLDEM
from games.engine.odds import parse_odds
from games.engine.rules import Bet, RuleSet, dearest_showdown
from games.engine.table_config import TableConfig


@dataclass(frozen=True, kw_only=True)
class CappedRuleSet(RuleSet):
    """A game for the solver alone, in which the main bets win `cap_antes` at most."""

    cap_antes: Fraction


# What published.json holds: the built-in games, and Casino Hold'em under the cap of its default tables.
PUBLISHED_GAMES: dict[str, RuleSet] = {
    **BUILT_IN,
    "casino-holdem, capped at 50 Antes": CappedRuleSet(**vars(CASINO_HOLDEM), cap_antes=Fraction(50)),
}


def read_game(document: str | bytes) -> RuleSet:
    """A rule set that waits to be solved, with its cap if it has one."""
    return codec.from_json(CappedRuleSet if "cap_antes" in json.loads(document) else RuleSet, document)


def at_largest_ante(rules: RuleSet, config: TableConfig) -> CappedRuleSet | None:
    """The game as the table's cap leaves it, or None if the main bets cannot reach the cap."""
    if config.max_payout is None or largest_main_win(rules, config) <= config.max_payout:
        return None
    return CappedRuleSet(**vars(rules), cap_antes=Fraction(config.max_payout, config.limits["ante"].max))


def largest_main_win(rules: RuleSet, config: TableConfig) -> int:
    """In minor units and before the cap: the largest Ante and raises, each paid at its best odds."""
    ante = config.limits["ante"].max
    raised = ante * max((dearest_showdown(rules.streets, ()), *rules.blind_spot_raises))
    opening = sum(_best_win(rules, bet, ante) for bet in rules.bets if bet.kind in ("ante", "matching"))
    return opening + max(_best_win(rules, bet, raised) for bet in rules.bets if bet.kind == "raise")


def largest_side_win(rules: RuleSet, config: TableConfig) -> int:
    """In minor units and before the cap: every side bet that the table offers, at its limit and best odds."""
    offered = [bet for bet in rules.bets if bet.kind == "side" and bet.name in config.limits]
    return sum(_best_win(rules, bet, config.limits[bet.name].max) for bet in offered)


def largest_win(rules: RuleSet, config: TableConfig) -> int:
    """The most that one spot can win under the table's cap, in minor units, if one hand makes every bet's best line."""
    main, side = largest_main_win(rules, config), largest_side_win(rules, config)
    if config.max_payout is None:
        return main + side
    if config.max_payout_covers == "all":
        return min(main + side, config.max_payout)
    return min(main, config.max_payout) + side


def largest_house_loss(rules: RuleSet, config: TableConfig) -> int:
    """A bound on what one round can cost the house, in minor units. Where a player banks, it costs nothing."""
    return 0 if rules.player_banked else config.seat_count * largest_win(rules, config)


def _best_win(rules: RuleSet, bet: Bet, stake: int) -> int:
    odds = [parse_odds(each) for each in (*rules.lines(bet).values(), bet.pays) if each]
    return int(stake * max(odds, default=0))
