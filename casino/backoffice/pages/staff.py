"""Staff accounts and API keys."""

import secrets
from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib.auth import update_session_auth_hash
from django.utils import timezone

from casino.accounts.models import ApiKey, Authenticator, Role
from casino.backoffice import display
from casino.backoffice.actions import Done, Justified, MakesSecret, Noted, staff_of
from casino.backoffice.columns import Column, at
from casino.backoffice.display import url
from casino.backoffice.listing import Listing, Rows
from casino.backoffice.models import StaffMember
from casino.backoffice.pages.player_actions import EndsLockOut
from casino.operations import access

_ROLES = {
    Role.SUPPORT: "Support: reads, and can suspend, exclude, limit, log out or unlock a player",
    Role.COMPLIANCE: "Compliance: reads and exports",
    Role.OPERATOR: "Operator: everything, including money, tables and staff",
}


def _role_field(roles: Sequence[Role] = tuple(_ROLES)) -> forms.ChoiceField:
    choices = [(role.value, text) for role, text in _ROLES.items() if role in roles]
    return forms.ChoiceField(choices=choices, widget=forms.RadioSelect({"class": "radiolist"}))


class AddStaff(Noted):
    slug, label = "add", "Add a member of staff"
    explanation = "Their first password is made for them, and shown once."

    username = forms.CharField(max_length=64)
    role = _role_field()

    def run(self, **values: Any) -> Done:
        password = secrets.token_hex(12)
        user = access.create_staff(self.actor, password=password, **values)
        return Done(f"Added {user.username}.", url("staff_detail", user.id), {"Password": password})


class ChangeRole(Justified):
    slug, label = "role", "Change role"

    role = _role_field()

    def prepare(self) -> None:
        self.initial["role"] = self.target.role

    def run(self, **values: Any) -> Done:
        access.change_role(self.actor, self.target.id, **values)
        is_own = self.target.id == staff_of(self.request).id
        return Done(
            f"{self.target.username} has the {values['role']} role.", url("index") if is_own else None
        )


class ResetPassword(MakesSecret, Justified):
    slug, label = "password", "Reset password"
    explanation = "Makes a new password, shown once, and ends their sessions."

    def make(self, **values: Any) -> Done:
        password, user = secrets.token_hex(12), staff_of(self.request)
        access.reset_password(self.actor, self.target.id, password, **values)
        if self.target.id == user.id:
            user.refresh_from_db()
            update_session_auth_hash(self.request, user)
        return Done("The password is reset.", secret={"Password": password})


class ResetAuthenticator(Justified):
    slug, label = "authenticator", "Reset authenticator"
    explanation = "For a lost phone. It logs them out, and they set up a new one."

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        return None if target.has_authenticator else "They have no authenticator."

    def run(self, **values: Any) -> Done:
        access.reset_authenticator(self.actor, self.target.id, **values)
        return Done("The authenticator is removed.")


class EndLockOut(EndsLockOut, Justified):
    def run(self, **values: Any) -> Done:
        access.end_lock_out(self.actor, self.target.id, **values)
        return Done(f"{self.target.username} can log in again.")


class Deactivate(Justified):
    slug, label, is_drastic = "deactivate", "Deactivate", True
    explanation = "Logs them out and keeps them out. The record of their actions stays."

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        return None if target.is_active else "This account is already deactivated."

    def run(self, **values: Any) -> Done:
        access.set_active(self.actor, self.target.id, False, **values)
        return Done(f"{self.target.username} is deactivated.")


class Reactivate(Justified):
    slug, label = "reactivate", "Reactivate"

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        return "This account is active." if target.is_active else None

    def run(self, **values: Any) -> Done:
        access.set_active(self.actor, self.target.id, True, **values)
        return Done(f"{self.target.username} is active again.")


def _standing(user: Any) -> str:
    if user.is_active and user.locked_until and user.locked_until > timezone.now():
        return display.badge("locked_out")
    return display.badge("active" if user.is_active else "deactivated")


class Staff(Listing):
    slug, title, noun, right = "staff", "Staff", "Member of staff", "manage"
    columns = (
        Column("username"),
        Column("role", display.words),
        Column("", _standing, "Status"),
        Column("has_authenticator", display.yes_or_no, "Authenticator"),
        at("last_login", "Last login"),
        at("created_at", "Added"),
    )
    order = "username_key"
    list_actions = (AddStaff,)
    row_actions = (ChangeRole, ResetPassword, ResetAuthenticator, EndLockOut, Reactivate, Deactivate)

    def rows(self) -> Rows:
        return StaffMember.objects.exclude(role=Role.PLAYER)

    def complete(self, rows: Sequence[Any]) -> None:
        enrolled = set(Authenticator.objects.values_list("user", flat=True))
        for user in rows:
            user.has_authenticator = user.id in enrolled

    def name_of(self, row: Any) -> str:
        return str(row.username)


class AddKey(MakesSecret, Noted):
    slug, label = "add", "Create a key"

    name = forms.CharField(max_length=80, help_text="What will use it.")
    role = _role_field(ApiKey.ROLES)

    def make(self, **values: Any) -> Done:
        return Done("The key is created.", secret={"API key": access.create_key(self.actor, **values)})


class RevokeKey(Justified):
    slug, label, is_drastic = "revoke", "Revoke key", True
    explanation = "The key stops working at once, for good."

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        return "This key is already revoked." if target.revoked_at else None

    def run(self, **values: Any) -> Done:
        access.revoke_key(self.actor, self.target.id, **values)
        return Done("The key is revoked.")


class Keys(Listing):
    slug, title, noun, right = "keys", "API keys", "API key", "manage"
    note = "For the operator API. Only a key's hash is kept, so a lost key is revoked and replaced."
    columns = (
        Column("name"),
        Column("role", display.words),
        Column(
            "revoked_at", lambda revoked_at: display.badge("revoked" if revoked_at else "active"), "Status"
        ),
        at("created_at", "Created"),
        at("revoked_at", "Revoked"),
    )
    list_actions = (AddKey,)
    row_actions = (RevokeKey,)

    def name_of(self, row: Any) -> str:
        return str(row.name)
