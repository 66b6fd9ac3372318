"""Everything that the database holds, to compare or to search."""

from django.db import connection

from casino.core import packing
from tests.support.database import stored_models


def everything_stored(*, leaving_out=(), with_access_log=False):
    """Staff who only look add to the access log, so a comparison leaves it out. A search should not."""
    leaving_out = [*leaving_out, *([] if with_access_log else ["operations_accessrecord"])]
    with connection.cursor() as cursor:
        rows = {}
        for table in sorted({model._meta.db_table for model in stored_models()} - set(leaving_out)):
            cursor.execute(f"SELECT * FROM {table}")
            rows[table] = sorted(repr(tuple(map(_unpacked, row))) for row in cursor.fetchall())
    return rows


def _unpacked(value):
    """A search must see into the journal's lines."""
    return packing.unpack(value) if isinstance(value, bytes) else value
