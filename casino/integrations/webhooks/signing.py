"""Secrets, and the headers that the Standard Webhooks specification asks for."""

import base64
import hmac
import secrets
from datetime import datetime

from django.db import transaction

from casino.integrations.webhooks.models import Endpoint
from fairness import vault


def new_secret() -> tuple[str, str]:
    """Return a secret as the receiver gets it, and as it is stored."""
    key = secrets.token_bytes(32)
    return "whsec_" + base64.b64encode(key).decode(), vault.seal(key)


def headers(endpoint: Endpoint, webhook_id: str, body: bytes, now: datetime) -> dict[str, str]:
    """While an old secret overlaps the new one, there is a signature by each."""
    overlaps = endpoint.old_secret_until is not None and now < endpoint.old_secret_until
    sealed = (endpoint.sealed_secret, endpoint.sealed_old_secret if overlaps else None)
    timestamp = str(int(now.timestamp()))
    signed = f"{webhook_id}.{timestamp}.".encode() + body
    digests = [hmac.digest(vault.unseal(each), signed, "sha256") for each in sealed if each]
    return {
        "webhook-id": webhook_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(f"v1,{base64.b64encode(digest).decode()}" for digest in digests),
    }


@transaction.atomic
def reseal_all() -> int:
    """Encrypt every endpoint's secrets under the first key. Returns how many endpoints there are."""
    endpoints = list(Endpoint.objects.existing().select_for_update(no_key=True).order_by("id"))
    for endpoint in endpoints:
        endpoint.sealed_secret = endpoint.sealed_secret and vault.reseal(endpoint.sealed_secret)
        endpoint.sealed_old_secret = endpoint.sealed_old_secret and vault.reseal(endpoint.sealed_old_secret)
        endpoint.save(update_fields=["sealed_secret", "sealed_old_secret"])
    return len(endpoints)
