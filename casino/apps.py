import threading
from typing import Any

from django.apps import AppConfig, apps
from django.db import connections
from django.db.models.signals import post_migrate


class CasinoConfig(AppConfig):
    name = "casino"

    def ready(self) -> None:
        # Each statement looks its connection up. No coroutine has one, so asgiref's slower store is not needed.
        connections._connections = threading.local()  # type: ignore[attr-defined]
        # SQLite drops a table's triggers whenever a migration rebuilds it.
        post_migrate.connect(_install_triggers, sender=apps.get_app_config("compliance"))


def _install_triggers(**_: Any) -> None:
    from casino.core.db import triggers

    triggers.install()
