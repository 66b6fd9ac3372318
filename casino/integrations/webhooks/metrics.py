"""The webhooks' metrics, which come from the database. docs/monitoring.md describes them."""

from collections.abc import Iterator
from typing import Any

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from casino.integrations.webhooks import upkeep
from casino.integrations.webhooks.models import Endpoint
from games import timekeeping


def of_endpoints() -> Iterator[Metric]:
    labels, now = ["endpoint"], timekeeping.now()
    attempts = CounterMetricFamily(
        "casino_webhook_attempts", "Attempts to deliver a webhook.", labels=[*labels, "outcome"]
    )
    pending = GaugeMetricFamily("casino_webhook_pending_messages", "Messages that wait.", labels=labels)
    lag = GaugeMetricFamily("casino_webhook_lag_seconds", "How far behind an endpoint is.", labels=labels)
    endpoint: Any
    for endpoint in upkeep.with_backlog(Endpoint.objects.existing()):
        attempts.add_metric([endpoint.id, "success"], endpoint.successes)
        attempts.add_metric([endpoint.id, "failure"], endpoint.failures)
        pending.add_metric([endpoint.id], endpoint.pending or 0)
        # One that is paused falls behind on purpose, and must set off no alarm.
        if endpoint.status == Endpoint.Status.ACTIVE:
            lag.add_metric([endpoint.id], (now - upkeep.waiting_since(endpoint, now)).total_seconds())
    yield from (attempts, pending, lag)
