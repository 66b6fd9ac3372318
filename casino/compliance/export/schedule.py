"""Scheduled exports. Each has the records after the last one's, so together they are the whole journal."""

from contextlib import suppress
from datetime import datetime, timedelta, tzinfo

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Max

from casino.accounts.actors import Actor
from casino.accounts.models import Role
from casino.compliance.export import job
from casino.compliance.models import Export
from casino.core.periods import day_of, find_zone, rfc3339, start_of
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from games import timekeeping

SCHEDULE = Actor("schedule", Role.COMPLIANCE)

# Time for a command that began before midnight to commit. One that takes longer is in the next export.
GRACE = timedelta(minutes=1)
RETRY_AFTER = timedelta(minutes=10)
# So that catching up does not hold up the other slow jobs. The next run goes on from there.
MOST_AT_ONCE = 31


def run_due() -> None:
    """The periodic job. Make an export for each day or month that has ended and has none, oldest first."""
    if settings.CASINO_EXPORT_SCHEDULE == "off":
        return
    for _ in range(MOST_AT_ONCE):
        last, now = Export.objects.filter(number__isnull=False).order_by("number").last(), timekeeping.now()
        if last and last.status != Export.Status.DONE:
            failed = Export.objects.filter(
                id=last.id, status=Export.Status.FAILED, finished_at__lte=now - RETRY_AFTER
            )
            failed.update(status=Export.Status.QUEUED, attempt=0, finished_at=None, error="")
        elif export := _next_after(last, now - GRACE):
            _queue(export)
        else:
            return
        if not job.run_pending():
            return


def _next_after(last: Export | None, now: datetime) -> Export | None:
    """Return the next export, if its period has ended. The first one also has all that came before its period."""
    zone, since, after = find_zone(), last.until if last else None, (last.through or 0) if last else 0
    until = _period_around(since, zone)[1] if since else _period_around(now, zone)[0]
    if until > now:
        return None
    sequencer.drain()
    # Positions are not quite in the order of times, so this may take a few records of the next period too.
    in_time = JournalRecord.objects.filter(position__gt=after, at__lt=until)
    through = in_time.aggregate(last=Max("position"))["last"] or after
    if not through:
        return None
    return Export(
        format=Export.Format.JSONL,
        number=(last.number or 0) + 1 if last else 1,
        since=since,
        until=until,
        time_zone=zone.key,
        after=after,
        through=through,
        asked_by=SCHEDULE.id,
    )


def _period_around(moment: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    first = day_of(moment, zone)
    following = first + timedelta(days=1)
    if settings.CASINO_EXPORT_SCHEDULE == "monthly":
        first = first.replace(day=1)
        following = (first + timedelta(days=31)).replace(day=1)
    return start_of(first, zone), start_of(following, zone)


def _queue(export: Export) -> None:
    assert export.until is not None
    asked = {"number": export.number, "until": rfc3339(export.until), "through": export.through}
    # Its number is unique, so of two workers only one adds it.
    with suppress(IntegrityError), transaction.atomic():
        export.save(force_insert=True)
        SCHEDULE.record("export_asked", f"export:{export.id}", after=asked)
