"""What each web process counts for itself. docs/monitoring.md describes the metrics."""

from prometheus_client import Counter, Gauge, Histogram

# The WSGI key under which a server may give the `time.perf_counter()` of a request's arrival.
ARRIVED_AT = "casino.arrived_at"

SECONDS_BUCKETS = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1, 2.5, 10, float("inf"))

COMMAND_SECONDS = Histogram(
    "casino_command_duration_seconds",
    "Time to answer an API request that is not a GET.",
    ["operation"],
    buckets=SECONDS_BUCKETS,
)
RESPONSES = Counter("casino_responses", "HTTP responses.", ["status"])
OPEN_STREAMS = Gauge("casino_open_streams", "Event streams that are connected.")

# Prometheus sees no increase in a series that first appears at 1.
for _status in (
    200,
    201,
    202,
    204,
    302,
    304,
    400,
    401,
    403,
    404,
    405,
    409,
    413,
    422,
    429,
    500,
    502,
    503,
    504,
):
    RESPONSES.labels(_status)
