"""Creating, finding and logging in users."""

import re
import unicodedata
from datetime import date, datetime

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import Q

from casino.accounts import brands, passwords, play_money, returning, tokens
from casino.accounts.actors import Actor
from casino.accounts.hasher import normal_form
from casino.accounts.models import DEFAULT_BRAND, LaunchDetails, PlayerActivity, Role, User, name_key
from casino.core.currencies import known_or_default
from casino.core.errors import Forbidden, Invalid, NotFound, Unauthenticated
from fairness import seeds
from games import timekeeping
from wallet import cashier

# Matched without combining marks. Some scripts need joiners, or a sign of their own, within a word.
_USERNAME = re.compile(r"\w[\w.@+\-\u200c\u200d·׳״་・]*")


def new_user(username: str, password: str | None, *, role: str = Role.PLAYER) -> User:
    """Return a valid user, not yet saved. Hashing takes a while, so call it before a transaction begins."""
    username = unicodedata.normalize("NFC", username).strip()
    base = "".join(char for char in username[1:] if not unicodedata.category(char).startswith("M"))
    if len(username) > 64 or not _USERNAME.fullmatch(username[:1] + base):
        raise Invalid(
            "username",
            "A username is 1 to 64 letters, digits and _ . @ + -, and starts with a letter or digit.",
        )
    if password is not None:
        check_new_password(password)
    return User(username=username, password=make_password(password), role=role)


def check_new_password(password: str) -> None:
    if not passwords.MIN_LENGTH <= len(normal_form(password)) <= passwords.MAX_LENGTH:
        raise Invalid(
            "password", f"A password is {passwords.MIN_LENGTH} to {passwords.MAX_LENGTH} characters long."
        )


def save_new(user: User) -> None:
    try:
        with transaction.atomic():
            user.save(force_insert=True)
    except IntegrityError:
        if (
            user.external_id
            and User.objects.filter(brand=user.brand_id, external_id=user.external_id).exists()
        ):
            raise Invalid("external_id", "Another player of this brand has this external id.") from None
        raise Invalid("username", "This username is taken.") from None


@transaction.atomic
def add_staff(user: User, *, by: Actor, reason: str = "") -> User:
    save_new(user)
    by.record("staff_created", f"staff:{user.id}", reason=reason, after={"role": user.role})
    return user


@transaction.atomic
def add_player(user: User, *, date_of_birth: date | None, by: str, currency: str | None = None) -> None:
    """Save a new player, with an empty account and committed seeds. The currency is by default the casino's."""
    now, currency = timekeeping.now(), known_or_default(currency)
    brand = brands.brand_for_new_player(user.brand_id)
    if date_of_birth:
        brands.require_of_age(brand, date_of_birth)
    remote_wallet = brand.slug if brand.is_remote and not user.is_guest else None
    if remote_wallet and not user.external_id:
        raise Invalid(
            "external_id", "This brand has its own wallet, which knows a player by their external id."
        )
    user.date_of_birth = date_of_birth
    save_new(user)
    seeds.create(user.id, now)
    cashier.open_account(user.id, currency, remote_wallet=remote_wallet)
    PlayerActivity.record(user.id, PlayerActivity.Kind.REGISTERED, by=by, currency=currency)
    returning.restrict(user)


def is_registration_open() -> bool:
    """Visitors join the default brand. If that has its own wallet, only the operator can open an account."""
    return bool(settings.CASINO_REGISTRATION) and not brands.find_brand(DEFAULT_BRAND).is_remote


def register(*, username: str, password: str, date_of_birth: date) -> tuple[User, str, datetime]:
    """Returns the player, and their first token with its expiry."""
    if not is_registration_open():
        raise Forbidden("Registration is closed. Accounts are opened by the casino's operator.")
    user = new_user(username, password)
    with transaction.atomic():
        add_player(user, date_of_birth=date_of_birth, by="player")
        if settings.CASINO_PLAY_MONEY:
            play_money.grant_starting_balance(user.id)
        return user, *tokens.issue(user.id)


def log_in(*, username: str, password: str) -> tuple[User, str, datetime]:
    user = passwords.check(username, password, staff=False)
    if user is None:
        raise Unauthenticated("The username or the password is wrong.")
    with transaction.atomic():
        if User.objects.select_for_update(no_key=True).get(id=user.id).password == user.password:
            passwords.forget_failures(user)
            return start_session(user, "password")
    # It changed while it was checked, and a change ends every session.
    return log_in(username=username, password=password)


@transaction.atomic
def log_in_with_code(code: str) -> tuple[User, str, datetime]:
    used = tokens.redeem_launch_code(code)
    if used is None:
        raise Unauthenticated("This link has been used or has expired. Open the game again.")
    return start_session(used.player, "launch_code", used.launch)


def find_player(player_id: str) -> User:
    if user := User.objects.filter(id=player_id, role=Role.PLAYER).first():
        return user
    raise NotFound("There is no such player.")


def match_player(name: str, brand: str | None = None) -> str | None:
    """Return the id of the player with this id, username or external id. Every `player` filter goes through here.

    With `brand`, only its players match. An id wins. A name that fits several players is refused.
    """
    if re.search(r"[\x00\ud800-\udfff]", name):
        raise Invalid("player", "A player is given by id, username or external id.")
    players = User.objects.filter(role=Role.PLAYER).values_list("id", flat=True)
    if brand:
        players = players.filter(brand=brands.find_brand(brand))
    known_as = Q(username_key=name_key(name)) | Q(external_id__in=[name, name.strip()])
    found = list(players.filter(id=name.strip())) or sorted(players.filter(known_as))
    if len(found) > 1:
        many, ids = "two" if len(found) == 2 else len(found), " or ".join(found[:5])
        raise Invalid("player", f"{name[:80]!r} names {many} players. Give the brand too, or the id: {ids}.")
    return found[0] if found else None


def start_session(user: User, method: str, launch: LaunchDetails | None = None) -> tuple[User, str, datetime]:
    User.objects.filter(id=user.id).update(last_login=timekeeping.now())
    PlayerActivity.record(user.id, PlayerActivity.Kind.LOGGED_IN, method=method)
    return user, *tokens.issue(user.id, launch)
