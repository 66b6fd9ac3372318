"""The wins, rollbacks and finishes that wait to be delivered."""

from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, QuerySet

from wallet.models import WalletCall
from wallet.remote.calls import State, changing, note_acceptance, read_open

_LONGEST_PAUSE_SECONDS = 60


def is_idle() -> bool:
    """Return whether no call is intended or queued. It is one cheap query, for jobs that run all the time."""
    return not WalletCall.objects.filter(due_at__isnull=False).exists()


def ready() -> QuerySet[WalletCall]:
    """Return the queued calls that no earlier one of their round is ahead of, oldest first."""
    ahead = WalletCall.objects.filter(
        round=OuterRef("round"), id__lt=OuterRef("id"), state__in=WalletCall.UNDELIVERED
    )
    return WalletCall.objects.in_state(State.QUEUED).filter(~Exists(ahead)).order_by("id")


def untried(owner: str) -> list[WalletCall]:
    """Return those of an account's `ready` calls that nobody has tried yet."""
    first_of_round: dict[str, WalletCall] = {}
    for call in read_open(owner):
        if call.state in WalletCall.UNDELIVERED:
            first_of_round.setdefault(call.round, call)
    return [call for call in first_of_round.values() if call.state == State.QUEUED and not call.attempts]


def take(call: WalletCall, until: datetime) -> bool:
    """Count an attempt, and keep other senders off the call `until` then. Return False if one has it already."""
    untouched = WalletCall.objects.filter(id=call.id, state=State.QUEUED, attempts=call.attempts)
    return bool(untouched.update(attempts=F("attempts") + 1, due_at=until))


def note_delivery(sent: WalletCall, remote_ids: dict[str, str], balance: int | None, now: datetime) -> None:
    with changing(sent.account, now) as calls:
        for call in calls.find(id=sent.id):
            note_acceptance(call, remote_ids, balance)
            calls.change(call, State.DELIVERED)


def note_failure(sent: WalletCall, outcome: str, now: datetime, *, park: bool) -> None:
    with changing(sent.account, now) as calls:
        for call in calls.find(id=sent.id, state=State.QUEUED):
            call.outcome = outcome
            if park:
                calls.change(call, State.PARKED)
            else:
                pause = min(2 ** min(call.attempts - 1, 10), _LONGEST_PAUSE_SECONDS)
                call.due_at = now + timedelta(seconds=pause)
                calls.record(call, "failed")


def unpark(parked: WalletCall, now: datetime, *, send_again: bool) -> bool:
    """Queue a parked call again, or record that it was settled by other means. Return False if it is not parked."""
    with changing(parked.account, now) as calls:
        found = calls.find(id=parked.id, state=State.PARKED)
        for call in found:
            calls.change(call, State.QUEUED if send_again else State.SETTLED_OTHERWISE)
    return bool(found)


def on_its_way(owner: str) -> int:
    """Return the sum of an account's undelivered wins and rollbacks, without those of debits that were given up."""
    calls = WalletCall.objects.in_state(*WalletCall.UNDELIVERED).filter(account=owner)
    return sum(call.amount for call in calls if call.is_owed)
