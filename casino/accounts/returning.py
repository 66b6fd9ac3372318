"""Blocks and limits follow a person whose details were erased or corrected, so that neither is a way out of them.

The person is known again by a keyed hash of their brand and external id, or of their username and date of birth.
"""

import hmac
import json
import secrets
from datetime import datetime, timedelta

from django.db import transaction

from casino.accounts.actors import CONSOLE
from casino.accounts.models import FingerprintKey, KeptRestriction, User, name_key
from fairness import vault
from games import timekeeping
from wallet import protection
from wallet.limits import Limits
from wallet.purse import lock_purses, read_purse

# An exclusion is kept until it ends. A suspension and a limit have no end of their own.
KEPT_FOR = timedelta(days=365)


def keep(user: User, *, excluded_until: datetime | None, suspended: bool, limits: Limits) -> datetime | None:
    """Keep restrictions for this user's identity. Return until when, or None if nothing had to be kept."""
    now = timekeeping.now()
    ends = [excluded_until or now, now + KEPT_FOR if suspended or limits.active else now]
    if (kept_until := max(ends)) <= now:
        return None
    key, _ = FingerprintKey.objects.get_or_create(
        id=1, defaults={"sealed_key": vault.seal(secrets.token_bytes(32))}
    )
    kept = {
        "excluded_until": excluded_until,
        "suspended": suspended,
        "limits": Limits(limits.active).to_plain(),
    }
    rows = [
        KeptRestriction(fingerprint=each, kept_until=kept_until, **kept) for each in _fingerprints(user, key)
    ]
    return kept_until if KeptRestriction.objects.bulk_create(rows) else None


def restrict(user: User) -> None:
    """Give an account what was kept for its identity. Call it after saving the user, which waits for an erasure."""
    if (key := FingerprintKey.objects.first()) is None:
        return
    now = timekeeping.now()
    waiting = KeptRestriction.objects.filter(fingerprint__in=_fingerprints(user, key), kept_until__gt=now)
    if not (found := list(waiting)):
        return
    before = protection.protection_of(lock_purses([user.id], now)[user.id])
    for kept in found:
        limits = Limits.from_plain(kept.limits)
        protection.tighten(
            user.id, limits, suspended=kept.suspended, excluded_until=kept.excluded_until, now=now
        )
    # The account holds them from now on. The record names no earlier account, which would identify it again.
    waiting.filter(id__in=[kept.id for kept in found]).delete()
    if (after := protection.protection_of(read_purse(user.id, now))) != before:
        CONSOLE.record("protection_carried_over", f"player:{user.id}", before=before, after=after)


def delete_expired() -> None:
    KeptRestriction.objects.filter(kept_until__lte=timekeeping.now()).delete()


@transaction.atomic
def reseal_all() -> int:
    """Encrypt the fingerprints' key, if there is one, under the first encryption key."""
    keys = list(FingerprintKey.objects.select_for_update())
    for key in keys:
        key.sealed_key = vault.reseal(key.sealed_key)
        key.save()
    return len(keys)


def _fingerprints(user: User, key: FingerprintKey) -> list[str]:
    identities = []
    if user.external_id:
        identities.append(["external id", user.brand_id, user.external_id])
    if user.date_of_birth:
        identities.append(["name", name_key(user.username), user.date_of_birth.isoformat()])
    secret = vault.unseal(key.sealed_key)
    return [hmac.new(secret, json.dumps(identity).encode(), "sha256").hexdigest() for identity in identities]
