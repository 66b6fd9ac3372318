"""How reports and audits grow with history: `python -m tests.benchmarks.reports [--hands N] [--times K]`.

It loads N hands into a throwaway casino, measures, makes the history K times as long by adding older hands,
and measures again. Run it under `python -m tests.support.postgresql` for PostgreSQL.

With `--zones`, which needs PostgreSQL, it instead times a month's revenue in other time zones against UTC.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from functools import partial
from unittest import mock

from casino.management.base import start_django

DAYS = 60


def best_of_five(work):
    times = []
    for _ in range(5):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def measure(now, player, hands):
    from django.db import connection

    from casino.compliance import reports
    from casino.compliance.audit import recent
    from casino.core.periods import Period, start_of
    from casino.journal import sequencer

    month = Period(start_of(now.date()) - timedelta(days=30))
    ragged = Period(now - timedelta(days=30, hours=3), now - timedelta(days=2, hours=5))
    cases = {"dashboard": lambda: (reports.takings(month), reports.owed())}
    for report in (reports.games, reports.liability, reports.rtp):
        cases[f"{report.__name__}, 30 days by day"] = partial(report, month, by_day=True)
        cases[f"{report.__name__}, cut inside days"] = partial(report, ragged)
        cases[f"{report.__name__}, one player"] = partial(report, month, player=player)
        cases[f"{report.__name__}, all time"] = partial(report, Period())
    for report in (reports.large_wins, reports.adjustments):
        cases[f"{report.__name__}, 30 days"] = partial(report, month)

    figures = {f"{name}, ms": 1000 * best_of_five(work) for name, work in cases.items()}
    with (
        mock.patch.object(sequencer, "drain", lambda: sequencer.head() - 2000),
        mock.patch.object(recent, "MAX_PASSES", 10**6),
    ):
        recent.audit_what_is_new()
    started = time.perf_counter()
    recent.audit_what_is_new()
    figures["periodic audit of 2,000 records, ms"] = 1000 * (time.perf_counter() - started)
    connection.close()
    audit = subprocess.Popen([sys.executable, "-m", "casino", "audit"])
    _, status, usage = os.wait4(audit.pid, 0)
    assert status == 0, "the audit failed"
    cpu = 1000 * (usage.ru_utime + usage.ru_stime) / hands
    return figures | {"full audit, CPU ms a hand": cpu, "full audit, peak MB": usage.ru_maxrss / 1024}


def compare(hands, times):
    from django.db import connection
    from django.utils import timezone

    from casino.operations import setup

    def load(count, days, ending):
        # In a process of its own, since a child inherits its parent's peak memory.
        connection.close()
        command = [
            sys.executable,
            "-m",
            "tests.support.bulk",
            str(count),
            f"--days={days}",
            f"--ago={ending}",
        ]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        return output.split()[0].removeprefix("regular=")

    setup.prepare()
    now, player = timezone.now(), load(hands, DAYS, 0)
    short = measure(now, player, hands)
    load(hands * (times - 1), DAYS * (times - 1), DAYS)
    long = measure(now, player, hands * times)
    print(f"{connection.vendor:40}{hands:>12,}{hands * times:>12,}{'ratio':>8}")
    for name in short:
        print(f"{name:40}{short[name]:12.1f}{long[name]:12.1f}{long[name] / short[name]:8.2f}")


def compare_zones(hands, tables):
    from casino.compliance import reports
    from casino.core.periods import Period, find_zone, start_of
    from casino.operations import setup
    from tests.benchmarks import month_of_hands

    # Berlin's clocks go back in this month.
    since, until, started = date(2025, 10, 1), date(2025, 11, 1), time.perf_counter()
    setup.prepare()
    month_of_hands.load(
        hands, tables, start_of(since - timedelta(days=1)), start_of(until + timedelta(days=1))
    )
    print(f"Loaded {hands:,} hands at {tables} tables in {time.perf_counter() - started:.0f} s.")
    cases = {}
    for name in ("UTC", "Europe/Berlin", "Asia/Kolkata", "America/Los_Angeles"):
        zone, raw = find_zone(name), month_of_hands.revenue_by_day(name, since, until)
        month = Period(start_of(since, zone), start_of(until, zone), zone)
        for by_day, due in ((False, {None: sum(raw.values())}), (True, raw)):
            cases[name, by_day], revenue = partial(reports.games, month, by_day=by_day), Counter()
            for row in cases[name, by_day]():
                revenue[row["day"]] += row["revenue"]
            assert revenue == Counter(due), f"the report in {name} differs from the raw hands"
    # They take turns, so that a busy moment slows them all.
    rounds = [{case: best_of_five(work) for case, work in cases.items()} for _ in range(5)]
    best = {case: min(each[case] for each in rounds) for case in cases}
    print(f"{'Each equals the raw hands.':32}{'ms':>8}{'× UTC':>8}")
    for (name, by_day), seconds in best.items():
        label = f"{name}, by day" if by_day else name
        print(f"{label:32}{1000 * seconds:8.1f}{seconds / best['UTC', by_day]:8.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, help="10,000, or 1,000,000 with --zones")
    parser.add_argument("--zones", action="store_true")
    parser.add_argument("--tables", type=int, default=10, help="with --zones")
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, CASINO_DATA_DIR=folder):
        start_django()
        if options.zones:
            compare_zones(options.hands or 1_000_000, options.tables)
        else:
            compare(options.hands or 10_000, options.times)


if __name__ == "__main__":
    main()
