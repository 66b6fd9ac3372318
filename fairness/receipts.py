"""A receipt is a compact JWS, signed with Ed25519. Its `kid` is the signer's public key, in hex.

The same key signs exports. Neither signature can pass for the other: what a JWS signs is base64url text, and what
a manifest signs starts with `{`.
"""

import base64
import json
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from jwt.algorithms import OKPAlgorithm

ALGORITHM = "EdDSA"
TYPE = "receipt+jwt"
PATTERN = re.compile(r"eyJ[\w-]+\.eyJ[\w-]+\.[\w-]{86}(?![\w-])", re.ASCII)

_jws = jwt.PyJWS(algorithms=[ALGORITHM])
_compact_json = json.JSONEncoder(separators=(",", ":")).encode


@dataclass(frozen=True)
class Receipt:
    """What the holder of `key` signed, whoever that is."""

    key: str
    claims: dict[str, Any]


class BadReceipt(Exception):
    """The message says why."""


def key_id(key: Ed25519PublicKey) -> str:
    return key.public_bytes_raw().hex()


def sign(claims: dict[str, Any], key: Ed25519PrivateKey) -> str:
    return _sign(_compact_json(claims), key)


@lru_cache(maxsize=1024)
def _sign(payload: str, key: Ed25519PrivateKey) -> str:
    """A hand is often shown again with the same claims."""
    return _jws.encode(payload.encode(), key, ALGORITHM, _header_for(key))


@lru_cache(maxsize=16)
def _header_for(key: Ed25519PrivateKey) -> dict[str, str]:
    return {"kid": key_id(key.public_key()), "typ": TYPE}


def read(token: str) -> Receipt:
    """Check a receipt against the key that it names, or raise `BadReceipt`."""
    try:
        header = jwt.get_unverified_header(token) if PATTERN.fullmatch(token) else {}
        if header.get("typ") != TYPE or not re.fullmatch("[0-9a-f]{64}", header.get("kid", "")):
            raise BadReceipt("The receipt is damaged.")
        payload = _jws.decode(token, _public_key(header["kid"]), [ALGORITHM])
        return Receipt(header["kid"], json.loads(payload))
    except jwt.InvalidSignatureError:
        raise BadReceipt("The receipt was changed after it was signed.") from None
    except (jwt.PyJWTError, ValueError, RecursionError):
        raise BadReceipt("The receipt is damaged.") from None


def as_jwk(key: str) -> dict[str, str]:
    return {**OKPAlgorithm.to_jwk(_public_key(key), as_dict=True), "kid": key, "alg": ALGORITHM, "use": "sig"}


def key_of_jwk(x: str) -> str:
    """Return the key that a JWK's `x` spells, in hex."""
    return base64.urlsafe_b64decode(x + "=").hex()


def _public_key(key: str) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
