"""Creating and changing tables."""

from collections.abc import Callable
from functools import lru_cache

from django.db import IntegrityError, connection

from fairness import draws, seeds
from fairness.models import Reveal
from games import clock, rulesets, store, timekeeping
from games.engine import codec
from games.engine import table as table_rules
from games.engine.errors import Invalid
from games.engine.table_config import TableConfig
from games.projections import table_stream
from games.store import Stream
from games.transactions import run_command
from games.turn import Turn


def config_of(slug: str) -> TableConfig | None:
    """Return a table's current settings, without a lock."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT config FROM games_tablesummary WHERE slug = %s", [slug])
        row = cursor.fetchone()
    return _parse_config(row[0]) if row else None


def create(config: TableConfig) -> None:
    _require_beacon(config)

    def work() -> None:
        stream, now = Stream(table_stream(config.slug)), timekeeping.now()
        for event in table_rules.configure(None, config, rulesets.get(config.ruleset)):
            stream.add(event, now)
        try:
            stream.save(now)
        except IntegrityError:
            raise Invalid("slug", f"There is already a table {config.slug}.") from None
        seeds.create(stream.id, now)

    run_command(work)


def change(slug: str, edit: Callable[[TableConfig], TableConfig]) -> tuple[TableConfig, TableConfig]:
    """Edit a table under its lock; returns its settings before and after. Closing it reveals its seed."""

    def work() -> tuple[TableConfig, TableConfig]:
        stream = store.lock_table(slug)
        turn = Turn.on(stream, clock.command_time(stream))
        before = stream.table.config
        after = edit(before)
        if not before.beacon:
            _require_beacon(after)
        turn.run(lambda table, facts: table_rules.configure(table, after, facts.rules(after.ruleset)))
        turn.save()
        if (
            before.mode == "live"
            and before.status == "open"
            and (after.status, after.mode) != ("open", "live")
        ):
            seeds.rotate_when_free(stream.id, Reveal.Reason.TABLE_CLOSED, turn.now)
        return before, after

    return run_command(work)


def _require_beacon(config: TableConfig) -> None:
    if config.beacon and draws.chain() is None:
        raise Invalid("beacon", "A table with a beacon needs a relay. Set CASINO_BEACON_URLS.")
    if config.beacon and draws.chain_for(config.currency) is None:
        raise Invalid("beacon", "Anyone can predict the test chain, so it cannot deal for real money.")


@lru_cache(maxsize=256)
def _parse_config(document: str) -> TableConfig:
    return codec.from_json(TableConfig, document)
