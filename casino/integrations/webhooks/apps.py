from django.apps import AppConfig
from django.db.models.signals import post_save


class WebhooksConfig(AppConfig):
    name = "casino.integrations.webhooks"

    def ready(self) -> None:
        from casino.core.models import Alert
        from casino.core.signals import export_ready
        from casino.integrations.webhooks import outbox

        post_save.connect(outbox.queue_alert, sender=Alert)
        export_ready.connect(outbox.queue_export)
