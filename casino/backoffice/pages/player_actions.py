"""Opening a player's account, letting them in or out, and revealing their seed."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone

from casino.accounts.tokens import LAUNCH_CODE_LIFE
from casino.backoffice.actions import Action, Done, Justified, MakesSecret, Noted
from casino.backoffice.display import url
from casino.backoffice.pages.seeds import revealed
from casino.operations import players


class AddPlayer(Noted):
    slug, label = "add", "Add a player"
    explanation = "The player has no password and no money yet. They come in by a login link."

    username = forms.CharField(max_length=64)
    date_of_birth = forms.DateField(
        input_formats=["%Y-%m-%d"], widget=forms.TextInput({"type": "date"}), help_text="18 or over."
    )
    external_id = forms.CharField(
        max_length=255, required=False, empty_value=None, help_text="Their id in your own system."
    )

    def run(self, **values: Any) -> Done:
        player = players.create(self.actor, **values)
        return Done(f"Added {player.username}.", url("players_detail", player.id))


class IssueLink(MakesSecret, Noted):
    slug, label = "token", "Issue a login link"
    explanation = "Whoever has the link or the token can play as this player."

    def make(self, **values: Any) -> Done:
        token, expires_at, code = players.issue_token(self.actor, self.target.id, **values)
        site = settings.CASINO_PUBLIC_URL or self.request.build_absolute_uri("/").rstrip("/")
        secret = {
            f"Login link, good once within {LAUNCH_CODE_LIFE.seconds // 60} minutes": f"{site}/?code={code}",
            f"API token, good until {expires_at:%Y-%m-%d %H:%M} UTC": token,
        }
        return Done("The link and the token are ready.", secret=secret)


class RevokeTokens(Justified):
    slug, label, right = "revoke", "Revoke tokens", "protect"
    explanation = "Logs the player out everywhere. They can log in again; to stop them playing, suspend them."

    def run(self, **values: Any) -> Done:
        return Done(f"Tokens revoked: {players.revoke_tokens(self.actor, self.target.id, **values)}.")


class EndsLockOut(Action):
    slug, label = "unlock", "End lock-out"
    explanation = "Too many failed logins locked this account. Make sure that it is its owner who asks."

    @classmethod
    def obstacle(cls, target: Any) -> str | None:
        is_locked = target.locked_until and target.locked_until > timezone.now()
        return None if is_locked else "This account is not locked out."


class EndLockOut(EndsLockOut, Justified):
    right = "protect"

    def run(self, **values: Any) -> Done:
        players.end_lock_out(self.actor, self.target.id, **values)
        return Done("The player can log in again.")


class RevealSeed(Justified):
    slug, label = "reveal", "Reveal seed"
    explanation = (
        "Retires the player's server seed and makes it public, so that every solo hand dealt from it can be checked."
        " If a hand is open, this happens when it ends."
    )

    def run(self, **values: Any) -> Done:
        return revealed(players.rotate_seed(self.actor, self.target.id, **values))
