import base64
from typing import Any

from django.db import models

from casino.core import packing


class PackedLineField(models.TextField):
    """A line of JSON, which Python sees as it is, and the database as base64 of `packing.pack`. No query can search it.

    The column is still text, so that the lines of release 1 stay as they were stored.
    """

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if isinstance(value, str):
            value = base64.b64encode(packing.pack(value.encode())).decode()
        return super().get_db_prep_save(value, connection)

    def from_db_value(self, value: Any, *_: Any) -> Any:
        if not isinstance(value, str) or value.startswith("{"):
            return value
        try:
            return packing.unpack(base64.b64decode(value, validate=True)).decode()
        except ValueError:
            # It is damaged. Its readers go on, and the audit reports it.
            return value
