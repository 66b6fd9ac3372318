"""Periodic work on many tables, hands or seeds."""

import logging
from collections.abc import Callable, Iterable

from django.db import InterfaceError, OperationalError
from psycopg.errors import LockNotAvailable

from games import damage

logger = logging.getLogger(__name__)


def for_each(names: Iterable[str], verb: str, work: Callable[[str], object]) -> None:
    """Do the work for each name. One that is damaged or locked is reported and skipped; an outage ends the batch."""
    for name in names:
        try:
            work(name)
        except (OperationalError, InterfaceError) as error:
            if not is_lock_timeout(error):
                raise
            logger.warning("Could not %s %s, which is locked", verb, name)
        except damage.OutOfOrder as fault:
            damage.report(fault)
        except Exception:
            logger.exception("Could not %s %s", verb, name)


def is_lock_timeout(error: Exception) -> bool:
    return isinstance(error.__cause__, LockNotAvailable)
