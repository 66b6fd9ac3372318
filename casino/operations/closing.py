"""Closing all play and reopening it, and closing tables that have no valid override."""

from dataclasses import replace
from functools import partial

from django.db.models import OuterRef, Q, Value
from django.db.models.functions import Concat

from casino.accounts.actors import CONSOLE, Actor, check_reason
from casino.accounts.models import StaffAction
from casino.core.alerts import raise_alert
from casino.core.errors import REFUSALS
from casino.core.models import Alert
from casino.operations import overrides
from casino.operations.games import change_table
from games import queries, rulesets, store
from games.engine.builtin import BUILT_IN
from games.engine.table_config import TableConfig
from games.models import TableSummary
from games.transactions import run_command
from wallet.ids import new_id

_PLAY_CLOSED = "all_play_closed"


def opened(config: TableConfig) -> TableConfig:
    return replace(config, status="open")


def closed(config: TableConfig) -> TableConfig:
    return replace(config, status="closed")


def close_all_tables(actor: Actor, *, reason: str) -> list[str]:
    """Close every open table, and return their slugs. Call it outside a transaction: it locks each in turn."""
    actor.require("manage")
    check_reason(reason)
    closing = new_id()

    def close(slug: str) -> bool:
        if was_open := change_table(actor, slug, closed, reason=reason):
            actor.record(_PLAY_CLOSED, f"table:{slug}", reason=reason, after={"closing": closing})
        return was_open

    slugs = list(TableSummary.objects.filter(status="open").order_by("slug").values_list("slug", flat=True))
    return [slug for slug in slugs if run_command(partial(close, slug))]


def tables_to_reopen() -> list[TableSummary]:
    """Return the tables that the last `close_all_tables` closed, but for those that have been opened since."""
    history = StaffAction.objects.filter(subject=Concat(Value("table:"), OuterRef("slug"))).order_by("-id")
    changes = history.filter(Q(action=_PLAY_CLOSED) | Q(action="table_changed", after__status="open"))
    rows = TableSummary.objects.order_by("name").annotate(
        closed_by=history.filter(action=_PLAY_CLOSED).values("after")[:1],
        last_change=changes.values("action")[:1],
    )
    closings = {table: table.closed_by["closing"] for table in rows if table.closed_by}
    last = max(closings.values(), default=None)
    return [
        table for table, closing in closings.items() if closing == last and table.last_change == _PLAY_CLOSED
    ]


def reopen_tables(actor: Actor, *, reason: str) -> list[TableSummary]:
    """Open `tables_to_reopen`, and return those that stay closed because of a new objection or a fault."""
    actor.require("manage")
    check_reason(reason)
    left_closed = []
    for table in tables_to_reopen():
        objection = overrides.objection_to(rulesets.get(table.ruleset))
        is_renewed = objection and overrides.is_overridden(table.slug, table.ruleset, objection)
        try:
            change_table(
                actor, table.slug, opened, reason=reason, override_reason=reason if is_renewed else None
            )
        except REFUSALS:
            left_closed.append(table)
    return left_closed


def close_unapproved_tables() -> None:
    """Close each table whose rule set has turned out to favour the player, unless that was overridden."""
    open_tables = TableSummary.objects.filter(status="open").exclude(ruleset__in=BUILT_IN)
    for table in open_tables:
        objection = overrides.objection_to(rulesets.get(table.ruleset))
        if objection is None or objection == overrides.UNSOLVED or queries.is_out_of_order(table.slug):
            continue
        if not overrides.is_overridden(table.slug, table.ruleset, objection):
            run_command(partial(_close_unapproved, table, objection))


def _close_unapproved(table: TableSummary, objection: str) -> None:
    # Staff may have overridden the objection, or chosen another rule set, before the lock was taken.
    config = store.lock_table(table.slug).table.config
    if config.ruleset != table.ruleset or overrides.is_overridden(table.slug, table.ruleset, objection):
        return
    if change_table(CONSOLE, table.slug, closed, reason=objection):
        detail = f"{table.name} was closed. {objection} It opens again only with a new override."
        raise_alert(Alert.Kind.RTP, f"table {table.slug} on {table.ruleset}", detail)
