"""Checking a password, with a lock-out that players and staff share."""

import math
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest

from casino.accounts.hasher import possible_forms
from casino.accounts.models import Role, User, name_key
from casino.core.errors import RateLimited
from games import timekeeping

MIN_LENGTH = 8
MAX_LENGTH = 256
MAX_FAILURES = 5
LOCK_OUT = timedelta(minutes=15)


def check(username: str, password: str, *, staff: bool) -> User | None:
    """Return the user, if the password is theirs. Raises `RateLimited` while they are locked out.

    Call `forget_failures` once every factor has passed. Call this outside a transaction that a refusal rolls back.
    """
    user = User.objects.filter(username_key=name_key(username), is_active=True).first()
    if user is None or user.is_staff != staff:
        # Takes as long as a real check.
        for form in possible_forms(password):
            make_password(form)
        return None
    _require_unlocked(user.locked_until)
    if not user.check_password(password):
        count_failure(user)
        return None
    # Guesses that were sent side by side may have locked the account meanwhile.
    user.refresh_from_db(fields=["failed_logins", "locked_until"])
    _require_unlocked(user.locked_until)
    return user


def count_failure(user: User) -> None:
    with transaction.atomic():
        row = User.objects.select_for_update(no_key=True).get(id=user.id)
        _require_unlocked(row.locked_until)
        row.failed_logins += 1
        if row.failed_logins >= MAX_FAILURES:
            row.failed_logins, row.locked_until = 0, timekeeping.now() + LOCK_OUT
        row.save(update_fields=["failed_logins", "locked_until"])


def forget_failures(user: User) -> None:
    if user.failed_logins or user.locked_until:
        User.objects.filter(id=user.id).update(failed_logins=0, locked_until=None)


def _require_unlocked(locked_until: datetime | None) -> None:
    if locked_until and (seconds := (locked_until - timekeeping.now()).total_seconds()) > 0:
        minutes = math.ceil(seconds / 60)
        raise RateLimited(f"Too many failed logins. Try again in {minutes} min.", math.ceil(seconds))


class StaffBackend(BaseBackend):
    """Logs staff in to the admin. A player cannot log in there."""

    def authenticate(
        self, request: HttpRequest | None, username: str = "", password: str = "", **_: Any
    ) -> User | None:
        return check(username, password, staff=True)

    def get_user(self, user_id: Any) -> User | None:
        return User.objects.exclude(role=Role.PLAYER).filter(id=user_id, is_active=True).first()
