from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "casino.core"

    def ready(self) -> None:
        from casino.core.alerts import alert_on_damage
        from games import damage

        damage.found.connect(alert_on_damage)
