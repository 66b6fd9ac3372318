"""Exports' zip files in the store that `CASINO_EXPORT_STORE` names."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import chain
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import storages

from casino.compliance.export.manifest import SCHEDULED_FOLDER
from casino.compliance.models import Export
from casino.core.export_store import ALIAS
from casino.core.periods import day_of, find_zone

logger = logging.getLogger(__name__)

_CHUNK_BYTES = 1024 * 1024


class StoreFailed(Exception):
    """The message names the cause, for staff to read."""


def is_set() -> bool:
    return ALIAS in settings.STORAGES


def name_for(export: Export) -> str:
    """A name has the id, so an export that is made again after a restore never replaces the earlier one."""
    if export.number is None or export.until is None:
        return f"requested/{export.id}.zip"
    last_day = day_of(export.until - timedelta.resolution, find_zone(export.time_zone))
    return f"{SCHEDULED_FOLDER}/{export.number:06}-{last_day}-{export.id}.zip"


def save(name: str, file: IO[bytes]) -> None:
    file.seek(0)
    with _in_use():
        storages[ALIAS].save(name, File(file))


def read(name: str) -> Iterator[bytes]:
    """Return a file's pieces. The first is fetched at once, so that a failure comes before any answer is sent."""
    pieces = _pieces(name)
    with _in_use():
        return chain([next(pieces, b"")], pieces)


def delete(name: str) -> None:
    with _in_use():
        storages[ALIAS].delete(name)


def _pieces(name: str) -> Iterator[bytes]:
    with storages[ALIAS].open(name) as file:
        yield from iter(lambda: file.read(_CHUNK_BYTES), b"")


@contextmanager
def _in_use() -> Iterator[None]:
    if not is_set():
        raise StoreFailed("CASINO_EXPORT_STORE is not set")
    try:
        yield
    except Exception as error:
        # Each backend has its own exceptions, and Django's interface names none.
        logger.exception("The export store failed")
        raise StoreFailed(f"The export store failed: {str(error).rstrip('.')[:500]}") from error
