"""When players could reach the casino, so that no decision times out because they could not.

Every web process beats. A gap in the beats is an outage of the whole casino, whatever its cause. A hold-up is
an outage of one hand, whose locks a stuck process kept. No player can bring about either.
"""

import time
from contextlib import nullcontext
from datetime import datetime, timedelta

from django.db import connection, transaction

from games import timekeeping
from games.models import Heartbeat, HoldUp

BEAT_SECONDS = 0.25
LONGEST_GAP = timedelta(seconds=1.5)
# A jump of the database's clock by less than this is not worth a warning.
LARGE_STEP = timedelta(seconds=5)
STEP_REPORTED_FOR = timedelta(minutes=1)


class Pulse:
    """One web process's part in the heartbeat. Call `beat` every `BEAT_SECONDS`."""

    def __init__(self) -> None:
        self._failed = False
        # The last beat's time, and the monotonic time just before it was read.
        self._last: tuple[datetime, float] | None = None

    def beat(self) -> None:
        try:
            # SQLite's writers queue only in a transaction. On PostgreSQL a frozen process would keep its lock.
            with transaction.atomic() if connection.vendor == "sqlite" else nullcontext():
                self._failed &= not self._write()
        except Exception:
            self._failed = True
            raise

    def _write(self) -> bool:
        row, asked = Heartbeat.objects.first(), time.monotonic()
        now = timekeeping.now()
        last, self._last = self._last, (now, asked)
        if row is None:
            Heartbeat.objects.bulk_create([Heartbeat(at=now, resumed_at=now)], ignore_conflicts=True)
            return True
        back = row.at - now
        ahead = now - last[0] - timedelta(seconds=time.monotonic() - last[1]) if last else timedelta()
        changes: dict[str, object] = {"at": now}
        if max(back, ahead) > LARGE_STEP:
            changes |= {"stepped_at": now, "step_seconds": (-back if back > ahead else ahead).total_seconds()}
        if self._failed or now - row.at > LONGEST_GAP or row.resumed_at > now:
            changes["resumed_at"] = now
        # If another process has beaten meanwhile, this reading may be stale.
        return bool(Heartbeat.objects.filter(at=row.at).update(**changes))


def resumed_at(stream_id: str, hand_id: str, now: datetime) -> datetime | None:
    """Return when this hand's latest loss of service ended, which is `now` if it has not."""
    ends = list(HoldUp.objects.filter(subject__in=[stream_id, hand_id]).values_list("at", flat=True))
    if row := Heartbeat.objects.first():
        ends.append(now if now - row.at > LONGEST_GAP else row.resumed_at)
    # A time in the future is from before the clock stepped back.
    return max((min(end, now) for end in ends if end < now + LONGEST_GAP), default=None)


def note_hold_up(subject: str) -> None:
    """Record that the locks of a stream or a hand cannot be had. Call it outside any transaction."""
    HoldUp.objects.bulk_create(
        [HoldUp(subject=subject, at=timekeeping.now())],
        update_conflicts=True,
        unique_fields=["subject"],
        update_fields=["at"],
    )


def recent_step() -> float | None:
    """Return the seconds by which the database's clock has just jumped, if it has. Backwards is negative."""
    recent = Heartbeat.objects.filter(stepped_at__gt=timekeeping.now() - STEP_REPORTED_FOR)
    return recent.values_list("step_seconds", flat=True).first()
