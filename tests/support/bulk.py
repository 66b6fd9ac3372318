"""A long history for benchmarks: `bulk.load(100_000)`, or `python -m tests.support.bulk 100000`.

The real engine plays every hand from a real seed, in memory, and the rows are written in batches. So the
result passes `audit` and `verify`. The command loads the casino that DATABASE_URL or CASINO_DATA_DIR names.
"""

import argparse
import sys
import time
from dataclasses import dataclass
from datetime import timedelta


@dataclass(frozen=True)
class Loaded:
    """`regular` has limits and a tenth of the solo hands. `table` is the live table with the long record."""

    players: list[str]
    regular: str
    table: str
    hands: int
    rounds: int


def load(hands, *, rounds=None, players=None, days=60, ago=0, seed=0):
    """Add this many ended hands, evenly over the last `days`, and journal them. Nothing else may write meanwhile.

    `rounds` of them are at one live table: a tenth by default, and at most 10,000. A tenth as many again are
    in a card room, and the rest are solo hands of all three games. It can be called again to add more.
    """
    from casino.compliance import daily
    from casino.journal import sequencer
    from tests.support.bulk_play import History

    rounds = min(hands // 10, 10_000) if rounds is None else rounds
    if rounds > hands or timedelta(seconds=4 * hands + 35 * rounds) > timedelta(days=days):
        raise ValueError(f"{hands} hands with {rounds} rounds do not fit in {days} days, one after another.")
    history = History(
        players or max(10, min(hands // 200, 2000)), timedelta(days=days), timedelta(days=ago), seed
    )
    history.play(hands, rounds)
    sequencer.drain()
    daily.update()
    history.rows.analyze()
    return Loaded(history.players, history.players[0], history.floor.table.config.slug, hands, rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", type=int)
    parser.add_argument("--rounds", type=int)
    parser.add_argument("--players", type=int)
    parser.add_argument("--days", type=int, default=60)
    parser.add_argument("--ago", type=int, default=0, help="days since the last hand")
    options = vars(parser.parse_args())

    from casino.management.base import start_django

    start_django()
    from casino.operations import setup

    setup.prepare()
    started = time.monotonic()
    loaded = load(**options)
    print(f"Loaded {loaded.hands} hands in {time.monotonic() - started:.0f} s.", file=sys.stderr)
    print(f"regular={loaded.regular} table={loaded.table}")


if __name__ == "__main__":
    main()
