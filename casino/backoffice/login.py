"""Logging in with a password and a one-time code, and changing one's own."""

from typing import Any

import qrcode
from django import forms
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth import SESSION_KEY, update_session_auth_hash
from django.contrib.auth.password_validation import password_validators_help_text_html
from django.http import HttpRequest
from django.utils.safestring import mark_safe
from qrcode.image.svg import SvgPathFillImage

from casino.accounts import passwords
from casino.accounts.models import Authenticator, User
from casino.backoffice import totp
from casino.backoffice.forms import ActionForm, Outcome, staff_of
from casino.core.errors import Invalid, RateLimited
from casino.operations import access
from games import timekeeping

# The id of the authenticator whose code this session has shown.
VERIFIED = "authenticator"
_UNCONFIRMED = "sealed_totp_secret"


def code_field(**options: Any) -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "inputmode": "numeric"})
    return forms.CharField(label="Authenticator code", max_length=16, widget=widget, **options)


def password_field(label: str, autocomplete: str = "new-password", **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(
        label=label, strip=False, max_length=passwords.MAX_LENGTH, widget=widget, **options
    )


def authenticator_id(user: User) -> str | None:
    return Authenticator.objects.filter(user=user).values_list("id", flat=True).first()


class LoginForm(AdminAuthenticationForm):
    code = code_field(required=False, help_text="Leave it empty if you have not set one up.")

    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": "The username or the password is wrong.",
    }

    def clean(self) -> dict[str, Any]:
        try:
            cleaned = super().clean()
            if self.user_cache is not None and not self.errors:
                self._check_code(self.get_user(), cleaned["code"])
        except RateLimited as lock_out:
            raise forms.ValidationError(lock_out.detail) from None
        return cleaned

    def _check_code(self, user: Any, code: str) -> None:
        authenticator = Authenticator.objects.filter(user=user).first()
        if authenticator and not code:
            raise forms.ValidationError(
                "Enter your password again, with the code from your authenticator app."
            )
        if authenticator and not totp.accept(authenticator, code):
            passwords.count_failure(user)
            raise forms.ValidationError("The code is wrong, or has been used. Wait for the next one.")
        # Codes that were guessed side by side may have locked the account meanwhile.
        if User.objects.filter(id=user.id, locked_until__gt=timekeeping.now()).exists():
            raise forms.ValidationError("Too many failed logins. Try again later.")
        passwords.forget_failures(user)
        assert self.request is not None
        if SESSION_KEY in self.request.session:
            # Logging in over another session would empty it, and the mark below with it.
            self.request.session.flush()
        self.request.session[VERIFIED] = authenticator and authenticator.id


class Enrol(ActionForm):
    slug = "authenticator"
    label = "Set up an authenticator"
    submit_label = "Confirm"
    right = "read"
    page_template = "backoffice/enrol.html"

    reason = None
    code = code_field(help_text="The six digits that the app shows now.")

    def set_up_fields(self) -> None:
        self.sealed_secret = self.request.session.setdefault(_UNCONFIRMED, totp.new_sealed_secret())

    def get_page_context(self) -> dict[str, Any]:
        uri = totp.setup_uri(self.sealed_secret, staff_of(self.request).username)
        picture = qrcode.make(uri, image_factory=SvgPathFillImage).to_string(encoding="unicode")
        return {
            "qr_code": mark_safe(picture),
            "setup_key": totp.setup_key(self.sealed_secret),
            "is_required": totp.is_required(),
        }

    def save(self) -> Outcome:
        step = totp.step_of(self.cleaned_data["code"], self.sealed_secret)
        if step is None:
            raise Invalid("code", "The code is wrong. Check the time on your phone, and try the next one.")
        session = self.request.session
        session[VERIFIED] = access.enrol_authenticator(staff_of(self.request), self.sealed_secret, step).id
        del session[_UNCONFIRMED]
        return Outcome("Your authenticator is set up. From now on, logging in takes its code.")


class ChangePassword(ActionForm):
    slug = "password_change"
    label = "Change password"
    right = "read"

    reason = None
    old_password = password_field("Old password", "current-password")
    password = password_field(
        "New password",
        help_text=password_validators_help_text_html(),
        min_length=passwords.MIN_LENGTH,
    )
    again = password_field("New password again")

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")

    def save(self) -> Outcome:
        user = staff_of(self.request)
        access.change_own_password(
            user, old=self.cleaned_data["old_password"], new=self.cleaned_data["password"]
        )
        user.refresh_from_db()
        update_session_auth_hash(self.request, user)
        return Outcome("Your password is changed, and your other sessions have ended.")


def must_enrol(request: HttpRequest) -> bool:
    return totp.is_required() and not request.session.get(VERIFIED)
