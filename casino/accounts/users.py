"""Becoming a player, and logging in."""

import re
from datetime import date, datetime

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils import timezone

from casino.accounts import passwords, tokens
from casino.accounts.actors import Actor
from casino.accounts.models import PlayerActivity, Role, User
from casino.core.errors import Forbidden, Invalid, NotFound, Unauthenticated
from fairness import seeds
from wallet import cashier

ADULT_AGE = 18
EARLIEST_BIRTH = date(1900, 1, 1)
PLAY_MONEY_GRANT = 2_500_000


def new_user(username: str, password: str | None, *, role: str = Role.PLAYER) -> User:
    """Checked but not saved. Hashing takes a while, so do this before a transaction begins."""
    if not re.fullmatch(r"\w[\w.@+-]{0,63}", username):
        raise Invalid(
            "username",
            "A username is 1 to 64 letters, digits and _ . @ + -, and starts with a letter or digit.",
        )
    if password is not None:
        check_new_password(password)
    return User(username=username, password=make_password(password), role=role)


def check_new_password(password: str) -> None:
    if not passwords.MIN_LENGTH <= len(password) <= passwords.MAX_LENGTH:
        raise Invalid(
            "password", f"A password is {passwords.MIN_LENGTH} to {passwords.MAX_LENGTH} characters long."
        )


def save_new(user: User) -> None:
    try:
        with transaction.atomic():
            user.save(force_insert=True)
    except IntegrityError:
        if user.external_id and User.objects.filter(external_id=user.external_id).exists():
            raise Invalid("external_id", "Another player has this external id.") from None
        raise Invalid("username", "This username is taken.") from None


@transaction.atomic
def add_staff(user: User, *, by: Actor, reason: str = "") -> User:
    save_new(user)
    by.record("staff_created", f"staff:{user.id}", reason=reason, after={"role": user.role})
    return user


@transaction.atomic
def add_player(user: User, *, date_of_birth: date, by: str) -> None:
    """Save a new player, with an empty account and committed seeds."""
    now = timezone.now()
    _require_adult(date_of_birth, now.date())
    user.date_of_birth = date_of_birth
    save_new(user)
    seeds.create(user.id, now)
    cashier.open_account(user.id, settings.CASINO_CURRENCY)
    PlayerActivity.record(user.id, PlayerActivity.Kind.REGISTERED, by=by, currency=settings.CASINO_CURRENCY)


def register(*, username: str, password: str, date_of_birth: date) -> tuple[User, str, datetime]:
    """Returns the player, and their first token with its expiry."""
    if not settings.CASINO_REGISTRATION:
        raise Forbidden("Registration is closed. Accounts are opened by the casino's operator.")
    user = new_user(username, password)
    with transaction.atomic():
        add_player(user, date_of_birth=date_of_birth, by="player")
        if settings.CASINO_PLAY_MONEY:
            cashier.move(user.id, "grant", PLAY_MONEY_GRANT, now=timezone.now())
        return user, *tokens.issue(user.id)


def log_in(*, username: str, password: str) -> tuple[User, str, datetime]:
    user = passwords.check(username, password, staff=False)
    if user is None:
        raise Unauthenticated("The username or the password is wrong.")
    with transaction.atomic():
        passwords.forget_failures(user)
        return _start_session(user, "password")


@transaction.atomic
def log_in_with_code(code: str) -> tuple[User, str, datetime]:
    player = tokens.redeem_launch_code(code)
    if player is None:
        raise Unauthenticated("This link has been used or has expired. Open the game again.")
    return _start_session(User.objects.get(id=player), "launch_code")


def find_player(player_id: str) -> User:
    if user := User.objects.filter(id=player_id, role=Role.PLAYER).first():
        return user
    raise NotFound("There is no such player.")


def _start_session(user: User, method: str) -> tuple[User, str, datetime]:
    User.objects.filter(id=user.id).update(last_login=timezone.now())
    PlayerActivity.record(user.id, PlayerActivity.Kind.LOGGED_IN, method=method)
    return user, *tokens.issue(user.id)


def _require_adult(born: date, today: date) -> None:
    if born < EARLIEST_BIRTH:
        raise Invalid("date_of_birth", f"A date of birth is {EARLIEST_BIRTH} or later.")
    if (born.year + ADULT_AGE, born.month, born.day) > (today.year, today.month, today.day):
        raise Invalid("date_of_birth", f"Players must be {ADULT_AGE} or over.")
