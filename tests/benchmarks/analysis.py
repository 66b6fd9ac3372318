"""The speed of `edge`, advice and `simulate`, each as a ratio to its yardstick within this run.

python -m tests.benchmarks.analysis [--baseline PROGRAM [ARGUMENT ...]]

PROGRAM solves Ultimate. If it is C source, it is built with `cc -O3 -march=native`. It is run with
the arguments given, or else `uth`. The exit status is 1 if a ratio misses its target.
"""

import argparse
import json
import logging
import os
import subprocess
import sys
from statistics import median
from tempfile import NamedTemporaryFile, TemporaryDirectory
from time import perf_counter, process_time
from typing import NamedTuple
from wsgiref.util import setup_testing_defaults

import django

CASINO = [sys.executable, "-m", "casino"]
RUNS = 3
FLOPS = 200
SIMULATED_HANDS = 50_000_000
ENGINE_HANDS = 10_000


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    output: bytes


def run(command):
    began = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return Run(perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def meets(name, ratio, *, at_most=None, at_least=None):
    met = ratio <= at_most if at_most else ratio >= at_least
    target = f"at most {at_most}" if at_most else f"at least {at_least}"
    print(f"  {name}: {ratio:,.3f} (target {target}: {'met' if met else 'MISSED'})", flush=True)
    return met


def edge(baseline):
    command = [*CASINO, "edge", "ultimate", "--json"]
    run(command)
    walls, cpus, megabytes, outputs = zip(*(run(command) for _ in range(RUNS)), strict=True)
    wall, cpu, house_edge = median(walls), median(cpus), json.loads(outputs[0])["house_edge"]
    print(f"edge ultimate: {wall:.2f} s, {cpu:.2f} s of CPU, house edge {house_edge:.10f}")
    met = meets("peak memory in MB", max(megabytes), at_most=1000)
    met &= side_bets(wall)
    if not baseline:
        print("  no baseline was given, so there is no ratio of times")
        return met
    program, *arguments = baseline
    with TemporaryDirectory() as folder:
        if program.endswith(".c"):
            run(["cc", "-O3", "-march=native", program, "-o", program := f"{folder}/baseline"])
        yardstick = run([program, *(arguments or ["uth"])])
    print(f"  baseline: {yardstick.wall:.2f} s, {yardstick.cpu:.2f} s of CPU")
    print(f"  edge / baseline, in CPU time: {cpu / yardstick.cpu:.3f}")
    return meets("edge / baseline", wall / yardstick.wall, at_most=0.25) and met


def side_bets(ultimate):
    """Ultimate with a side bet of every judge, which is the most that house rules can add to solving it."""
    from games.engine.paytables import JUDGES

    changes = {
        "side_bets": {judge: {"judge": judge} for judge in JUDGES},
        "paytables": {name: dict.fromkeys(judge.labels, "3:2") for name, judge in JUDGES.items()},
    }
    with NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"slug": "every-judge", "based_on": "ultimate", **changes}, file)
        file.flush()
        wall = median(run([*CASINO, "edge", file.name, "--json"]).wall for _ in range(RUNS))
    print(f"  with a Bad Beat and every other side bet: {wall:.2f} s")
    return meets("with side bets / without", wall / ultimate, at_most=2)


def simulation():
    from fairness.shuffle import shuffle
    from games.analysis.advice import advise
    from games.analysis.engine_play import play_all
    from games.engine.builtin import ULTIMATE
    from games.engine.cards import seat_cards

    # The engine gets its decks and decisions free, and a hand of one street wherever 4× is right.
    decks = [shuffle("0" * 64, "benchmark", nonce) for nonce in range(ENGINE_HANDS)]
    first = [advise(ULTIMATE, seat_cards(deck, 1), ()).action for deck in decks]
    actions = [("check", "bet_2x") if action == "check" else (action,) for action in first]
    began, cpu_before = perf_counter(), process_time()
    play_all(ULTIMATE, zip(decks, actions, strict=True))
    engine = ENGINE_HANDS / (perf_counter() - began)
    engine_cpu = ENGINE_HANDS / (process_time() - cpu_before)
    print(f"the engine, on one core: {engine:,.0f} hands/s, {engine_cpu:,.0f} a CPU second")

    met = True
    for strategy in ("simple", "optimal"):
        command = [*CASINO, "simulate", "ultimate", "--seed", "1", "--strategy", strategy, "--hands"]
        run([*command, "1000"])
        played = run([*command, str(SIMULATED_HANDS)])
        rate = SIMULATED_HANDS / played.wall
        print(f"simulate --strategy {strategy}, start-up included: {rate:,.0f} hands/s")
        print(f"  simulate / engine, in CPU time: {SIMULATED_HANDS / played.cpu / engine_cpu:,.0f}")
        met &= meets("simulate / engine", rate / engine, at_least=100)
    return met


def advice():
    """Both routes are called through the WSGI application, so no network or client adds to either."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ.pop("DATABASE_URL", None)
    django.setup()
    logging.getLogger("httpx").setLevel(logging.WARNING)
    from casino.operations.setup import prepare
    from casino.wsgi import application
    from tests.support.in_process import in_process_casino

    prepare()
    player = in_process_casino().player()

    def seconds(path):
        request = {"PATH_INFO": f"/api/v1{path}", "HTTP_AUTHORIZATION": f"Bearer {player.token}"}
        setup_testing_defaults(request)
        statuses, began = [], perf_counter()
        application(request, lambda status, headers: statuses.append(status)).close()
        assert statuses == ["200 OK"], statuses
        return perf_counter() - began

    times = []
    for _ in range(1 + FLOPS):
        hand = player.act(player.deal(ante=100), "check")
        times.append((seconds(f"/hands/{hand['id']}/advice"), seconds(f"/hands/{hand['id']}")))
        player.finish(hand)
    advised, read = (median(column) for column in zip(*times[1:], strict=True))
    print(f"flop advice: {advised * 1000:.2f} ms, the first {times[0][0]:.1f} s")
    print(f"  GET /hands/{{id}}: {read * 1000:.2f} ms")
    return meets("advice / GET", advised / read, at_most=10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--baseline", nargs="+", metavar=("PROGRAM", "ARGUMENT"))
    baseline = parser.parse_args().baseline
    print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}")
    sys.exit(0 if all([edge(baseline), simulation(), advice()]) else 1)
