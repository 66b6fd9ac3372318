"""Whether this release can use the database's schema, which an earlier or a later release may have made."""

import time
from collections.abc import Iterator
from functools import cache

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# The end of the name of a migration that earlier releases cannot run beside. See docs/compatibility.md.
NEEDS_STOP = "_needs_stop"
RECHECK_SECONDS = 5

Migrations = frozenset[tuple[str, str]]

_recheck_at = 0.0


def require_usable() -> None:
    """Raise `ImproperlyConfigured` if the database is too old for this release, or too new."""
    if unapplied():
        raise ImproperlyConfigured("The database is not set up for this release. Run `casino setup` first.")


def require_usable_lately() -> None:
    """As `require_usable`, but trust a check that passed in the last few seconds."""
    global _recheck_at
    if time.monotonic() >= _recheck_at:
        require_usable()
        _recheck_at = time.monotonic() + RECHECK_SECONDS


def unapplied() -> Migrations:
    """Return this release's migrations that the database lacks. Raise `ImproperlyConfigured` if it is too new."""
    applied = frozenset(MigrationRecorder(connection).applied_migrations())
    if later := applied - known_migrations():
        causes = [f"its migration {app}.{name}" for app, name in sorted(later) if name.endswith(NEEDS_STOP)]
        if not causes and known_migrations() <= applied:
            causes = _conflicts_after(later)
        if causes:
            raise ImproperlyConfigured(
                f"The database is from a later release, and this one cannot run beside {causes[0]}."
                " Upgrade this process."
            )
    return known_migrations() - applied


@cache
def known_migrations() -> Migrations:
    return frozenset(MigrationLoader(None).graph.nodes)


@cache
def _conflicts_after(later: Migrations) -> list[str]:
    """It is slow, so it is done once for each set of later migrations."""
    return list(_conflicts())


def _conflicts() -> Iterator[str]:
    """Yield the tables and columns that would make this release's statements fail."""
    tables = connection.introspection.table_names(include_views=True)
    for model in apps.get_models(include_auto_created=True):
        table = model._meta.db_table
        if table not in tables:
            yield f"the removal of {table}"
            continue
        with connection.cursor() as cursor:
            stored = connection.introspection.get_table_description(cursor, table)
        ours = {field.column for field in model._meta.concrete_fields}
        yield from (f"the removal of {table}.{name}" for name in ours - {column.name for column in stored})
        for column in stored:
            if column.name not in ours and not column.null_ok and column.default is None:
                yield f"the required column {table}.{column.name}"
