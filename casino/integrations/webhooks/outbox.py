"""Decides what each endpoint is told, and queues it as messages."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from pydantic_core import to_jsonable_python

from casino.accounts.models import User
from casino.core import currencies
from casino.core.models import Alert
from casino.integrations.webhooks.models import TEST_TYPE, Endpoint, Message
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from games import timekeeping
from wallet.ids import new_id
from wallet.models import HOUSE_ACCOUNTS, Transfer

RECORDS_AT_ONCE = 2000

# The kind of journal record that each event comes from, and its types.
_SOURCES: dict[str, tuple[str, Collection[str]]] = {
    "hand.settled": ("event", ["hand_settled"]),
    "hand.voided": ("event", ["hand_voided"]),
    "win.large": ("transfer", ["settlement"]),
    "balance.changed": ("transfer", Transfer.Kind.values),
    "player.excluded": ("protection", ["excluded"]),
    "player.suspended": ("protection", ["suspended"]),
    "player.reinstated": ("protection", ["reinstated"]),
    "player.limit_changed": ("protection", ["limits_changed", "limits_confirmed"]),
    "player.limit_reached": ("activity", ["bet_refused", "deposit_refused"]),
}


def read_journal(endpoint: Endpoint, head: int, now: datetime) -> None:
    """Queue the messages of the next records, and move the endpoint's cursor past them, in one transaction."""
    last = min(head, endpoint.position + RECORDS_AT_ONCE)
    sources = {name: source for name, source in _SOURCES.items() if name in endpoint.types}
    records = list(
        JournalRecord.objects.filter(
            position__gt=endpoint.position,
            position__lte=last,
            type__in=[each for _, types in sources.values() for each in types],
        )
    )
    messages = [
        _message(endpoint, name, record.hash, subject, record.position, record.at, now)
        for name, (kind, types) in sources.items()
        for record, subject in _subjects(name, [r for r in records if r.kind == kind and r.type in types])
    ]
    messages.sort(key=lambda message: message.position)
    unchanged = Endpoint.objects.filter(id=endpoint.id, position=endpoint.position)
    with transaction.atomic():
        # Another run, or a replay, may have moved the cursor.
        if unchanged.update(position=last):
            # A message exists already if this is a replay.
            Message.objects.bulk_create(
                messages,
                update_conflicts=True,
                unique_fields=["webhook_id"],
                update_fields=list(_as_queued(now)),
            )
            endpoint.position = last


def queue_alert(*, instance: Alert, created: bool, **_: object) -> None:
    """Receive an alert's `post_save`. Its text is read when it is sent."""
    if created:
        _queue_for_all("alert.raised", str(instance.id), instance.raised_at, {})


def queue_export(*, export: Any, **_: object) -> None:
    """Receive `export_ready`."""
    fields = ("format", "since", "until", "player", "table", "through", "size")
    data = {"export": export.id} | {name: getattr(export, name) for name in fields}
    data["download"] = f"{settings.CASINO_PUBLIC_URL}/api/v1/operator/exports/{export.id}/download"
    _queue_for_all("export.ready", export.id, export.finished_at, to_jsonable_python(data))


def queue_test(endpoint: Endpoint) -> Message:
    now = timekeeping.now()
    message = _message(
        endpoint, TEST_TYPE, new_id(), "", sequencer.head(), now, now, {"endpoint": endpoint.id}
    )
    message.save()
    return message


def queue_again(messages: QuerySet[Message]) -> int:
    """Make messages due now, with the whole retry schedule ahead of them. Returns how many."""
    return messages.update(**_as_queued(timekeeping.now()))


def _queue_for_all(name: str, subject: str, at: datetime, data: dict[str, Any]) -> None:
    """Queue an event that is no fact of the journal. Call it in the transaction that makes it happen."""
    if endpoints := [endpoint for endpoint in Endpoint.objects.existing() if name in endpoint.types]:
        head, now = sequencer.head(), timekeeping.now()
        Message.objects.bulk_create(
            _message(endpoint, name, new_id(), subject, head, at, now, data) for endpoint in endpoints
        )


def _message(
    endpoint: Endpoint,
    name: str,
    source: str,
    subject: str,
    position: int,
    at: datetime,
    now: datetime,
    data: dict[str, Any] | None = None,
) -> Message:
    # With a record's hash as the source, a replay has the same id, and a history that forked has others.
    digest = hashlib.sha256(f"{endpoint.id} {name} {source} {subject}".encode()).hexdigest()
    return Message(
        endpoint=endpoint,
        webhook_id=f"msg_{digest[:32]}",
        type=name,
        position=position,
        subject=subject,
        data=data,
        at=at,
        **_as_queued(now),
    )


def _as_queued(now: datetime) -> dict[str, Any]:
    return {
        "status": Message.Status.PENDING,
        "queued_at": now,
        "due_at": now,
        "failures": 0,
        "ended_at": None,
    }


def _subjects(name: str, records: Sequence[JournalRecord]) -> Iterator[tuple[JournalRecord, str]]:
    """Yield a record once for each message that it gives, with the player whom that one is about."""
    match name:
        case "win.large":
            yield from _large_wins(records)
        case "balance.changed":
            yield from _changed_balances(records)
        case "player.limit_reached":
            limited = (r for r in records if _field(r, "data", {}).get("code") == "limit_reached")
            yield from ((record, record.player or "") for record in limited)
        case _:
            yield from ((record, record.player or "") for record in records)


def _large_wins(records: Sequence[JournalRecord]) -> Iterator[tuple[JournalRecord, str]]:
    thresholds = {code: currencies.large_win(code or "") for code in {record.currency for record in records}}
    for record in records:
        nets = _net_by_player(record).items()
        yield from ((record, player) for player, net in nets if net >= thresholds[record.currency])


def _changed_balances(records: Sequence[JournalRecord]) -> Iterator[tuple[JournalRecord, str]]:
    changes = [(record, player) for record in records for player in _net_by_player(record)]
    # The ledger does not know the balance of a player whose money is in the operator's own wallet.
    remote = User.objects.filter(id__in={player for _, player in changes}, brand__wallet_url__isnull=False)
    left_out = set(remote.values_list("id", flat=True))
    return (change for change in changes if change[1] not in left_out)


def _net_by_player(transfer: JournalRecord) -> dict[str, int]:
    nets: dict[str, int] = defaultdict(int)
    for entry in _field(transfer, "entries", []):
        if entry["account"] not in HOUSE_ACCOUNTS:
            nets[entry["account"]] += entry["amount"]
    return nets


def _field(record: JournalRecord, name: str, empty: Any) -> Any:
    """Read a field of a record. A damaged one gives `empty`, since it must not stop the cursor."""
    try:
        value = json.loads(record.line)[name]
    except (ValueError, LookupError, TypeError):
        return empty
    return value if isinstance(value, type(empty)) else empty
