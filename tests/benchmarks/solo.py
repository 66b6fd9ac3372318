"""Solo play on the production stack, beside a bare DRF view on the same PostgreSQL, with fsync on.

python -m tests.benchmarks.solo [--seconds S] [--rounds N] [--players N] [--webs N] [--wsgi]

The floor's server set-ups are tried first, and the fastest then takes short turns with the product, so that both
meet the same changes in the machine's speed. The exit status is 1 if the target is missed, or the
journal does not keep up. Any refused request ends the run.
"""

import argparse
import asyncio
import os
import random
import signal
import socket
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import psycopg

from casino.periodic import JOBS
from tests.benchmarks.gauges import Processors, parts_of, percentile, scalar, watch_journal
from tests.benchmarks.wire import Connection
from tests.support.children import Child, wait_until
from tests.support.processes import BIN, Stack, environment
from tests.support.programs import free_port

TARGET = 0.25
MAX_JOURNAL_LAG_SECONDS = 5
WARM_UP_SECONDS = 0.3
# So that the first turn has a backlog to audit, as the last one leaves one.
LEAD_IN_SECONDS = next(job.every_seconds for job in JOBS if job.name == "audit")
# granian's WSGI workers, and the threads of each.
FLOOR_SET_UPS = [(2, 1), (2, 2), (2, 4), (3, 1), (4, 1), (4, 2)]
WSGI_SET_UP = (2, 4)
LIMITS = {kind: dict.fromkeys(("day", "week", "month"), 10**11) for kind in ("loss", "wager")}
BETS = {"ante": 1000, "trips": 500}
# Each street's raise, how often it is made, and what is done otherwise: about as good players do.
CHOICES = {
    "preflop": ("bet_4x", 0.38, "check"),
    "flop": ("bet_2x", 0.34, "check"),
    "river": ("bet_1x", 0.53, "fold"),
}


@dataclass
class Measure:
    seconds: float
    latencies: list = field(default_factory=list)
    lags: list = field(default_factory=list)
    cpu: dict = field(default_factory=dict)

    @property
    def rate(self):
        return len(self.latencies) / self.seconds


def decision(hand, chance):
    bet, share, otherwise = CHOICES[hand["street"]]
    return {"street": hand["street"], "action": bet if chance.random() < share else otherwise}


async def play_hand(call, chance):
    hand = await call("POST", "/hands", {"table": "ultimate-solo", "bets": BETS})
    while hand["status"] == "open":
        hand = await call("POST", f"/hands/{hand['id']}/actions", decision(hand, chance))


async def call_floor(path, call, chance):
    await call("POST", path, {"amount": 1000})


async def drive(step, callers, seconds, parts, journal=None):
    """Each caller, a port and a token, repeats the step without a pause."""
    measure = Measure(seconds)
    start = time.perf_counter() + WARM_UP_SECONDS

    async def repeat(number, port, token):
        connection, chance = await Connection.open(port, token), random.Random(number)

        async def call(*request):
            sent = time.perf_counter()
            answer = await connection.call(*request)
            if start <= (now := time.perf_counter()) < start + seconds:
                measure.latencies.append(now - sent)
            return answer

        while time.perf_counter() < start + seconds:
            await step(call, chance)
        connection.close()

    async with asyncio.timeout(seconds + 60), asyncio.TaskGroup() as tasks:
        for number, caller in enumerate(callers):
            tasks.create_task(repeat(number, *caller))
        watcher = journal and tasks.create_task(watch_journal(journal, measure.lags))
        await asyncio.sleep(WARM_UP_SECONDS)
        processors = Processors(parts)
        await asyncio.sleep(start + seconds - time.perf_counter())
        measure.cpu = processors.used()
        if watcher:
            watcher.cancel()
    return measure


class Granian(Child):
    """A module's `application` on granian's WSGI server."""

    def __init__(self, module, set_up, folder, settings):
        self.port, (self._workers, threads) = free_port(), set_up
        command = [BIN / "granian", "--interface=wsgi", "--http=1", "--no-ws", f"--port={self.port}"]
        command += [f"--workers={self._workers}", f"--blocking-threads={threads}", "--backpressure=1024"]
        super().__init__(f"granian{self.port}", [*command, f"{module}:application"], folder, settings)

    def wait_until_ready(self):
        wait_until(lambda: self.log.count("Started worker") >= self._workers, explain=lambda: self.log)
        wait_until(self._listens)
        return self

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Floor:
    def __init__(self, stack, players):
        self._stack, self._tokens = stack, [f"token{number}" for number in range(players)]
        self._url = stack.postgresql.create_database("floor")
        with psycopg.connect(self._url) as connection:
            connection.execute("CREATE TABLE floor_token (key text PRIMARY KEY, player bigint)")
            connection.execute(
                "CREATE TABLE floor_bet (id bigserial PRIMARY KEY, player bigint, amount bigint)"
            )
            for number, token in enumerate(self._tokens):
                connection.execute("INSERT INTO floor_token VALUES (%s, %s)", [token, number])

    @contextmanager
    def served(self, path, set_up):
        """Gives a function that measures for so many seconds."""
        settings = environment(DATABASE_URL=self._url, PYTHONPATH=Path(__file__).parents[2])
        with Granian("tests.benchmarks.floor", set_up, self._stack.folder, settings) as server:
            parts = {"web": [server.process.pid], "PostgreSQL": [self._stack.postgresql.process.pid]}
            callers = [(server.port, token) for token in self._tokens]

            def measure(seconds):
                with paused(self._stack):
                    return asyncio.run(drive(partial(call_floor, path), callers, seconds, parts))

            # Its workers still have Django to import.
            measure(2)
            yield measure

    def fastest(self, path, seconds):
        with ExitStack() as servers:
            measures = {set_up: servers.enter_context(self.served(path, set_up)) for set_up in FLOOR_SET_UPS}
            rates = Counter()
            for _ in range(3):
                rates.update({set_up: measure(seconds / 3).rate / 3 for set_up, measure in measures.items()})
        tried = ", ".join(f"{workers}×{threads} {rate:.0f}" for (workers, threads), rate in rates.items())
        print(f"Floor {path}, requests a second by workers×threads: {tried}", flush=True)
        return max(rates, key=rates.get)


