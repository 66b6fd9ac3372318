"""The metrics that come from the database, and so are the same from every web process."""

from collections.abc import Iterator

from django.db.models import Count
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from casino.core.models import Alert
from casino.integrations.wallets import metrics as wallet_metrics
from casino.integrations.webhooks import metrics as webhook_metrics
from casino.journal import sequencer
from casino.monitoring import health, lateness
from casino.monitoring.models import JobStatus
from casino.periodic import JOBS
from games.models import HandSummary, Seating


class DatabaseCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _jobs()
        yield from _present_state()
        yield from wallet_metrics.of_the_queue()
        yield from webhook_metrics.of_endpoints()


def _jobs() -> Iterator[Metric]:
    """A job that never ran has zeros, so that its alarms work from the start."""
    statuses = {job.name: JobStatus(job.name) for job in JOBS} | JobStatus.objects.in_bulk()
    failures = CounterMetricFamily("casino_job_failures", "Failed runs of a periodic job.", labels=["task"])
    successes = GaugeMetricFamily(
        "casino_job_last_success_timestamp_seconds", "When a periodic job last ended well.", labels=["task"]
    )
    for name, status in statuses.items():
        failures.add_metric([name], status.failures)
        successes.add_metric([name], status.succeeded_at.timestamp() if status.succeeded_at else 0)
    yield from (failures, successes, lateness.histogram([status.lateness for status in statuses.values()]))


def _present_state() -> Iterator[Metric]:
    lag = sequencer.lag()
    # The exclusion repeats the condition of the index.
    open_hands = HandSummary.objects.exclude(status="settled").filter(status="open")
    by_table = GaugeMetricFamily("casino_table_open_hands", "Open hands at a table.", labels=["table"])
    for table, count in open_hands.values_list("table").annotate(Count("id")):
        by_table.add_metric([table], count)
    yield by_table
    for name, meaning, value in (
        ("open_hands", "Hands that are dealt and not over.", sum(each.value for each in by_table.samples)),
        ("seated_players", "Players at live tables.", Seating.objects.count()),
        ("timer_overdue_seconds", "How long the most overdue table has waited.", health.overdue_seconds()),
        ("journal_lag_facts", "Facts that are not in the journal yet.", lag.facts),
        ("journal_lag_seconds", "How long the oldest of them has waited.", lag.seconds),
        ("open_alerts", "Alerts not acknowledged.", Alert.objects.filter(acknowledged_at=None).count()),
    ):
        yield GaugeMetricFamily(f"casino_{name}", meaning, value)
