"""Setting an account's limits and blocks. `Purse` enforces them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import get_args

from django.db import transaction

from wallet.errors import ExclusionOutOfRange
from wallet.limits import Limits, Setter, Slot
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


def tighten(
    owner: str, limits: Limits, *, suspended: bool, excluded_until: datetime | None, now: datetime
) -> None:
    """Make an account at least as restricted as this. Each limit keeps its setter, and nothing is loosened."""
    for by in get_args(Setter):
        with _changing(owner, "limits_changed", by, now) as purse:
            ours = {(each.kind, each.period): each.amount for each in purse.limits.active if each.by == by}
            waiting = {(wish.kind, wish.period) for wish in limits.pending if wish.by == by}
            for limit in (each for each in limits.active if each.by == by):
                slot = (limit.kind, limit.period)
                # Setting the same amount again withdraws a request to loosen it.
                if (
                    slot not in ours
                    or limit.amount < ours[slot]
                    or (limit.amount == ours[slot] and slot not in waiting)
                ):
                    purse.limits = purse.limits.changed(by, {slot: limit.amount}, now)
    if suspended:
        set_suspended(owner, True, now=now)
    if excluded_until and excluded_until > now:
        with _changing(owner, "excluded", "operator", now) as purse:
            purse.excluded_until = max(excluded_until, purse.excluded_until or now)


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
