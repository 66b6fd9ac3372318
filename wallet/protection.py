"""Setting an account's limits and blocks. `Purse` enforces them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction

from wallet.errors import ExclusionOutOfRange
from wallet.limits import Setter, Slot
from wallet.models import Account, ProtectionChange
from wallet.purse import Purse, lock_purses

MAX_EXCLUSION_DAYS = 36_500


def set_limits(owner: str, changes: Mapping[Slot, int | None], *, by: Setter, now: datetime) -> None:
    with _changing(owner, "limits_changed", by, now) as purse:
        purse.limits = purse.limits.changed(by, changes, now)


def confirm_limits(owner: str, *, by: Setter, now: datetime) -> None:
    with _changing(owner, "limits_confirmed", by, now) as purse:
        purse.limits = purse.limits.confirmed(by, now)


def set_suspended(owner: str, suspended: bool, *, now: datetime) -> None:
    with _changing(owner, "suspended" if suspended else "reinstated", "operator", now) as purse:
        purse.suspended = suspended


def exclude(owner: str, days: int, *, by: Setter, now: datetime) -> datetime:
    """Returns when the exclusion ends. A longer one that is already running stays."""
    if not 1 <= days <= MAX_EXCLUSION_DAYS:
        raise ExclusionOutOfRange(MAX_EXCLUSION_DAYS)
    with _changing(owner, "excluded", by, now) as purse:
        until = purse.excluded_until = max(now + timedelta(days=days), purse.excluded_until or now)
    return until


def protection_of(purse: Purse) -> dict[str, object]:
    return {
        "limits": purse.limits.to_plain(),
        "suspended": purse.suspended,
        "excluded_until": purse.excluded_until,
    }


@contextmanager
def _changing(owner: str, kind: str, by: Setter, now: datetime) -> Iterator[Purse]:
    with transaction.atomic():
        purse = lock_purses([owner], now)[owner]
        before = protection_of(purse)
        yield purse
        if (after := protection_of(purse)) != before:
            Account.objects.filter(owner=owner).update(**after)
            ProtectionChange.objects.create(account=owner, kind=kind, by=by, at=now, **after)
