"""What a player puts down before the deal, and what must be held for it."""

from collections.abc import Mapping
from dataclasses import dataclass

from games.engine.errors import Invalid, StakeNotAMultiple, StakeOutOfRange
from games.engine.rules import RuleSet, cheapest_showdown, dearest_showdown

MAX_STAKE = 10**12


@dataclass(frozen=True)
class Limit:
    min: int
    max: int


_ANY_SIZE = Limit(1, MAX_STAKE)


@dataclass(frozen=True)
class Stake:
    """One spot's opening bets.

    `held` adds the cheapest way to the showdown, and `exposure`, the most that it could lose, the dearest.
    A `blind` spot has raised in advance and makes no decision.
    """

    seat: int
    player: str
    bets: dict[str, int]
    held: int
    exposure: int
    blind: bool = False


def open_stake(
    rules: RuleSet,
    *,
    seat: int,
    player: str,
    bets: Mapping[str, int],
    limits: Mapping[str, Limit] | None = None,
    blind: bool = False,
    field: str = "bets",
) -> Stake:
    """Check the bets as a player sent them, and complete them. Without `limits`, any size goes."""
    early_raise = [rules.streets[-1].bet] if blind else []
    allowed = rules.bet_names("ante", "matching", "side") + early_raise
    for name in bets:
        if name not in allowed:
            raise Invalid(
                f"{field}.{name[:64]}",
                f"{name[:64]!r} cannot be bet before the deal. Use: {', '.join(allowed)}.",
            )
    if "ante" not in bets:
        raise Invalid(f"{field}.ante", "The Ante is required.")

    ante = bets["ante"]
    check_wager(rules, ante, _limit(limits, "ante"), "Ante", f"{field}.ante")
    placed = {}
    for bet in rules.bets:
        amount, where = bets.get(bet.name), f"{field}.{bet.name}"
        if bet.kind == "ante":
            placed[bet.name] = ante
        elif bet.kind == "matching":
            if amount not in (None, ante):
                raise Invalid(where, f"The {bet.label} must equal the Ante; leave it out or send {ante}.")
            placed[bet.name] = ante
        elif bet.name in early_raise:
            sizes = [multiple * ante for multiple in rules.blind_spot_raises]
            if amount is None or amount not in sizes:
                raise Invalid(where, f"The {bet.label} bet of a spot played blind must be one of {sizes}.")
            placed[bet.name] = amount
        elif amount:
            check_wager(rules, amount, _limit(limits, bet.name), f"{bet.label} bet", where)
            placed[bet.name] = amount

    staked = sum(placed.values())
    to_play = () if blind else rules.streets
    return Stake(
        seat=seat,
        player=player,
        bets=placed,
        held=staked + ante * cheapest_showdown(to_play, placed),
        exposure=staked + ante * dearest_showdown(to_play, placed),
        blind=blind,
    )


def _limit(limits: Mapping[str, Limit] | None, bet: str) -> Limit | None:
    return _ANY_SIZE if limits is None else limits.get(bet)


def check_wager(rules: RuleSet, amount: int, limit: Limit | None, label: str, field: str) -> None:
    if limit is None:
        raise Invalid(field, f"This table does not offer the {label}.")
    if not limit.min <= amount <= limit.max:
        raise StakeOutOfRange(
            field, f"The {label} must be from {limit.min} to {limit.max} minor units.", limit.min, limit.max
        )
    if amount % rules.wager_unit:
        raise StakeNotAMultiple(
            field, f"The {label} must be a multiple of {rules.wager_unit} minor units.", rules.wager_unit
        )
