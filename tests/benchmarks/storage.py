"""The bytes that a solo hand takes in PostgreSQL, indexes included, against release 1.

python -m tests.benchmarks.storage [--hands 100000] [--players 8]

Each casino runs under `casino serve`, and is played over HTTP as in tests.benchmarks.solo. The exit status is 1 if the
target is missed.
"""

import argparse
import asyncio
import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg

from tests.benchmarks import released
from tests.benchmarks.gauges import scalar
from tests.benchmarks.solo import LIMITS, play_hand
from tests.benchmarks.wire import Connection
from tests.support.children import wait_until
from tests.support.postgresql import PostgreSQL
from tests.support.processes import Server

TARGET = 0.6


def sizes(database_url):
    """Bytes by table. A plain VACUUM, as autovacuum runs it, gives back no space from the middle of a table."""
    with psycopg.connect(database_url, autocommit=True) as connection:
        connection.execute("VACUUM")
        query = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"
        return Counter(dict(connection.execute(query).fetchall()))


async def play(server, players, hands):
    async def repeat(number, player):
        connection, chance = await Connection.open(server.port, player.token), random.Random(number)
        for _ in range(number, hands, len(players)):
            await play_hand(connection.call, chance)
        connection.close()

    await asyncio.gather(*(repeat(*each) for each in enumerate(players)))


def bytes_a_hand(tree, folder, options):
    with PostgreSQL() as postgresql:
        url = postgresql.create_database("casino")
        with Server(folder, DATABASE_URL=url, PYTHONPATH=tree) as server:
            players = [server.casino.player(balance=10**9) for _ in range(options.players)]
            for player in players:
                player.put("/limits", LIMITS)
            before = sizes(url)
            asyncio.run(play(server, players, options.hands))
            wait_until(lambda: not scalar(url, "SELECT COUNT(*) FROM compliance_queuedfact"))
            return Counter({table: size / options.hands for table, size in (sizes(url) - before).items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--players", type=int, default=8)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, ThreadPoolExecutor() as side_by_side:
        trees = {"then": released.unpack(Path(scratch, "release")), "now": released.REPOSITORY}
        runs = [
            side_by_side.submit(bytes_a_hand, trees[name], Path(scratch, name), options) for name in trees
        ]
        then, now = (run.result() for run in runs)
    print(f"{'Bytes a hand':<32}{'release 1':>10}{'this code':>10}")
    for table, size in (then | now).most_common():
        if size >= 20:
            print(f"{table:<32}{then[table]:>10.0f}{now[table]:>10.0f}")
    ratio = now.total() / then.total()
    print(f"{'In all':<32}{then.total():>10.0f}{now.total():>10.0f}  {ratio:.2f}× (target: at most {TARGET})")
    return ratio > TARGET


if __name__ == "__main__":
    sys.exit(main())
