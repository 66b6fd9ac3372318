"""Limits and exclusion, which the wallet enforces, and the reality check, which clients show."""

from collections.abc import Mapping
from datetime import datetime

from django.conf import settings
from django.db import transaction

from casino.accounts.models import User
from casino.core.errors import Invalid
from games import live, timekeeping
from wallet import protection
from wallet.limits import Setter, Slot
from wallet.purse import lock_purses


@transaction.atomic
def set_limits(player: str, changes: Mapping[Slot, int | None], *, by: Setter) -> None:
    protection.set_limits(player, changes, by=by, now=_now_under_lock(player))
    review_table(player)


@transaction.atomic
def confirm_limits(player: str, *, by: Setter) -> None:
    protection.confirm_limits(player, by=by, now=_now_under_lock(player))
    review_table(player)


@transaction.atomic
def exclude(player: str, days: int, *, by: Setter) -> datetime:
    until = protection.exclude(player, days, by=by, now=_now_under_lock(player))
    review_table(player)
    return until


def reality_check_minutes(user: User) -> int:
    """Return the player's own interval or the casino's, whichever is shorter."""
    longest: int = settings.CASINO_REALITY_CHECK_MINUTES
    return min(user.reality_check_minutes or longest, longest)


def set_reality_check(player: str, minutes: int | None) -> None:
    if minutes is not None and minutes > (longest := settings.CASINO_REALITY_CHECK_MINUTES):
        raise Invalid("minutes", f"A reality check comes at least every {longest} minutes here.")
    User.objects.filter(id=player).update(reality_check_minutes=minutes)


def review_table(player: str) -> None:
    """Release a bet or bank that the player's account no longer allows. It runs after the commit, for lock order."""
    transaction.on_commit(lambda: live.review_player(player), robust=True)


def _now_under_lock(player: str) -> datetime:
    """Lock the account, then read the time. Otherwise an earlier bet could be dated after the change."""
    lock_purses([player], timekeeping.now())
    return timekeeping.now()
