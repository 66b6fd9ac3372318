"""Metrics of remote wallets. docs/monitoring.md describes them."""

from collections.abc import Iterator

from django.db.models import Count, Min
from prometheus_client import Counter, Histogram
from prometheus_client.core import GaugeMetricFamily, Metric

from casino.accounts.models import Brand
from casino.core.metrics import SECONDS_BUCKETS
from games import timekeeping
from wallet.models import WalletCall

OUTCOMES = ("accepted", "refused", "unknown")
CALLS = Counter("casino_wallet_calls", "This process's calls to a brand's wallet.", ["brand", "outcome"])
CALL_SECONDS = Histogram(
    "casino_wallet_call_duration_seconds",
    "Time that a brand's wallet took.",
    ["brand"],
    buckets=SECONDS_BUCKETS,
)


def of_the_queue() -> Iterator[Metric]:
    """Yield the gauges that come from the database."""
    now = timekeeping.now()
    calls = WalletCall.objects.in_state(*WalletCall.UNDELIVERED).values_list("wallet", "state")
    found = {(brand, state): rest for brand, state, *rest in calls.annotate(Count("id"), Min("created_at"))}
    labels = ["brand", "state"]
    counts = GaugeMetricFamily("casino_wallet_undelivered_calls", "Calls not yet accepted.", labels=labels)
    ages = GaugeMetricFamily(
        "casino_wallet_undelivered_seconds", "The age of the oldest of them.", labels=labels
    )
    for brand in Brand.objects.filter(wallet_url__isnull=False).values_list("slug", flat=True):
        for outcome in OUTCOMES:
            # Prometheus sees no increase in a series that first appears at 1.
            CALLS.labels(brand, outcome)
        for state in WalletCall.UNDELIVERED:
            count, since = found.get((brand, state), (0, now))
            counts.add_metric([brand, state], count)
            ages.add_metric([brand, state], max(0, (now - since).total_seconds()))
    yield from (counts, ages)
