"""Commands at a live table."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from fairness import seeds
from games import batches, clock, store, uptime
from games.engine import outages, rounds, upkeep
from games.engine import table as table_rules
from games.engine.errors import AlreadySeated
from games.engine.table import Command, ExtraSpot
from games.models import Seating, TableSummary
from games.projections import table_stream
from games.store import Stream
from games.transactions import run_command
from games.turn import Turn
from wallet.errors import CurrencyMismatch


def sit(*, player: str, table: str, seat: int | None = None) -> Stream:
    def work() -> Stream:
        stream = store.lock_table(table)
        # The lock on the player's account keeps them from sitting down at two tables at once.
        turn = Turn.on(stream, clock.command_time(stream), newcomer=player)
        if (elsewhere := seat_of(player)) and elsewhere.table != table:
            for other in store.read([table_stream(elsewhere.table)]):
                clock.command_time(other)
            raise AlreadySeated(elsewhere.table, elsewhere.seat)
        if (own := turn.books.purse(player).currency) != stream.table.config.currency:
            raise CurrencyMismatch(own, stream.table.config.currency)
        turn.run(partial(table_rules.sit, player=player, seat=seat))
        turn.save()
        return stream

    return run_command(work)


def leave(*, player: str, table: str) -> Stream:
    return _run(table, lambda: partial(table_rules.leave, player=player))


def place_bet(
    *,
    player: str,
    table: str,
    bets: Mapping[str, int],
    extra_spots: Sequence[ExtraSpot] = (),
    client_seed: str | None = None,
    terms: str | None = None,
) -> Stream:
    def command() -> Command:
        chosen = seeds.choose_client_seed(player, client_seed)
        return partial(
            table_rules.place_bet,
            player=player,
            bets=bets,
            client_seed=chosen,
            extra_spots=extra_spots,
            terms=terms,
        )

    return _run(table, command)


def withdraw_bet(*, player: str, table: str) -> Stream:
    return _run(table, lambda: partial(table_rules.withdraw_bet, player=player))


def offer_bank(*, player: str, table: str, amount: int, client_seed: str | None = None) -> Stream:
    def command() -> Command:
        chosen = seeds.choose_client_seed(player, client_seed)
        return partial(table_rules.offer_bank, player=player, amount=amount, client_seed=chosen)

    return _run(table, command)


def withdraw_offer(*, player: str, table: str) -> Stream:
    return _run(table, lambda: partial(table_rules.withdraw_offer, player=player))


def drop_drawing(table: str) -> None:
    """End a table's wait for the beacon, if it is waiting. A round that has arrived is dealt instead."""
    _run(table, lambda: rounds.drop)


def seat_of(player: str) -> Seating | None:
    return Seating.objects.filter(player=player).first()


def review_player(player: str) -> None:
    """After a player's money, limits or blocks change: release what they may no longer bet, and move the button.

    Call it once that change has committed. If it is never called, the table still checks before it deals.
    """
    if seating := seat_of(player):
        _review(seating.table)


def review_banks() -> None:
    """Give the button to an offer that has become affordable away from the table."""
    slugs = TableSummary.objects.filter(needs_bank=True).values_list("slug", flat=True)
    batches.for_each(slugs, "review the bank of", _review)


def follow_step_back() -> None:
    """Shorten the clocks that a step back of the database's time has lengthened."""
    if (uptime.recent_step() or 0) < 0:
        slugs = TableSummary.objects.exclude(phase="waiting").values_list("slug", flat=True)
        batches.for_each(
            slugs, "shorten the clock of", lambda slug: _run(slug, lambda: outages.follow_step_back)
        )


def _review(table: str) -> None:
    _run(table, lambda: upkeep.release_restricted)


def _run(table: str, prepare: Callable[[], Command]) -> Stream:
    """`prepare` may lock the player's own seed, which comes between the stream and the table's seed."""

    def work() -> Stream:
        stream = store.lock_table(table)
        now = clock.command_time(stream)
        command = prepare()
        turn = Turn.on(stream, now)
        turn.run(command)
        turn.save()
        return stream

    return run_command(work)
