from typing import Any

from django.apps import AppConfig, apps
from django.conf import settings
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from casino.core import checks
from casino.core.db import indexes, timeouts, triggers


class CasinoConfig(AppConfig):
    name = "casino"

    def ready(self) -> None:
        checks.require_valid_settings()
        connection_created.connect(timeouts.apply)
        post_migrate.connect(_finish_schema, sender=apps.get_app_config("compliance"))
        if settings.REDIS_URL:
            from casino.streams import wakeups
            from games import store

            store.table_changed.connect(wakeups.announce)


def _finish_schema(**_: Any) -> None:
    # SQLite drops a table's triggers whenever a migration rebuilds it.
    triggers.install()
    indexes.drop_pattern_indexes()
