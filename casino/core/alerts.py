"""Raising alerts. A subject has one open alert at most, however often its fault is seen."""

import logging
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet

from casino.core.models import Alert
from games import timekeeping

logger = logging.getLogger(__name__)

# A fault that staff have acknowledged is raised again if it is still being seen after this long.
QUIET_AFTER_ACKNOWLEDGING = timedelta(hours=24)

_MAX_SUBJECT_LENGTH = 255


def open_alerts() -> QuerySet[Alert]:
    """Newest first."""
    return Alert.objects.filter(acknowledged_at=None).order_by("-id")


def raise_alert(kind: Alert.Kind, subject: str, detail: str, *, is_new: bool = False) -> None:
    """A fault that `is_new` has happened again, and so is raised even if it was just acknowledged."""
    now, subject = timekeeping.now(), subject[:_MAX_SUBJECT_LENGTH]
    same = Alert.objects.filter(kind=kind, subject=subject)
    try:
        with transaction.atomic():
            seen = {"last_seen_at": now, "times_seen": F("times_seen") + 1}
            if same.filter(acknowledged_at=None).update(detail=detail, **seen):
                return
            if not is_new and same.filter(acknowledged_at__gt=now - QUIET_AFTER_ACKNOWLEDGING).update(**seen):
                return
            Alert.objects.create(kind=kind, subject=subject, detail=detail, raised_at=now, last_seen_at=now)
    except IntegrityError:
        # Another worker raised it at the same moment.
        return
    if kind == Alert.Kind.HARM:
        # It is no fault of the casino's, and its evidence is personal.
        logger.info("Alert (%s): %s", kind, subject)
    else:
        logger.error("Alert (%s): %s: %s", kind, subject, detail)


def alert_on_damage(*, subject: str, cause: str, **_: object) -> None:
    """Receive `games.damage.found`."""
    remedy = "Return its stakes from its page." if subject.startswith("table:") else "If it is open, void it."
    raise_alert(Alert.Kind.DAMAGE, subject, f"It is out of order: {cause}. {remedy}")
