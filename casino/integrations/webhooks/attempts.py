"""Records how calls went: a message is delivered, tried again later, or given up."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from http import HTTPStatus

from django.db import transaction
from django.db.models import F

from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.integrations.webhooks.models import TEST_TYPE, Attempt, Endpoint, Message

# The wait after each failure, in seconds: about 33 hours in all.
RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600, 2 * 3600, 5 * 3600, 10 * 3600, 14 * 3600)
# Messages that failed together should not all come back together.
_JITTER = 0.1


@transaction.atomic
def record(endpoint: Endpoint, attempts: Sequence[Attempt], now: datetime) -> None:
    """Store unsaved attempts at one endpoint, and what follows from them."""
    delivered = [attempt.message_id for attempt in attempts if attempt.succeeded]
    failed = [attempt for attempt in attempts if not attempt.succeeded]
    # The endpoint's row comes first, as in every transaction that changes its messages.
    row = Endpoint.objects.existing().filter(id=endpoint.id)
    if not row.update(
        successes=F("successes") + len(delivered),
        failures=F("failures") + len(failed),
        failures_in_a_row=0 if delivered else F("failures_in_a_row") + len(failed),
    ):
        return
    Attempt.objects.bulk_create(attempts)
    Message.objects.filter(id__in=delivered).update(
        status=Message.Status.DELIVERED, due_at=None, ended_at=now
    )
    for attempt in failed:
        _follow_failure(attempt, now)
    # The address may have been changed while the call was in flight.
    gone = row.filter(url=endpoint.url, status=Endpoint.Status.ACTIVE)
    if any(attempt.status == HTTPStatus.GONE for attempt in failed) and gone.update(
        status=Endpoint.Status.DISABLED
    ):
        _alert(endpoint.id, "disabled", "It answered 410 Gone. Nothing is sent to it until it is resumed.")


def describe(attempt: Attempt) -> str:
    return attempt.error or f"It answered {attempt.status}."


def _follow_failure(attempt: Attempt, now: datetime) -> None:
    message = attempt.message
    # A replay may have queued it afresh, or another run delivered it.
    row = Message.objects.filter(id=message.id, status=Message.Status.PENDING, queued_at=message.queued_at)
    failures, is_test = message.failures + 1, message.type == TEST_TYPE
    if attempt.status == HTTPStatus.GONE and not is_test:
        # It stays due, and goes out when the endpoint is resumed.
        return
    if failures <= len(RETRY_SECONDS) and not is_test:
        wait = RETRY_SECONDS[message.failures] * random.uniform(1 - _JITTER, 1 + _JITTER)
        row.update(failures=failures, due_at=now + timedelta(seconds=wait))
    elif (
        row.update(failures=failures, status=Message.Status.FAILED, due_at=None, ended_at=now) and not is_test
    ):
        _alert(
            message.endpoint_id,
            "gave up",
            f"Gave up on {message.webhook_id} ({message.type}) after {failures} attempts. {describe(attempt)}"
            " Once the receiver works, send the failed messages again from the endpoint's page.",
        )


def _alert(endpoint_id: str, what: str, detail: str) -> None:
    raise_alert(Alert.Kind.WEBHOOK, f"webhook {endpoint_id} {what}", detail)
