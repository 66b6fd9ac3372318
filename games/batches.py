"""Periodic work on many tables, hands or seeds."""

import logging
from collections.abc import Callable, Iterable

from django.db import InterfaceError, OperationalError

logger = logging.getLogger(__name__)


def for_each(names: Iterable[str], verb: str, work: Callable[[str], object]) -> None:
    """One that is damaged is logged, and does not hold up the others. An outage ends the batch."""
    for name in names:
        try:
            work(name)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("Could not %s %s", verb, name)
