from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from casino.api.inputs import Id, Name, Reason, ReasonOptional, ReasonRequired
from casino.api.paging import Page
from casino.api.player.tables import TablesQuery, tables_page
from casino.api.routes import Call, route
from casino.core.currencies import CurrencyCode, known_or_default
from casino.core.errors import Invalid
from casino.operations import games, recovery
from casino.serializers.accounts import RevealedSeed, serialize_reveal, serialize_seeds
from casino.serializers.rulesets import RuleSetDetails, serialize_ruleset
from casino.serializers.tables import TableDetails, TableFairness, serialize_table
from games import defaults, queries, rulesets, store
from games.engine.documents import Cents, Document, RakeLine, Slug
from games.engine.house_rules import RuleSetChanges
from games.engine.rules import MAX_BETS
from games.engine.settlement import CapCover
from games.engine.stakes import Limit
from games.engine.table_config import MAX_RAKE_STEPS, Mode, TableConfig, TableStatus
from games.projections import table_stream

Seconds = Annotated[float, Field(gt=0)]
Count = Annotated[int, Field(ge=1, le=10**15)]
_MAY_BE_NULL = ("max_payout", "min_bank", "reason", "override_reason")


class BetLimits(Document):
    min: Cents
    max: Cents


class ClockChanges(Document):
    """Changes to a table's clocks, in seconds. A clock that is left out keeps its value."""

    betting: Seconds | None = None
    last_call: Seconds | None = None
    decision: Seconds | None = None
    runout: Seconds | None = None
    results: Seconds | None = None
    idle: Seconds | None = None
    drawing: Seconds | None = None


LimitsByBet = Annotated[dict[Id, BetLimits | None], Field(max_length=MAX_BETS)]


class TableChanges(ReasonOptional):
    """Changes to a table. A field that is left out keeps its value, also within `limits` and `clocks`.

    Null lifts `max_payout`, or withdraws a side bet.
    `override_reason` opens a table on a rule set that is unsolved or favours the player.
    """

    slug: Slug | None = None
    name: Name | None = None
    ruleset: Slug | None = None
    mode: Mode | None = None
    limits: LimitsByBet | None = None
    status: TableStatus | None = None
    seat_count: Count | None = None
    clocks: ClockChanges | None = None
    seed_rounds: Count | None = None
    max_payout: Count | None = None
    max_payout_covers: CapCover | None = None
    may_show: bool | None = None
    min_cycle: Annotated[float, Field(ge=0)] | None = None
    advice: bool | None = None
    beacon: bool | None = None
    min_bank: Count | None = None
    rake: Annotated[list[RakeLine], Field(max_length=MAX_RAKE_STEPS)] | None = None
    max_spots: Count | None = None
    override_reason: Reason | None = None


class NewTable(TableChanges):
    """A new table. It offers the side bets that have limits, and by default 5 seats, or 7 in a card room."""

    slug: Slug
    name: Name
    ruleset: Slug
    mode: Mode
    limits: LimitsByBet
    currency: CurrencyCode | None = None


class NewRuleSet(RuleSetChanges, ReasonOptional):
    """A new rule set. Side bets and lines that are left out are inherited from `based_on`, and null removes one."""


class TableRotation(TableFairness):
    """A table's seeds after a rotation. While a round has a bet, `revealed` is null and the reveal waits."""

    revealed: RevealedSeed | None


@route("GET", "/operator/tables", "read")
def list_table_settings(call: Call, query: TablesQuery) -> Page[TableDetails]:
    """Every table with its latest settings, also those that wait for the next round."""
    return tables_page(call, query, latest=True)


@route("GET", "/operator/tables/{slug}", "read")
def get_table_settings(call: Call, slug: str) -> TableDetails:
    """A table with its latest settings."""
    return serialize_table(queries.table(slug), None, latest=True)


@route("POST", "/operator/tables", "manage", status=201)
def create_table(call: Call, body: NewTable) -> TableDetails:
    """Add a table."""
    blank = TableConfig(body.slug, body.name, body.ruleset, body.mode, known_or_default(body.currency), {})
    config = _apply(body, defaults.suited_to(blank, rulesets.named_in("ruleset", body.ruleset), body.mode))
    games.create_table(call.actor, config, reason=body.reason, override_reason=body.override_reason)
    return get_table_settings(call, body.slug)


@route("PATCH", "/operator/tables/{slug}", "manage")
def change_table(call: Call, slug: str, body: TableChanges) -> TableDetails:
    """Change or close a table. A bet that is already placed keeps its terms."""

    def edit(config: TableConfig) -> TableConfig:
        rules = rulesets.named_in("ruleset", body.ruleset or config.ruleset)
        return _apply(body, defaults.suited_to(config, rules, body.mode or config.mode))

    if body.slug not in (None, slug):
        raise Invalid("slug", "A table's slug never changes.")
    games.change_table(call.actor, slug, edit, reason=body.reason, override_reason=body.override_reason)
    return serialize_table(store.lock_table(slug), None, latest=True)


@route("POST", "/operator/tables/{slug}/clear", "manage")
def clear_table(call: Call, slug: str, body: ReasonRequired) -> TableDetails:
    """Return the stakes of a table that is out of order, free its players, and close it."""
    recovery.clear_table(call.actor, slug, reason=body.reason)
    return serialize_table(store.lock_table(slug), None, latest=True)


@route("POST", "/operator/tables/{slug}/seeds/rotate", "investigate")
def rotate_table_seed(call: Call, slug: str, body: ReasonRequired) -> TableRotation:
    """Reveal a table's server seed, now or as soon as its round ends."""
    reveal = games.rotate_table_seed(call.actor, slug, reason=body.reason)
    seeds = serialize_seeds(table_stream(slug))
    return TableRotation(
        server_seed_hash=seeds["server_seed_hash"],
        next_server_seed_hash=seeds["next_server_seed_hash"],
        nonce=seeds["nonce"],
        revealed=serialize_reveal(reveal) if reveal else None,
    )


@route("POST", "/operator/rulesets", "manage", status=201)
def publish_ruleset(call: Call, body: NewRuleSet) -> RuleSetDetails:
    """Publish a rule set with other odds or side bets. It never changes. Its `figures` are null until solved."""
    return serialize_ruleset(games.publish_ruleset(call.actor, body, reason=body.reason))


def _apply(changes: TableChanges, config: TableConfig) -> TableConfig:
    given = changes.model_fields_set - {"currency"}
    sent: dict[str, Any] = {name: value for name, value in changes if name in given}
    if nulls := [name for name, value in sent.items() if value is None and name not in _MAY_BE_NULL]:
        raise Invalid(nulls[0], f"{nulls[0]} cannot be null. Leave it out to keep it.")
    if changes.limits is not None:
        limits = config.limits | {bet: new and Limit(new.min, new.max) for bet, new in changes.limits.items()}
        sent["limits"] = {bet: limit for bet, limit in limits.items() if limit}
    if changes.clocks is not None:
        sent["clocks"] = replace(config.clocks, **changes.clocks.model_dump(exclude_none=True))
    if changes.rake is not None:
        sent["rake"] = tuple(line.step() for line in changes.rake)
    return replace(config, **{name: value for name, value in sent.items() if hasattr(config, name)})
