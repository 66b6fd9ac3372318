"""What a new casino starts with."""

from dataclasses import replace

from games import rulesets, tables
from games.engine.rules import RuleSet
from games.engine.settlement import DEFAULT_RAKE, RakeStep
from games.engine.stakes import Limit
from games.engine.table_config import Mode, TableConfig

DEFAULT_MIN_BANK = 1_500_000

_ANTE, _SIDE = Limit(100, 10_000), Limit(100, 5_000)


def default_tables(currency: str) -> list[TableConfig]:
    ultimate = {"ante": _ANTE, "trips": _SIDE}
    high = {"ante": Limit(2_500, 25_000), "trips": Limit(100, 10_000)}
    bonus = {"ante": _ANTE, "bonus": _SIDE}
    casino = {"ante": _ANTE, "aa": _SIDE}
    room = {"ante": Limit(500, 2_500), "trips": Limit(100, 2_500), "pocket": Limit(100, 2_500)}
    return [
        TableConfig("ultimate-solo", "Ultimate Solo", "ultimate", "solo", currency, ultimate),
        TableConfig("main-floor", "Main Floor", "ultimate", "live", currency, ultimate, seat_count=5),
        TableConfig("high-limit", "High Limit", "ultimate", "live", currency, high, seat_count=5),
        TableConfig("holdem-bonus-solo", "Hold'em Bonus Solo", "holdem-bonus", "solo", currency, bonus),
        TableConfig(
            "holdem-bonus-live", "Hold'em Bonus Live", "holdem-bonus", "live", currency, bonus, seat_count=5
        ),
        TableConfig(
            "casino-holdem-solo",
            "Casino Hold'em Solo",
            "casino-holdem",
            "solo",
            currency,
            casino,
            max_payout=500_000,
        ),
        TableConfig(
            "casino-holdem-live",
            "Casino Hold'em Live",
            "casino-holdem",
            "live",
            currency,
            casino,
            max_payout=500_000,
            seat_count=6,
        ),
        TableConfig(
            "card-room",
            "Card Room",
            "ultimate-cardroom",
            "live",
            currency,
            room,
            seat_count=7,
            min_bank=DEFAULT_MIN_BANK,
            rake=DEFAULT_RAKE,
            max_spots=3,
        ),
    ]


def copies_of_default_tables(currency: str, scale: int) -> list[TableConfig]:
    """The default tables for a further currency: `main-floor-jpy` and so on, with each amount times `scale`."""
    return [
        replace(
            config,
            slug=f"{config.slug}-{currency.lower()}",
            limits={bet: Limit(limit.min * scale, limit.max * scale) for bet, limit in config.limits.items()},
            max_payout=config.max_payout and config.max_payout * scale,
            min_bank=config.min_bank and config.min_bank * scale,
            rake=tuple(RakeStep(step.start * scale, step.rake * scale) for step in config.rake),
        )
        for config in default_tables(currency)
    ]


def slug_in(slug: str, currency: str) -> str | None:
    """Return the slug of this table if it is in the currency, or else of its copy that is, if there is one."""
    for candidate in (slug, f"{slug}-{currency.lower()}"):
        if (config := tables.config_of(candidate)) and config.currency == currency:
            return candidate
    return None


def install_defaults(currency: str) -> None:
    """Add the built-in rule sets and tables that are missing. A table that exists is left as it is."""
    rulesets.publish_built_in()
    for config in default_tables(currency):
        if tables.config_of(config.slug) is None:
            tables.create(config)


def suited_to(config: TableConfig, rules: RuleSet, mode: Mode) -> TableConfig:
    """Move a table to a game and a mode: drop the settings that they lack, and fill in those that they need."""
    seats = config.seat_count
    if mode == "solo":
        seats = 1
    elif config.mode == "solo" or not config.limits:
        seats = min(7 if rules.player_banked else 5, rules.max_seats)
    config = replace(
        config,
        ruleset=rules.slug,
        mode=mode,
        seat_count=seats,
        beacon=config.beacon and mode == "live",
        limits={bet: limit for bet, limit in config.limits.items() if bet in rules.bet_names("ante", "side")},
        max_spots=config.max_spots if rules.blind_spot_raises else 1,
    )
    if not rules.player_banked:
        return replace(config, min_bank=None, rake=())
    return config if config.min_bank else replace(config, min_bank=DEFAULT_MIN_BANK, rake=DEFAULT_RAKE)
