"""Bringing the beacon's rounds to the tables that wait for them."""

import time
from collections import defaultdict

from fairness import draws
from fairness.beacon import Chain
from games import clock, store, timekeeping
from games.models import TableSummary
from games.projections import table_stream

# Under the two seconds for which a named round is still to come, so that no round is found late.
_LONGEST_SLEEP_SECONDS = 1


def deal_drawn() -> None:
    """Fetch each named round as soon as it is due, once for all of its tables, and deal them."""
    if (chain := draws.chain()) is None:
        return
    for number, stream_ids in sorted(_tables_by_round(chain).items()):
        wait = (chain.due_at(number) - timekeeping.now()).total_seconds()
        time.sleep(min(max(wait, 0), _LONGEST_SLEEP_SECONDS))
        if wait > _LONGEST_SLEEP_SECONDS:
            return
        if draws.obtain(chain, number, timekeeping.now()):
            clock.advance_each(stream_ids)


def forget_old_rounds() -> None:
    draws.forget_old_rounds(timekeeping.now())


def _tables_by_round(chain: Chain) -> dict[int, list[str]]:
    slugs = TableSummary.objects.filter(phase="drawing").values_list("slug", flat=True)
    waiting = defaultdict(list)
    for stream in store.read([table_stream(slug) for slug in slugs]):
        if (drawing := stream.table.drawing) and drawing.beacon.chain == chain.hash:
            waiting[drawing.beacon.round].append(stream.id)
    return waiting
