from django.apps import AppConfig


class MonitoringConfig(AppConfig):
    name = "casino.monitoring"

    def ready(self) -> None:
        from casino.core import metrics
        from games import clock

        clock.applied.connect(metrics.count_lateness)
