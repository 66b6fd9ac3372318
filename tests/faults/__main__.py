"""The long fault run: `python -m tests.faults [--sqlite | --pooled] [--kills N] [--seed N]`."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tests.faults import mishaps
from tests.faults.run import fault_run
from tests.support.processes import Server, Stack

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--sqlite", action="store_true", help="run `casino serve` alone, not the production stack"
)
parser.add_argument("--pooled", action="store_true", help="connect through PgBouncer in transaction mode")
parser.add_argument("--kills", type=int, default=200)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

folder, started = Path(tempfile.mkdtemp(prefix="casino-faults-")), time.monotonic()
print(f"The logs are in {folder}.")
with Server(folder) if options.sqlite else Stack(folder, durable=True, pooled=options.pooled) as target:
    outcome = fault_run(
        target,
        [target.url] if options.sqlite else [web.url for web in target.webs],
        mishaps.of_server(target) if options.sqlite else mishaps.of_stack(target),
        kills=options.kills,
        seed=options.seed,
        report=lambda outcome: print(f"{outcome.kills} kills", end="\r", file=sys.stderr, flush=True),
    )
print(f"{outcome.kills} kills in {time.monotonic() - started:.0f} s: {dict(sorted(outcome.mishaps.items()))}")
print(dict(outcome.counts))
print("\n".join(outcome.problems) or "No problems.")
sys.exit(bool(outcome.problems))
