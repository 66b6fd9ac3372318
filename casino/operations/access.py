"""Staff accounts and API keys."""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.db import transaction

from casino.accounts import credentials, passwords, tokens, users
from casino.accounts.actors import RIGHTS, Actor, check_reason
from casino.accounts.models import ApiKey, Authenticator, Role, User
from casino.core.errors import Forbidden, Invalid, NotFound
from games import timekeeping


def create_staff(actor: Actor, *, username: str, password: str | None, role: str, reason: str = "") -> User:
    actor.require("manage")
    _check_role(role)
    return users.add_staff(users.new_user(username, password, role=role), by=actor, reason=reason)


def change_role(actor: Actor, staff_id: str, role: str, *, reason: str) -> None:
    actor.require("manage")
    _check_role(role)
    _change_account(actor, staff_id, "staff_role_changed", reason, "role", role)


def set_active(actor: Actor, staff_id: str, active: bool, *, reason: str) -> None:
    actor.require("manage")
    action = "staff_reactivated" if active else "staff_deactivated"
    _change_account(actor, staff_id, action, reason, "is_active", active)


def reset_password(actor: Actor, staff_id: str, password: str, *, reason: str) -> None:
    """Give a member of staff a new password, and end their lock-out."""
    actor.require("manage")
    check_reason(reason)
    _set_password(actor, staff_id, password, "staff_password_reset", reason)
    end_lock_out(actor, staff_id, reason=reason)


def change_own_password(user: User, *, old: str, new: str) -> None:
    """Change one's own password. A wrong `old` password counts towards the lock-out."""
    if passwords.check(user.username, old, staff=True) is None:
        raise Invalid("old_password", "This is not your password.")
    credentials.require_strong(new, user.username, field="password")
    _set_password(Actor.of(user), user.id, new, "staff_password_changed", "")


@transaction.atomic
def enrol_authenticator(user: User, sealed_secret: str, step: int) -> Authenticator:
    _lock_staff(user.id)
    if Authenticator.objects.filter(user=user).exists():
        raise Forbidden("You have an authenticator. To replace it, have an operator reset it.")
    before, after = {"authenticator": False}, {"authenticator": True}
    Actor.of(user).record("authenticator_enrolled", f"staff:{user.id}", before=before, after=after)
    return Authenticator.objects.create(user=user, sealed_secret=sealed_secret, last_step=step)


@transaction.atomic
def reset_authenticator(actor: Actor, staff_id: str, *, reason: str) -> None:
    """Remove someone's authenticator, which also ends their sessions."""
    actor.require("manage")
    check_reason(reason)
    if Authenticator.objects.filter(user=_lock_staff(staff_id)).delete()[0]:
        before, after = {"authenticator": True}, {"authenticator": False}
        actor.record("authenticator_reset", f"staff:{staff_id}", reason=reason, before=before, after=after)


@transaction.atomic
def end_lock_out(actor: Actor, staff_id: str, *, reason: str) -> None:
    actor.require("manage")
    check_reason(reason)
    user = _lock_staff(staff_id)
    passwords.forget_failures(user)
    if user.locked_until:
        before, after = {"locked_until": user.locked_until}, {"locked_until": None}
        actor.record("lock_out_ended", f"staff:{staff_id}", reason=reason, before=before, after=after)


def delete_expired_sessions() -> None:
    Session.objects.filter(expire_date__lte=timekeeping.now()).delete()


@transaction.atomic
def create_key(actor: Actor, *, name: str, role: str, reason: str = "") -> str:
    """Create an API key and return its secret, which cannot be read again."""
    actor.require("manage")
    if not (name.strip() and len(name) <= 80 and name.isprintable()):
        raise Invalid("name", "A key's name is 1 to 80 printable characters.")
    if role not in ApiKey.ROLES:
        raise Invalid("role", f"A key's role is one of: {', '.join(ApiKey.ROLES)}.")
    key, secret = tokens.new_key(name, role)
    actor.record("key_created", f"key:{key.id}", reason=reason, after={"role": role})
    return secret


@transaction.atomic
def revoke_key(actor: Actor, key_id: str, *, reason: str) -> None:
    actor.require("manage")
    check_reason(reason)
    if not ApiKey.objects.filter(id=key_id, revoked_at=None).update(revoked_at=timekeeping.now()):
        raise NotFound("There is no such key, or it is already revoked.")
    actor.record(
        "key_revoked", f"key:{key_id}", reason=reason, before={"revoked": False}, after={"revoked": True}
    )


def _check_role(role: str) -> None:
    if role not in RIGHTS:
        raise Invalid("role", f"A staff role is one of: {', '.join(RIGHTS)}.")


def _lock_staff(staff_id: str) -> User:
    staff = User.objects.exclude(role=Role.PLAYER).select_for_update(no_key=True)
    if user := staff.filter(id=staff_id).first():
        return user
    raise NotFound("There is no such member of staff.")


@transaction.atomic
def _change_account(actor: Actor, staff_id: str, action: str, reason: str, field: str, value: object) -> None:
    check_reason(reason)
    # All staff are locked, so that two operators cannot remove each other at once.
    list(User.objects.exclude(role=Role.PLAYER).select_for_update(no_key=True).order_by("id").values("id"))
    before = getattr(_lock_staff(staff_id), field)
    if before == value:
        return
    operators = User.objects.filter(role=Role.OPERATOR, is_active=True)
    if list(operators.values_list("id", flat=True)) == [staff_id]:
        raise Forbidden("This is the last active operator. Add another one first.")
    User.objects.filter(id=staff_id).update(**{field: value})
    actor.record(action, f"staff:{staff_id}", reason=reason, before={field: before}, after={field: value})
    if field == "is_active":
        # Or else a reactivation would bring their old sessions back to life.
        for session in Session.objects.all():
            if session.get_decoded().get(SESSION_KEY) == staff_id:
                session.delete()


def _set_password(actor: Actor, staff_id: str, password: str, action: str, reason: str) -> None:
    """Set and record a new password. It ends their sessions, which Django ties to the password's hash."""
    users.check_new_password(password)
    hashed = make_password(password)
    with transaction.atomic():
        User.objects.filter(id=_lock_staff(staff_id).id).update(password=hashed)
        actor.record(action, f"staff:{staff_id}", reason=reason)