@contextmanager
def paused(stack):
    """The product's ticks must not take the floor's processor time."""
    for child in stack.children:
        os.killpg(child.process.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for child in stack.children:
            os.killpg(child.process.pid, signal.SIGCONT)


def players_with_limits(stack, count):
    callers = []
    for number in range(count):
        player = stack.casino.player(balance=10**9)
        player.put("/limits", LIMITS)
        callers.append((stack.webs[number % len(stack.webs)].port, player.token))
    return callers


@contextmanager
def product_served(stack, callers, on_wsgi):
    """`on_wsgi` is as when a proxy sends commands to a WSGI server, and only streams to `casino serve`."""
    with ExitStack() as servers:
        parts = parts_of(stack)
        if on_wsgi:
            server = Granian("casino.wsgi", WSGI_SET_UP, stack.folder, stack.webs[0].environment)
            parts["web"].append(servers.enter_context(server).process.pid)
            callers = [(server.port, token) for _, token in callers]
        yield lambda seconds: asyncio.run(drive(play_hand, callers, seconds, parts, stack.database_url))


def progress(stack):
    """How many records the journal has, and how many of them the audit has passed."""
    tables = {"journalled": "compliance_journalrecord", "audited": "compliance_auditprogress"}
    return Counter(
        {
            name: scalar(stack.database_url, f"SELECT MAX(position) FROM {table}")
            for name, table in tables.items()
        }
    )


def mean_rate(measures):
    return mean(measure.rate for measure in measures)


def report(name, measures):
    latencies = [latency for measure in measures for latency in measure.latencies]
    cpu = Counter()
    for measure in measures:
        cpu.update(measure.cpu)
    each = ", ".join(f"{measure.rate:.0f}" for measure in measures)
    print(
        f"{name}: {mean_rate(measures):.0f} requests a second ({each});"
        f" p50 {percentile(latencies, 0.5) * 1000:.0f} ms, p99 {percentile(latencies, 0.99) * 1000:.0f} ms"
    )
    shares = ", ".join(f"{part} {used / len(latencies) * 1000:.2f}" for part, used in cpu.items())
    print(f"  processor ms a request: {shares}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=10, help="of each of the product's turns")
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--players", type=int, default=32)
    parser.add_argument("--webs", type=int, default=2)
    parser.add_argument("--wsgi", action="store_true", help="serve the product as the floor is served")
    options = parser.parse_args()

    with ExitStack() as running:
        folder = running.enter_context(TemporaryDirectory())
        stack = running.enter_context(Stack(folder, webs=options.webs, durable=True))
        floor, callers = Floor(stack, options.players), players_with_limits(stack, options.players)
        set_ups = {path: floor.fastest(path, options.seconds * 0.3) for path in ("/orm", "/sql")}
        measure_floor = {
            path: running.enter_context(floor.served(path, set_up)) for path, set_up in set_ups.items()
        }
        measure_product = running.enter_context(product_served(stack, callers, options.wsgi))
        measure_product(LEAD_IN_SECONDS)
        floors, ours, before = defaultdict(list), [], progress(stack)
        for _ in range(options.rounds):
            for path, measure in measure_floor.items():
                floors[path].append(measure(options.seconds * 0.3))
            ours.append(measure_product(options.seconds))
        records = progress(stack) - before
        hands = scalar(stack.database_url, "SELECT COUNT(*) FROM games_handsummary WHERE status = 'settled'")
        commands = scalar(stack.database_url, "SELECT COUNT(*) FROM api_rememberedanswer")

    for path, (workers, threads) in set_ups.items():
        report(f"Floor {path}, {workers}×{threads}", floors[path])
    report("Solo play", ours)
    lag = max(lag for measure in ours for lag in measure.lags)
    orm, plain = (mean_rate(ours) / mean_rate(theirs) for theirs in floors.values())
    print(f"  {orm:.3f}× the floor (target {TARGET}), and {plain:.3f}× the floor in plain SQL")
    print(f"  {hands} hands, of {commands / hands:.2f} requests each")
    print(f"  the journal was at most {lag:.1f} s behind")
    print(
        f"  during the turns, {records['journalled']} records were journalled and {records['audited']} audited"
    )
    return orm < TARGET or lag > MAX_JOURNAL_LAG_SECONDS


if __name__ == "__main__":
    sys.exit(main())
