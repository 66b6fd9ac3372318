"""Watching for signs of harm, and closing an alert."""

from datetime import timedelta

from django.db import transaction

from casino.accounts import redaction
from casino.accounts.actors import Actor, check_reason
from casino.compliance import harm
from casino.core.alerts import open_alerts
from casino.core.errors import NotFound
from casino.operations.models import HarmWatch
from games import timekeeping

_FIRST_LOOK_BACK = timedelta(days=1)
# A hand is dated before its transaction commits.
_OVERLAP = timedelta(seconds=30)


def watch_for_harm() -> None:
    """Look through the play since the last run, however long ago that was."""
    now, watch = timekeeping.now(), HarmWatch.objects.first()
    harm.look_for_signs(min(watch.checked_until, now) - _OVERLAP if watch else now - _FIRST_LOOK_BACK)
    HarmWatch.objects.update_or_create(id=1, defaults={"checked_until": now})


@transaction.atomic
def acknowledge(actor: Actor, alert_id: int, *, reason: str) -> None:
    """Close an alert. `reason` says what was found."""
    alert = open_alerts().filter(id=alert_id)
    player = next(map(harm.player_of, alert), None)
    actor.require("investigate" if player else "manage")
    check_reason(reason)
    reason = redaction.redact(reason, player)
    if not alert.update(acknowledged_at=timekeeping.now(), acknowledged_by=actor.id, note=reason):
        raise NotFound("There is no such alert, or it is already acknowledged.")
    actor.record(
        "alert_acknowledged", f"alert:{alert_id}", reason=reason, before={"open": True}, after={"open": False}
    )
