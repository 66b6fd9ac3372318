"""The CPU time and memory of `verify` against those of release 1, on one export that the release wrote.

python -m tests.benchmarks.verify [--hands 20000] [--runs 3]

It takes the release from this repository's history. The exit status is 1 if a figure misses its target.
"""

import argparse
import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.analysis import CASINO, meets, run
from tests.benchmarks.released import REPOSITORY, unpack


def run_in(tree, *arguments):
    """`python -m` imports from the current folder first."""
    with chdir(tree):
        return run([str(each) for each in arguments])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hands", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        release, large, small = (
            unpack(Path(scratch, "release")),
            Path(scratch, "large"),
            Path(scratch, "small"),
        )
        os.environ.update(CASINO_DATA_DIR=scratch, CASINO_CURRENCY="FUN", DATABASE_URL="")
        run_in(release, sys.executable, "-m", "tests.support.bulk", options.hands)
        run_in(release, *CASINO, "export", "--out", large)
        # A hand has about ten records.
        run_in(release, *CASINO, "export", "--out", small, "--through", 2 * options.hands)
        # In turns, so that both meet the same noise.
        turns = [
            [run_in(tree, *CASINO, "verify", large) for tree in (release, REPOSITORY)]
            for _ in range(options.runs)
        ]
        then, now = (min(runs, key=lambda each: each.cpu) for runs in zip(*turns, strict=True))
        fifth = run_in(REPOSITORY, *CASINO, "verify", small)
    for name, result in (("release 1", then), ("this code", now), ("this code, a fifth", fifth)):
        print(f"{name:<20}{result.cpu:8.2f} s of CPU{result.megabytes:6.0f} MB")
    met = [
        meets("speed against release 1", then.cpu / now.cpu, at_least=2),
        meets("memory, the whole against a fifth", now.megabytes / fifth.megabytes, at_most=1.3),
    ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
