"""Choosing a new password: Django's validators, a player's own change, and reset links."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from casino.accounts import passwords, tokens, users
from casino.accounts.actors import Actor, check_reason
from casino.accounts.hasher import normal_form
from casino.accounts.models import PlayerActivity, Token, User
from casino.core.errors import Forbidden, Invalid, Unauthenticated


@dataclass(eq=False)
class WeakPassword(Invalid):
    """`weaknesses` are the codes of Django's validators, such as `password_too_common`."""

    weaknesses: list[str]


def weaknesses_of(password: str, username: str) -> dict[str, str]:
    """Return what the validators object to, in English by code."""
    try:
        validate_password(normal_form(password), User(username=username))
    except ValidationError as error:
        return {fault.code or "": fault.messages[0] for fault in error.error_list}
    return {}


def require_strong(password: str, username: str, *, field: str) -> None:
    if found := weaknesses_of(password, username):
        raise WeakPassword(field, " ".join(found.values()), list(found))


def change_password(session: tokens.Session, *, old: str, new: str) -> None:
    """Change a player's password, and end their other sessions.

    Call it outside a transaction: a wrong `old` password must count towards the lock-out.
    """
    user = users.find_player(session.player)
    if not user.has_usable_password():
        raise Forbidden("This account has no password to change.")
    if passwords.check(user.username, old, staff=False) is None:
        raise Invalid("old_password", "This is not your password.")
    require_strong(new, user.username, field="new_password")
    hashed = make_password(new)
    with transaction.atomic():
        if _lock(user.id).password != user.password:
            raise Invalid("old_password", "The password has just been changed.")
        _store(user.id, hashed, method="old_password", keeping=session.digest)


@transaction.atomic
def issue_reset_code(actor: Actor, player: str, *, reason: str) -> tuple[str, datetime]:
    """Return a reset code and its expiry, and cancel any earlier code. Its holder can take over the account."""
    actor.require("manage")
    check_reason(reason)
    if users.find_player(player).is_guest:
        raise Forbidden("A guest cannot have a password.")
    Token.objects.filter(player=_lock(player), kind=Token.Kind.RESET).delete()
    code, expires_at = tokens.issue_reset_code(player)
    actor.record("password_reset_issued", f"player:{player}", reason=reason, after={"expires_at": expires_at})
    return code, expires_at


def reset_path(code: str) -> str:
    """The web client's address for a reset code. A fragment is not sent to the server, so it reaches no log."""
    return f"/#/reset/{code}"


def reset_password(*, code: str, new: str) -> tuple[User, str, datetime]:
    """Set a password by a reset code, end every session and log in. A weak password leaves the code unused."""
    used_up = Unauthenticated("This reset link has been used or has expired. Ask for a new one.")
    unused = tokens.unexpired(code, Token.Kind.RESET)
    user = User.objects.filter(id__in=unused.values("player")).first()
    if user is None:
        raise used_up
    require_strong(new, user.username, field="new_password")
    hashed = make_password(new)
    with transaction.atomic():
        _lock(user.id)
        if not unused.delete()[0]:
            raise used_up
        _store(user.id, hashed, method="reset_link")
        return users.start_session(user, "reset_link")


def _lock(player: str) -> User:
    return User.objects.select_for_update(no_key=True).get(id=player)


def _store(player: str, hashed: str, *, method: str, keeping: str = "") -> None:
    """Save a password's hash, end a lock-out, and revoke every token and code but the one with digest `keeping`."""
    User.objects.filter(id=player).update(password=hashed, failed_logins=0, locked_until=None)
    Token.objects.filter(player=player).exclude(digest=keeping).delete()
    PlayerActivity.record(player, PlayerActivity.Kind.PASSWORD_CHANGED, method=method)
