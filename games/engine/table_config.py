"""What an operator sets on a table."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from games.engine.errors import BankBelowRake, Invalid, NumberOutOfRange
from games.engine.hand_state import TrueUnlessStated
from games.engine.rules import RuleSet
from games.engine.settlement import RakeStep, StoredCapCover
from games.engine.stakes import MAX_STAKE, Limit, check_wager

# The highest limit that staff can give a table, before it is multiplied by its currency's scale.
MAX_TABLE_STAKE = 10**9
MAX_PAYOUT = 10**15
MAX_CLOCK_SECONDS = 86_400
MIN_CLOCK_SECONDS = 0.001
MAX_SEED_ROUNDS = 1_000_000
MAX_RAKE_STEPS = 20
DRAWING_SECONDS = 30

Mode = Literal["solo", "live"]
TableStatus = Literal["open", "closed"]


@dataclass(frozen=True)
class Clocks:
    """In seconds."""

    betting: float = 25
    last_call: float = 5
    decision: float = 20
    runout: float = 2
    results: float = 10
    idle: float = 600
    drawing: Annotated[float, Field(exclude_if=lambda seconds: seconds == DRAWING_SECONDS)] = DRAWING_SECONDS


@dataclass(frozen=True)
class TableConfig:
    """A side bet without an entry in `limits` is not offered. `min_cycle` is in seconds."""

    slug: str
    name: str
    ruleset: str
    mode: Mode
    currency: str
    limits: dict[str, Limit]
    status: TableStatus = "open"
    max_payout: int | None = None
    advice: bool = True
    min_cycle: float = 0
    seat_count: int = 1
    clocks: Clocks = Clocks()
    seed_rounds: int = 200
    min_bank: int | None = None
    rake: tuple[RakeStep, ...] = ()
    max_spots: int = 1
    beacon: Annotated[bool, Field(exclude_if=lambda used: not used)] = False
    max_payout_covers: StoredCapCover = "main"
    may_show: TrueUnlessStated = True


def check_config(config: TableConfig, rules: RuleSet, highest: int = MAX_STAKE) -> None:
    _check_limits(config, rules, highest)
    if config.mode == "solo" and rules.player_banked:
        raise Invalid("mode", f"{rules.slug} is banked by a player, so its tables are live.")
    if config.mode == "solo" and config.seat_count != 1:
        raise Invalid("seat_count", "A solo table has one seat.")
    if config.mode == "solo" and config.beacon:
        raise Invalid("beacon", "A solo table needs no beacon: only its player has a say in the deck.")
    _check_range("seat_count", config.seat_count, 2 if rules.player_banked else 1, rules.max_seats)
    _check_range("seed_rounds", config.seed_rounds, 1, MAX_SEED_ROUNDS)
    _check_range("min_cycle", config.min_cycle, 0, MAX_CLOCK_SECONDS)
    _check_range("max_spots", config.max_spots, 1, rules.max_seats if rules.blind_spot_raises else 1)
    for name, seconds in vars(config.clocks).items():
        _check_range(f"clocks.{name}", seconds, MIN_CLOCK_SECONDS, MAX_CLOCK_SECONDS)
    if config.max_payout is not None:
        _check_range("max_payout", config.max_payout, 1, MAX_PAYOUT)
    if rules.player_banked:
        _check_bank(config, rules, highest)
    elif config.rake or config.min_bank is not None:
        raise Invalid("rake" if config.rake else "min_bank", f"{rules.slug} has no player bank and no rake.")


def check_rake_chart(chart: tuple[RakeStep, ...]) -> None:
    starts = [step.start for step in chart]
    if len(chart) > MAX_RAKE_STEPS:
        raise Invalid("rake", f"A rake chart has at most {MAX_RAKE_STEPS} steps.")
    if starts != sorted(set(starts)) or any(min(step.start, step.rake) < 0 for step in chart):
        raise Invalid("rake", "The steps of a rake chart rise by `from`, and no amount is negative.")


def _check_limits(config: TableConfig, rules: RuleSet, highest: int) -> None:
    limited = rules.bet_names("ante", "side")
    if "ante" not in config.limits:
        raise Invalid("limits.ante", "A table needs limits for the Ante.")
    for name, limit in config.limits.items():
        if name not in limited:
            raise Invalid(
                f"limits.{name}", f"{rules.slug} has limits for {', '.join(limited)}, not {name!r}."
            )
        check_wager(rules, limit.min, Limit(1, highest), f"{name} minimum", f"limits.{name}.min")
        check_wager(rules, limit.max, Limit(limit.min, highest), f"{name} maximum", f"limits.{name}.max")


def _check_bank(config: TableConfig, rules: RuleSet, highest: int) -> None:
    check_rake_chart(config.rake)
    top_rake = max((step.rake for step in config.rake), default=0)
    if config.min_bank is None or config.min_bank <= top_rake:
        raise BankBelowRake(
            "min_bank", f"The minimum bank must exceed the top rake of {top_rake} minor units.", top_rake + 1
        )
    check_wager(rules, config.min_bank, Limit(1, highest), "minimum bank", "min_bank")


def _check_range(field: str, value: float, lowest: float, highest: float) -> None:
    if not lowest <= value <= highest:
        raise NumberOutOfRange(field, f"{field} must be from {lowest} to {highest} here.", lowest, highest)
