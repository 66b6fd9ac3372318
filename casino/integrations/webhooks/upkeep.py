"""How far behind each endpoint is, and the removal of old messages."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, Min, OuterRef, Q, QuerySet, Subquery

from casino.integrations.webhooks.models import Endpoint, Message
from casino.journal.models import JournalRecord
from games import timekeeping

KEPT_FOR = {Message.Status.DELIVERED: timedelta(days=3), Message.Status.FAILED: timedelta(days=30)}


def with_backlog(endpoints: QuerySet[Endpoint]) -> QuerySet[Endpoint]:
    """Add `pending`, the number of messages that wait, and what `waiting_since` needs."""
    waiting = Message.objects.filter(endpoint=OuterRef("id"), status=Message.Status.PENDING).values(
        "endpoint"
    )
    unread = JournalRecord.objects.filter(position=OuterRef("position") + 1)
    return endpoints.annotate(
        pending=Subquery(waiting.annotate(count=Count("id")).values("count")),
        oldest_pending=Subquery(waiting.annotate(oldest=Min("queued_at")).values("oldest")),
        oldest_unread=Subquery(unread.values("at")),
    )


def waiting_since(endpoint: Endpoint, now: datetime) -> datetime:
    """Return the time of the oldest pending message or unread record, or else `now`. It needs `with_backlog`."""
    return min(now, *(getattr(endpoint, name) or now for name in ("oldest_pending", "oldest_unread")))


def prune() -> None:
    """Remove old messages with their attempts, deleted endpoints, and secrets whose overlap is over."""
    now = timekeeping.now()
    Endpoint.objects.filter(old_secret_until__lte=now).update(sealed_old_secret=None, old_secret_until=None)
    deleted = list(Endpoint.objects.filter(status=Endpoint.Status.DELETED).values_list("id", flat=True))
    old = [Q(status=status, ended_at__lt=now - age) for status, age in KEPT_FOR.items()]
    for condition in (*old, Q(endpoint__in=deleted)):
        # In small steps, so that play never waits long behind it.
        while _delete_some(Message.objects.filter(condition)):
            pass
    Endpoint.objects.filter(id__in=deleted).delete()


@transaction.atomic
def _delete_some(messages: QuerySet[Message]) -> int:
    # Locked, so that none is queued again between being found and being deleted.
    found = list(messages.select_for_update(skip_locked=True).values_list("id", flat=True)[:500])
    Message.objects.filter(id__in=found).only("id").delete()
    return len(found)
