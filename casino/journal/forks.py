"""Telling a follower that what it has read is not this history, as after a backup is restored."""

from datetime import datetime

from casino.accounts.models import StaffAction
from casino.core.errors import Refusal
from casino.journal.models import JournalRecord
from games.models import Event
from games.projections import table_stream

RESTORE_SUBJECT = "casino:restore"


class HistoryForked(Refusal):
    """The follower's position is past the end, or holds something else than what the follower read there."""

    code = "history_forked"
    status = 409


def check_journal(after: int, seen_hash: str | None) -> None:
    """Refuse a follower of the journal unless its last record, with this hash if it gives one, is here."""
    stored_hash = JournalRecord.objects.hash_at(after)
    if after and (stored_hash is None or seen_hash not in (None, stored_hash)):
        raise _forked(f"record {after} of the journal")


def check_table(slug: str, after: int, seen_at: datetime | None, reached: int) -> None:
    """Refuse a follower of a table unless event `after`, with this time if it gives one, is here.

    A stream that reconnects has since `reached` a later event, and gives no time for it. It is refused if a
    restore was recorded between the two.
    """
    events = Event.objects.filter(stream=table_stream(slug), number__in=(after, reached))
    times = dict(events.values_list("number", "at"))
    if reached and reached not in times:
        raise _forked(f"event {reached} of this table")
    if seen_at and after:
        restores = StaffAction.objects.filter(subject=RESTORE_SUBJECT, at__gt=seen_at)
        if times.get(after) != seen_at or (
            reached > after and restores.filter(at__lte=times[reached]).exists()
        ):
            raise _forked(f"event {reached or after} of this table")


def _forked(what: str) -> HistoryForked:
    return HistoryForked(
        f"What you read as {what} is not in this casino's history: it may have been restored from a backup."
        " Read again from the start, or from an earlier place that still matches."
    )
