"""What each process counts for itself. docs/monitoring.md describes the metrics."""

from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

OWN = CollectorRegistry()

# The WSGI key under which a server may give the `time.perf_counter()` of a request's arrival.
ARRIVED_AT = "casino.arrived_at"

_SECONDS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 10)

COMMAND_SECONDS = Histogram(
    "casino_command_duration_seconds",
    "Time to answer an API request that is not a GET.",
    ["operation"],
    buckets=_SECONDS,
    registry=OWN,
)
TIMER_LATENESS = Histogram(
    "casino_timer_lateness_seconds",
    "Time from a deadline until what follows from it was committed.",
    ["kind"],
    buckets=_SECONDS,
    registry=OWN,
)
RESPONSES = Counter("casino_responses", "HTTP responses.", ["status"], registry=OWN)
OPEN_STREAMS = Gauge("casino_open_streams", "Event streams that are connected.", registry=OWN)
JOB_FAILURES = Counter("casino_job_failures", "Failed runs of a periodic job.", ["task"], registry=OWN)
LAST_SUCCESS_NAME = "casino_job_last_success_timestamp_seconds"
JOB_LAST_SUCCESS = Gauge(LAST_SUCCESS_NAME, "When a periodic job last ended well.", ["task"], registry=OWN)


def count_lateness(*, kind: str, seconds: float, **_: Any) -> None:
    TIMER_LATENESS.labels(kind).observe(seconds)
