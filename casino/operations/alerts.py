"""Closing an alert."""

from django.db import transaction

from casino.accounts.actors import Actor, check_reason
from casino.core.alerts import open_alerts
from casino.core.errors import NotFound
from games import timekeeping


@transaction.atomic
def acknowledge(actor: Actor, alert_id: int, *, reason: str) -> None:
    """Close an alert. `reason` says what was found."""
    actor.require("manage")
    check_reason(reason)
    alert = open_alerts().filter(id=alert_id)
    if not alert.update(acknowledged_at=timekeeping.now(), acknowledged_by=actor.id, note=reason):
        raise NotFound("There is no such alert, or it is already acknowledged.")
    actor.record(
        "alert_acknowledged", f"alert:{alert_id}", reason=reason, before={"open": True}, after={"open": False}
    )
