from django.apps import AppConfig


class MonitoringConfig(AppConfig):
    name = "casino.monitoring"

    def ready(self) -> None:
        from casino.monitoring import lateness
        from games import clock

        clock.applied.connect(lateness.observe)
