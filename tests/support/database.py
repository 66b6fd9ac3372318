"""Getting round the triggers that protect facts. Only tests can do this."""

from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction

from casino.accounts.models import DEFAULT_BRAND, Brand
from casino.core import money
from casino.operations import currencies
from fairness import keys
from games import rulesets
from games.engine.builtin import BUILT_IN


@contextmanager
def triggers_lifted():
    """Inside it, facts can be changed, and nothing reaches the journal's queue."""
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT DISTINCT tgrelid::regclass::text FROM pg_trigger WHERE NOT tgisinternal")
            tables = [table for (table,) in cursor.fetchall()]
            lift = [f"ALTER TABLE {table} DISABLE TRIGGER USER" for table in tables]
            restore = [
                "SET CONSTRAINTS ALL IMMEDIATE",
                *(f"ALTER TABLE {t} ENABLE TRIGGER USER" for t in tables),
            ]
        else:
            cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
            found = cursor.fetchall()
            lift, restore = [f"DROP TRIGGER {name}" for name, _ in found], [sql for _, sql in found]
        for statement in lift:
            cursor.execute(statement)
        yield
        for statement in restore:
            cursor.execute(statement)


def stored_models():
    return [model for model in apps.get_models() if model._meta.managed and not model._meta.proxy]


def start_afresh():
    """An empty casino with the default tables."""
    with triggers_lifted(), connection.cursor() as cursor:
        for model in stored_models():
            if model._meta.app_label not in ("auth", "contenttypes"):
                cursor.execute(f"DELETE FROM {model._meta.db_table}")
    money._exponents.clear()
    rulesets._known.clear()
    rulesets._known.update(BUILT_IN)
    with transaction.atomic():
        Brand.objects.create(slug=DEFAULT_BRAND, name="Default")
        currencies.install_default()
        keys.store_public_key()
