"""Opening a player's account, letting them in or out, and revealing their seed."""

from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest

from casino.accounts import brands, credentials
from casino.accounts.models import DEFAULT_BRAND, Brand
from casino.accounts.tokens import LAUNCH_CODE_LIFE
from casino.backoffice.display import local_time, url
from casino.backoffice.forms import ActionForm, Outcome, SecretForm, reason_field, username_field, validator
from casino.backoffice.pages.protection import blocks_on
from casino.backoffice.pages.seeds import reveal_outcome
from casino.core.currencies import exponents
from casino.operations import players
from games import timekeeping


def _site_of(request: HttpRequest) -> str:
    return settings.CASINO_PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


class AddPlayer(ActionForm):
    slug, label = "add", "Add a player"
    explanation = "The player has no password and no money yet. They come in by a login link."

    brand = forms.ChoiceField(
        initial=DEFAULT_BRAND, choices=lambda: Brand.objects.order_by("name").values_list("slug", "name")
    )
    username = username_field()
    date_of_birth = forms.DateField(
        input_formats=["%Y-%m-%d"],
        widget=forms.TextInput({"type": "date"}),
        help_text="They must have reached the brand's minimum age.",
    )
    external_id = forms.CharField(
        max_length=255, required=False, empty_value=None, help_text="Their id in your own system."
    )
    reason = reason_field(required=False)

    def set_up_fields(self) -> None:
        self.fields["currency"] = forms.ChoiceField(
            initial=self.currency,
            choices=[(code, code) for code in exponents()],
            help_text="It never changes.",
        )

    def clean_date_of_birth(self) -> Any:
        born = self.cleaned_data["date_of_birth"]
        if slug := self.cleaned_data.get("brand"):
            validator(partial(brands.require_of_age, brands.find_brand(slug)))(born)
        return born

    def clean_external_id(self) -> Any:
        external_id = self.cleaned_data["external_id"]
        if (
            external_id
            and brands.players_of(self.cleaned_data.get("brand", "")).filter(external_id=external_id).exists()
        ):
            raise forms.ValidationError("Another player of this brand has this external id.")
        return external_id

    def save(self) -> Outcome:
        player = players.create(self.actor, **self.cleaned_data)
        return Outcome(f"Added {player.username}.", url("players_detail", player.id))


class IssueLink(SecretForm):
    slug, label = "token", "Issue a login link"
    explanation = "Whoever has the link or the token can play as this player."

    reason = reason_field(required=False)

    def save_once(self) -> Outcome:
        token, expires_at, code = players.issue_token(self.actor, self.instance.id, **self.cleaned_data)
        site = _site_of(self.request)
        secret = {
            f"Login link, good once within {LAUNCH_CODE_LIFE.seconds // 60} minutes": f"{site}/?code={code}",
            f"API token, good until {local_time(expires_at)}": token,
        }
        return Outcome(f"The link and the token are ready. {blocks_on(self.instance)}", secret=secret)


class IssueResetLink(SecretForm):
    slug, label = "reset", "Issue a password reset link"
    explanation = "Whoever has the link can take over this account. Make sure that it is its owner who asks."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return "A guest cannot have a password." if instance.is_guest else None

    def save_once(self) -> Outcome:
        code, expires_at = credentials.issue_reset_code(self.actor, self.instance.id, **self.cleaned_data)
        link = _site_of(self.request) + credentials.reset_path(code)
        return Outcome(
            "The link is ready.", secret={f"Reset link, good once until {local_time(expires_at)}": link}
        )


class RevokeTokens(ActionForm):
    slug, label, right = "revoke", "Revoke tokens", "protect"
    explanation = "Logs the player out everywhere. They can log in again; to stop them playing, suspend them."

    def save(self) -> Outcome:
        return Outcome(
            f"Tokens revoked: {players.revoke_tokens(self.actor, self.instance.id, **self.cleaned_data)}."
        )


class LockOutForm(ActionForm):
    slug, label = "unlock", "End lock-out"
    explanation = "Too many failed logins locked this account. Make sure that it is its owner who asks."

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        is_locked = instance.locked_until and instance.locked_until > timekeeping.now()
        return None if is_locked else "This account is not locked out."


class EndLockOut(LockOutForm):
    right = "protect"

    def save(self) -> Outcome:
        players.end_lock_out(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome.unless(blocks_on(self.instance), "The player can log in again.")


class RevealSeed(ActionForm):
    slug, label, right = "reveal", "Reveal seed", "investigate"
    explanation = (
        "Retires the player's server seed and makes it public, so that every solo hand dealt from it can be checked."
        " If a hand is open, this happens when it ends."
    )

    def save(self) -> Outcome:
        return reveal_outcome(players.rotate_seed(self.actor, self.instance.id, **self.cleaned_data))
