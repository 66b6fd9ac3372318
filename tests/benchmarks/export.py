"""The time and memory of `export` and `verify` at two sizes, against PostgreSQL's COPY of the same rows.

python -m tests.benchmarks.export [--records 1000000] [--runs 3]

It starts a throwaway PostgreSQL and plays a history into it. The smaller size is a tenth of the larger.
The exit status is 1 if a figure misses its target.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.analysis import CASINO, meets, run
from tests.support.postgresql import PostgreSQL, program

FEWEST_RECORDS_A_HAND = 10


def fastest(command, runs, out=None):
    """The quickest run, with the most memory that any of them took."""
    results = []
    for _ in range(runs):
        if out:
            shutil.rmtree(out, ignore_errors=True)
        results.append(run([str(part) for part in command]))
    return min(results)._replace(megabytes=max(result.megabytes for result in results))


def measure(url, folder, records, runs):
    out, copied = folder / "export", folder / "copy"
    export = [*CASINO, "export", "--out", out, "--through", records]
    query = f"SELECT packed_line FROM compliance_journalrecord WHERE position <= {records} ORDER BY position"
    copy = [program("psql"), url, "--quiet", "--command", rf"\copy ({query}) TO '{copied}'"]
    figures = {
        "COPY": fastest(copy, runs),
        "export, CSV": fastest([*export, "--format", "csv"], 1, out),
        "export, a period": fastest([*export, "--since", "2000-01-01"], 1, out),
        "export": fastest(export, runs, out),
        "verify": fastest([*CASINO, "verify", out], 1),
    }
    print(f"{records:,} records, {(out / 'events.jsonl').stat().st_size / 1e6:,.0f} MB:")
    for name, result in figures.items():
        print(
            f"  {name:<17}{result.wall:8.2f} s{result.cpu:8.2f} s of CPU{result.megabytes:6.0f} MB",
            flush=True,
        )
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3, help="of COPY and the JSON Lines export")
    options = parser.parse_args()
    with PostgreSQL() as server, TemporaryDirectory() as scratch:
        url = server.create_database("casino")
        os.environ.update(DATABASE_URL=url, CASINO_DATA_DIR=scratch, CASINO_CURRENCY="FUN")
        run([sys.executable, "-m", "tests.support.bulk", str(options.records // FEWEST_RECORDS_A_HAND)])
        small, large = (
            measure(url, Path(scratch), records, options.runs)
            for records in (options.records // 10, options.records)
        )
    met = [meets("export's rate against COPY's", large["COPY"].wall / large["export"].wall, at_least=0.25)]
    for name in list(large)[1:]:
        met.append(meets(f"{name}, larger against smaller", large[name].wall / small[name].wall, at_most=12))
        met.append(meets(f"{name}, MB", max(large[name].megabytes, small[name].megabytes), at_most=200))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
