"""The casino's Ed25519 key, which signs receipts and exports, and the public keys that it has ever used."""

from functools import lru_cache
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.conf import settings
from django.db import transaction

from fairness import receipts
from fairness.models import SigningKey

# The keys that this process knows to be stored.
_stored: set[Ed25519PrivateKey] = set()


def private_key() -> Ed25519PrivateKey:
    return _derive(settings.CASINO_SIGNING_KEY)


def public_key() -> str:
    """Return the current public key, as 64 hex digits."""
    return receipts.key_id(private_key().public_key())


def public_keys() -> list[str]:
    """Return the current public key, and then the retired ones, newest first."""
    stored = SigningKey.objects.order_by("-id").values_list("public_key", flat=True)
    return list(dict.fromkeys([public_key(), *stored]))


def store_public_key() -> None:
    """Keep the current key on the published list, so that its receipts can be checked after it is replaced."""
    key = private_key()
    SigningKey.objects.get_or_create(public_key=public_key())
    transaction.on_commit(lambda: _stored.add(key))


def sign_receipt(claims: dict[str, Any]) -> str:
    key = private_key()
    if key not in _stored:
        store_public_key()
    return receipts.sign(claims, key)


@lru_cache(maxsize=16)
def _derive(secret: str) -> Ed25519PrivateKey:
    derivation = HKDF(SHA256(), length=32, salt=None, info=b"casino export signing key v1")
    return Ed25519PrivateKey.from_private_bytes(derivation.derive(secret.encode(errors="surrogateescape")))
