from django.apps import AppConfig
from django.db.models.signals import post_save


class OperationsConfig(AppConfig):
    name = "casino.operations"

    def ready(self) -> None:
        from casino.operations.encryption import record_new_signing_key
        from fairness.models import SigningKey

        post_save.connect(record_new_signing_key, sender=SigningKey)
