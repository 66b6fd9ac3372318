"""Staff accounts and API keys."""

import secrets
from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import update_session_auth_hash
from django.db.models import Exists, OuterRef
from django.http import HttpRequest

from casino.accounts.models import ApiKey, Authenticator, Role
from casino.backoffice import display
from casino.backoffice.columns import column, time_column
from casino.backoffice.display import local_time, url
from casino.backoffice.forms import (
    ActionForm,
    Outcome,
    SecretForm,
    reason_field,
    staff_of,
    username_field,
)
from casino.backoffice.model_admin import ReadOnlyAdmin
from casino.backoffice.models import StaffMember
from casino.backoffice.pages.player_actions import LockOutForm
from casino.operations import access
from games import timekeeping

_ROLES = {
    Role.SUPPORT: "Support: reads, and can suspend, exclude, limit, log out or unlock a player",
    Role.COMPLIANCE: "Compliance: reads and exports",
    Role.OPERATOR: "Operator: everything, including money, tables and staff",
}


def _role_field(roles: Sequence[Role] = tuple(_ROLES)) -> forms.ChoiceField:
    choices = [(role.value, text) for role, text in _ROLES.items() if role in roles]
    return forms.ChoiceField(choices=choices, widget=forms.RadioSelect({"class": "radiolist"}))


def _blocks_on(user: StaffMember) -> str:
    """Say what still keeps a member of staff from logging in. Empty if nothing does."""
    user.refresh_from_db()
    if not user.is_active:
        return "Their account is still deactivated."
    if user.locked_until and user.locked_until > timekeeping.now():
        return f"They are still locked out until {local_time(user.locked_until)}."
    return ""


class AddStaff(ActionForm):
    slug, label = "add", "Add a member of staff"
    explanation = "Their first password is made for them, and shown once."

    username = username_field()
    role = _role_field()
    reason = reason_field(required=False)

    def save(self) -> Outcome:
        password = secrets.token_hex(12)
        user = access.create_staff(self.actor, password=password, **self.cleaned_data)
        return Outcome(f"Added {user.username}.", url("staff_detail", user.id), {"Password": password})


class ChangeRole(ActionForm):
    slug, label = "role", "Change role"

    role = _role_field()

    def set_up_fields(self) -> None:
        self.initial["role"] = self.instance.role

    def save(self) -> Outcome:
        access.change_role(self.actor, self.instance.id, **self.cleaned_data)
        is_own = self.instance.id == staff_of(self.request).id
        return Outcome(
            f"{self.instance.username} has the {self.cleaned_data['role']} role.",
            url("index") if is_own else None,
        )


class ResetPassword(SecretForm):
    slug, label = "password", "Reset password"
    explanation = "Makes a new password, shown once. It ends their sessions, and any lock-out."

    def save_once(self) -> Outcome:
        password, user = secrets.token_hex(12), staff_of(self.request)
        access.reset_password(self.actor, self.instance.id, password, **self.cleaned_data)
        if self.instance.id == user.id:
            user.refresh_from_db()
            update_session_auth_hash(self.request, user)
        return Outcome.unless(
            _blocks_on(self.instance), "The password is reset.", secret={"Password": password}
        )


class ResetAuthenticator(ActionForm):
    slug, label = "authenticator", "Reset authenticator"
    explanation = "For a lost phone. It logs them out, and they set up a new one."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if instance.has_authenticator else "They have no authenticator."

    def save(self) -> Outcome:
        access.reset_authenticator(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome.unless(_blocks_on(self.instance), "The authenticator is removed.")


class EndLockOut(LockOutForm):
    def save(self) -> Outcome:
        access.end_lock_out(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome.unless(_blocks_on(self.instance), "The lock-out has ended.")


class Deactivate(ActionForm):
    slug, label, is_drastic = "deactivate", "Deactivate", True
    explanation = "Logs them out and keeps them out. The record of their actions stays."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if instance.is_active else "This account is already deactivated."

    def save(self) -> Outcome:
        access.set_active(self.actor, self.instance.id, False, **self.cleaned_data)
        return Outcome(f"{self.instance.username} is deactivated.")


class Reactivate(ActionForm):
    slug, label = "reactivate", "Reactivate"

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return "This account is active." if instance.is_active else None

    def save(self) -> Outcome:
        access.set_active(self.actor, self.instance.id, True, **self.cleaned_data)
        return Outcome.unless(_blocks_on(self.instance), f"{self.instance.username} is active again.")


@admin.display(description="Status")
def _status(user: Any) -> str:
    if user.is_active and user.locked_until and user.locked_until > timekeeping.now():
        return display.badge("locked_out")
    return display.badge("active" if user.is_active else "deactivated")


class StaffAdmin(ReadOnlyAdmin):
    slug, title, noun, right = "staff", "Staff", "Member of staff", "manage"
    list_display = (
        "username",
        "role",
        _status,
        column("has_authenticator", display.yes_or_no, "Authenticator"),
        time_column("last_login", "Last login"),
        time_column("created_at", "Added"),
    )
    ordering = ("username_key",)
    search_fields = ("username",)
    list_forms = (AddStaff,)
    object_forms = (ChangeRole, ResetPassword, ResetAuthenticator, EndLockOut, Reactivate, Deactivate)

    def get_queryset(self, request: HttpRequest) -> Any:
        staff = super().get_queryset(request).exclude(role=Role.PLAYER)
        return staff.annotate(has_authenticator=Exists(Authenticator.objects.filter(user=OuterRef("pk"))))

    def get_title(self, row: Any) -> str:
        return str(row.username)


class AddKey(SecretForm):
    slug, label = "add", "Create a key"

    name = forms.CharField(max_length=80, help_text="What will use it.")
    role = _role_field(ApiKey.ROLES)
    reason = reason_field(required=False)

    def save_once(self) -> Outcome:
        return Outcome(
            "The key is created.", secret={"API key": access.create_key(self.actor, **self.cleaned_data)}
        )


class RevokeKey(ActionForm):
    slug, label, is_drastic = "revoke", "Revoke key", True
    explanation = "The key stops working at once, for good."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return "This key is already revoked." if instance.revoked_at else None

    def save(self) -> Outcome:
        access.revoke_key(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The key is revoked.")


class KeyAdmin(ReadOnlyAdmin):
    slug, title, noun, right = "keys", "API keys", "API key", "manage"
    note = "For the operator API. Only a key's hash is kept, so a lost key is revoked and replaced."
    list_display = (
        "name",
        "role",
        column(
            "revoked_at", lambda revoked_at: display.badge("revoked" if revoked_at else "active"), "Status"
        ),
        time_column("created_at", "Created"),
        time_column("revoked_at", "Revoked"),
    )
    list_forms = (AddKey,)
    object_forms = (RevokeKey,)

    def get_title(self, row: Any) -> str:
        return str(row.name)
