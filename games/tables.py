"""Creating and changing tables."""

from collections.abc import Callable
from functools import lru_cache

from django.db import IntegrityError
from django.utils import timezone

from fairness import seeds
from fairness.models import Reveal
from games import clock, rulesets, store
from games.engine import codec
from games.engine import table as table_rules
from games.engine.errors import Invalid
from games.engine.table_config import TableConfig
from games.projections import table_stream
from games.store import Stream
from games.turn import Turn
from wallet import sql


def config_of(slug: str) -> TableConfig | None:
    """The operator's latest word on a table."""
    rows = sql.query("SELECT config FROM games_tablesummary WHERE slug = %s", [slug])
    return _parse_config(rows[0][0]) if rows else None


def create(config: TableConfig) -> None:
    def work() -> None:
        stream, now = Stream(table_stream(config.slug)), timezone.now()
        for event in table_rules.configure(None, config, rulesets.get(config.ruleset)):
            stream.add(event, now)
        try:
            stream.save(now)
        except IntegrityError:
            raise Invalid("slug", f"There is already a table {config.slug}.") from None
        seeds.create(stream.id, now)

    clock.transact(work)


def change(slug: str, edit: Callable[[TableConfig], TableConfig]) -> tuple[TableConfig, TableConfig]:
    """Edit a table under its lock; returns its settings before and after. Closing it reveals its seed."""

    def work() -> tuple[TableConfig, TableConfig]:
        stream = store.lock_table(slug)
        turn = Turn.on(stream, clock.on_time(stream))
        before = stream.table.config
        after = edit(before)
        turn.run(lambda table, facts: table_rules.configure(table, after, facts.rules(after.ruleset)))
        turn.save()
        if (
            before.mode == "live"
            and before.status == "open"
            and (after.status, after.mode) != ("open", "live")
        ):
            seeds.rotate_when_free(stream.id, Reveal.Reason.TABLE_CLOSED, turn.now)
        return before, after

    return clock.transact(work)


@lru_cache(maxsize=256)
def _parse_config(document: str) -> TableConfig:
    return codec.from_json(TableConfig, document)
