"""The long fault run: `python -m tests.faults`."""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.faults import mishaps
from tests.faults.run import fault_run
from tests.support.nginx import Nginx
from tests.support.processes import Server, Stack
from tests.support.receivers import HOSTS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--sqlite", action="store_true", help="run `casino serve` alone, not the production stack"
)
parser.add_argument(
    "--pooled", action="store_true", help="go through nginx, and through PgBouncer in transaction mode"
)
parser.add_argument("--only", metavar="MISHAP", help="one kind of kill, such as 'kill primary and promote'")
parser.add_argument("--kills", type=int, default=200)
parser.add_argument(
    "--repeat", type=int, default=1, help="how often a round kills each web process, worker and beat"
)
parser.add_argument("--slowness", type=float, default=1, help="stretches the bots' pauses")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

folder, started = Path(tempfile.mkdtemp(prefix="casino-faults-")), time.monotonic()
print(f"The logs are in {folder}.")
with ExitStack() as running:
    if options.sqlite:
        target = running.enter_context(Server(folder, **HOSTS))
        fronts, chosen = [target], mishaps.of_server(target)
    else:
        stack = Stack(folder, workers=2, durable=True, pooled=options.pooled, standby=True, **HOSTS)
        target = running.enter_context(stack)
        fronts = [running.enter_context(Nginx(folder, stack.webs))] if options.pooled else stack.webs
        chosen = mishaps.of_stack(stack)
    quick = [(name, mishap) for name, mishap in chosen if name in ("kill web", "kill worker", "kill beat")]
    chosen += quick * (options.repeat - 1)
    if options.only:
        kills = sorted({name for name, _ in chosen if name.startswith("kill")})
        if options.only not in kills:
            parser.error(f"--only takes one of: {', '.join(kills)}")
        chosen = [(name, mishap) for name, mishap in chosen if name == options.only]
    outcome = fault_run(
        target,
        [front.url for front in fronts],
        chosen,
        kills=options.kills,
        seed=options.seed,
        slowness=options.slowness,
        report=lambda outcome: print(f"{outcome.kills} kills", end="\r", file=sys.stderr, flush=True),
    )
print(f"{outcome.kills} kills in {time.monotonic() - started:.0f} s: {dict(sorted(outcome.mishaps.items()))}")
print(dict(outcome.counts))
print("\n".join(outcome.problems) or "No problems.")
sys.exit(bool(outcome.problems))
