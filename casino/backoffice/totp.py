"""One-time codes for staff. django-otp does the arithmetic; its own device model would keep secrets in clear."""

import base64
import re
import secrets
from urllib.parse import quote, urlencode

from django.conf import settings
from django.db import transaction
from django_otp.oath import TOTP

from casino.accounts.models import Authenticator
from fairness import vault
from games import timekeeping


def is_required() -> bool:
    return not settings.CASINO_PLAY_MONEY


def new_sealed_secret() -> str:
    return vault.seal(secrets.token_bytes(20))


def setup_key(sealed_secret: str) -> str:
    """The secret as it is typed into an app."""
    return base64.b32encode(vault.unseal(sealed_secret)).decode()


def setup_uri(sealed_secret: str, username: str) -> str:
    issuer = f"Casino {settings.CASINO_CURRENCY}"
    query = urlencode({"secret": setup_key(sealed_secret), "issuer": issuer}, quote_via=quote)
    return f"otpauth://totp/{quote(issuer)}:{quote(username)}?{query}"


def step_of(code: str, sealed_secret: str) -> int | None:
    """The time step that this code belongs to, if it is the current one or next to it."""
    digits = "".join(code.split())
    if not re.fullmatch("[0-9]{6}", digits):
        return None
    codes = TOTP(vault.unseal(sealed_secret))
    codes.time = timekeeping.now().timestamp()
    return int(codes.t()) if codes.verify(int(digits), tolerance=1) else None


def accept(authenticator: Authenticator, code: str) -> bool:
    """Of any number of logins with one code, one is accepted."""
    step = step_of(code, authenticator.sealed_secret)
    if step is None:
        return False
    return bool(Authenticator.objects.filter(id=authenticator.id, last_step__lt=step).update(last_step=step))


@transaction.atomic
def reseal_all() -> int:
    """Encrypt every secret under the first key. Returns how many there are."""
    authenticators = list(Authenticator.objects.select_for_update())
    for authenticator in authenticators:
        authenticator.sealed_secret = vault.reseal(authenticator.sealed_secret)
        authenticator.save(update_fields=["sealed_secret"])
    return len(authenticators)
