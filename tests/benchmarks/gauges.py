"""What the load benchmarks read while they run: percentiles, processor time and the journal's lag."""

import asyncio
import math
import time
from contextlib import suppress

import psutil
import psycopg


def percentile(values, share):
    ordered = sorted(values)
    return ordered[math.ceil(share * len(ordered)) - 1] if ordered else math.nan


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def parts_of(stack):
    return {
        "web": [web.process.pid for web in stack.webs],
        "PostgreSQL": [stack.postgresql.process.pid],
        "worker": [stack.worker.process.pid],
        "beat and Redis": [stack.beat.process.pid, stack.redis.process.pid],
    }


class Processors:
    """Seconds of processor time since it was made, for each named group of processes and their children."""

    def __init__(self, parts):
        self._parts = parts
        self._start = self._read()

    def used(self):
        return {name: seconds - self._start[name] for name, seconds in self._read().items()}

    def _read(self):
        seconds = {name: sum(map(_seconds_of, pids)) for name, pids in self._parts.items()}
        seconds["load"] = time.process_time()
        machine = psutil.cpu_times()
        busy = machine.user + machine.nice + machine.system + machine.irq + machine.softirq + machine.steal
        # If this is large, the machine was not quiet.
        return seconds | {"all else": busy - sum(seconds.values())}


def _seconds_of(pid):
    seconds = 0
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return seconds


async def watch_journal(database_url, lags):
    """Until it is cancelled, add the age in seconds of the oldest fact that waits for the journal.

    Only time since this call counts, since a benchmark may have had the worker stopped until then.
    """
    started = time.monotonic()
    oldest = "SELECT clock_timestamp() - queued_at FROM compliance_queuedfact ORDER BY id LIMIT 1"
    async with await psycopg.AsyncConnection.connect(database_url, autocommit=True) as connection:
        while True:
            await asyncio.sleep(0.7)
            row = await (await connection.execute(oldest)).fetchone()
            lags.append(min(row[0].total_seconds(), time.monotonic() - started) if row else 0)


def scalar(database_url, query, *parameters):
    with psycopg.connect(database_url, autocommit=True) as connection:
        return connection.execute(query, parameters).fetchone()[0]
