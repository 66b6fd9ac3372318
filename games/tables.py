"""Creating and changing tables."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from django.db import IntegrityError, connection
from django.db.models import Q, QuerySet

from fairness import draws, seeds
from fairness.models import Reveal
from games import clock, rulesets, store, timekeeping
from games.analysis.caps import largest_win
from games.engine import codec
from games.engine import table as table_rules
from games.engine.errors import Invalid
from games.engine.table_config import TableConfig
from games.models import TableSummary
from games.projections import table_stream
from games.store import Stream
from games.transactions import run_command
from games.turn import Turn
from wallet.models import Account

# With the largest balance that may bet, a solo hand and a live one together stay below 2^53.
MAX_ROUND_WIN = 3 * 10**15


def config_of(slug: str) -> TableConfig | None:
    """Return a table's current settings, without a lock."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT config FROM games_tablesummary WHERE slug = %s", [slug])
        row = cursor.fetchone()
    return _parse_config(row[0]) if row else None


def in_currency(code: str) -> Q:
    """Select the `TableSummary` rows of a currency. A name cannot match, since JSON escapes its quotes."""
    return Q(config__contains=f'"currency":"{code}"')


def playable_by(player: str) -> QuerySet[TableSummary]:
    """Return the tables in a player's currency. A player with a remote wallet cannot use a card room."""
    currency, remote_wallet = Account.objects.values_list("currency", "remote_wallet").get(owner=player)
    rows = TableSummary.objects.filter(in_currency(currency))
    return rows.filter(config__contains='"min_bank":null') if remote_wallet else rows


def create(config: TableConfig) -> None:
    _require_beacon(config)

    def work() -> None:
        stream, now = Stream(table_stream(config.slug)), timekeeping.now()
        for event in table_rules.configure(None, config, rulesets.get(config.ruleset)):
            stream.add(event, now)
        _require_exact_payouts(config)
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
        # A table from before this bound can still be changed and closed, so long as it pays no more.
        if _largest_round_win(after) > _largest_round_win(before):
            _require_exact_payouts(after)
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


def _require_exact_payouts(config: TableConfig) -> None:
    if _largest_round_win(config) > MAX_ROUND_WIN:
        raise Invalid(
            "limits", "At these limits, one round could pay more than can be counted exactly. Lower them."
        )


def _largest_round_win(config: TableConfig) -> int:
    """What all seats could win in a round before any cap, since a hand also shows what the cap took off."""
    return config.seat_count * largest_win(rulesets.get(config.ruleset), replace(config, max_payout=None))


@lru_cache(maxsize=256)
def _parse_config(document: str) -> TableConfig:
    return codec.from_json(TableConfig, document)
