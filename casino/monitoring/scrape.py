"""The whole casino's metrics: what the processes have published, and what the database says now."""

import json
import time
from collections.abc import Iterator

from django.db.models import Count, Q, Sum
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from casino.core import metrics
from casino.core.models import Alert
from casino.journal import sequencer
from casino.monitoring import health, publisher
from casino.monitoring.models import Sample
from games.models import HandSummary, Seating


class WholeCasino(Collector):
    def collect(self) -> Iterator[Metric]:
        publisher.publish()
        yield from _published()
        yield from _present_state()


def _published() -> Iterator[Metric]:
    living = Q(process="") | Q(written_at__gt=time.time() - publisher.SILENT_SECONDS)
    rows = Sample.objects.filter(living).values_list("name", "labels").annotate(Sum("value"))
    samples = sorted(((name, json.loads(labels), value) for name, labels, value in rows), key=_in_order)
    for own in metrics.OWN.collect():
        family = Metric(own.name, own.documentation, own.type)
        names = [own.name + suffix for suffix in ("", "_total", "_bucket", "_count", "_sum")]
        for name, labels, value in samples:
            if name in names:
                family.add_sample(name, labels, value)
        if not family.samples and own.samples and not own.samples[0].labels:
            family.add_sample(own.samples[0].name, {}, 0)
        yield family


def _in_order(sample: tuple[str, dict[str, str], float]) -> tuple[list[str], str, float]:
    """The format wants a histogram's series together, and its buckets rising."""
    name, labels, _ = sample
    return [value for label, value in labels.items() if label != "le"], name, float(labels.get("le", 0))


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
