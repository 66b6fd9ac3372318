"""Encryption at rest. The first of `CASINO_ENCRYPTION_KEYS` encrypts, and any of them decrypts."""

import base64
import hashlib
from contextlib import suppress
from functools import cache

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings

from fairness.errors import WrongKey


def seal(secret: bytes) -> str:
    return _cipher(tuple(settings.CASINO_ENCRYPTION_KEYS)).encrypt(secret).decode()


def unseal(sealed: str) -> bytes:
    try:
        return _cipher(tuple(settings.CASINO_ENCRYPTION_KEYS)).decrypt(sealed)
    except InvalidToken:
        raise WrongKey from None


def key_of(sealed: str) -> str | None:
    """Return the configured key that opens it, if any."""
    for key in settings.CASINO_ENCRYPTION_KEYS:
        with suppress(InvalidToken, ValueError):
            _cipher((key,)).decrypt(sealed)
            return str(key)
    return None


def reseal(sealed: str) -> str:
    """The same secret under the first key."""
    return seal(unseal(sealed))


@cache
def _cipher(keys: tuple[str, ...]) -> MultiFernet:
    return MultiFernet(
        [Fernet(base64.urlsafe_b64encode(hashlib.sha256(key.encode()).digest())) for key in keys]
    )
