"""How late the clocks were applied. A worker is not scraped, so a job's tally is stored with its status."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from prometheus_client.core import HistogramMetricFamily
from prometheus_client.utils import floatToGoString

from casino.core.metrics import SECONDS_BUCKETS

# A tally has the keys "KIND BOUND" for each bucket, and "KIND microseconds" for the sum.
_of_requests: Counter[str] = Counter()
_tally = ContextVar("lateness", default=_of_requests)


def observe(*, kind: str, seconds: float, **_: Any) -> None:
    tally = _tally.get()
    tally.update(f"{kind} {bound}" for bound in SECONDS_BUCKETS if seconds <= bound)
    tally[f"{kind} microseconds"] += max(0, round(seconds * 1e6))


@contextmanager
def tallied_apart() -> Iterator[Counter[str]]:
    """Yield the tally of the clocks that are applied inside, which this process's own tally leaves out."""
    token = _tally.set(Counter())
    try:
        yield _tally.get()
    finally:
        _tally.reset(token)


def histogram(of_jobs: list[Mapping[str, int]]) -> HistogramMetricFamily:
    """The jobs' tallies, and that of the requests and streams of this process."""
    total = sum(map(Counter, of_jobs), _of_requests.copy())
    meaning = "Time from a deadline until what follows from it was committed."
    family = HistogramMetricFamily("casino_timer_lateness_seconds", meaning, labels=["kind"])
    for kind in ("table", "solo"):
        buckets = [(floatToGoString(bound), total[f"{kind} {bound}"]) for bound in SECONDS_BUCKETS]  # type: ignore[no-untyped-call]
        family.add_metric([kind], buckets, total[f"{kind} microseconds"] / 1e6)
    return family
