"""Guests: throwaway players with play money, and without a password or a date of birth."""

import secrets
from datetime import datetime

from django.conf import settings
from django.db import transaction

from casino.accounts import play_money, throttling, tokens, users
from casino.accounts.models import DEFAULT_BRAND, User
from casino.core.environment import PLAY_MONEY
from casino.core.errors import Forbidden, RateLimited

# A guest's records are kept for good, like any player's, so their number is bounded.
HOURLY_PER_ADDRESS = 20
HOURLY_IN_ALL = 2000


def are_admitted() -> bool:
    return bool(settings.CASINO_PLAY_MONEY and settings.CASINO_REGISTRATION)


@transaction.atomic
def create_guest(*, by: str, brand: str = DEFAULT_BRAND) -> User:
    """Create a guest, whose money is play money whatever the casino's currency. The caller decides who may."""
    user = users.new_user(f"guest-{secrets.token_hex(5)}", None)
    user.is_guest, user.brand_id = True, brand
    users.add_player(user, date_of_birth=None, by=by, currency=PLAY_MONEY)
    play_money.grant_starting_balance(user.id)
    return user


def admit_visitor(address: str) -> tuple[User, str, datetime]:
    """Make a visitor a guest. Return the guest, and their only token with its expiry."""
    if not are_admitted():
        raise Forbidden("Guests can play only with play money, and while registration is open.")
    for key, allowed in ((f"guests:{address}", HOURLY_PER_ADDRESS), ("guests", HOURLY_IN_ALL)):
        if wait := throttling.count_request(key, allowed, 3600):
            raise RateLimited("Too many guests have joined. Register, or try again later.", wait)
    with transaction.atomic():
        user = create_guest(by="player")
        return user, *tokens.issue(user.id)
