"""Which encryption keys are in use. A sealed value does not name its key, so each process records its own."""

import hmac
from collections import Counter
from itertools import chain

from django.conf import settings
from django.db import transaction

from casino.operations.access_log import Action, record_key_change
from casino.operations.models import KeyInUse
from fairness import vault
from fairness.errors import WrongKey
from fairness.models import SeedPair, SigningKey


def check_keys() -> None:
    """Raise `WrongKey` if this process lacks a key in use. Otherwise record the key that it encrypts with."""
    ours = [_fingerprint(key) for key in settings.CASINO_ENCRYPTION_KEYS]
    recorded = set(KeyInUse.objects.values_list("fingerprint", flat=True))
    in_use = recorded or _keys_of_stored_seeds()
    if not in_use.issubset(ours):
        raise WrongKey
    KeyInUse.objects.bulk_create(map(KeyInUse, in_use - recorded), ignore_conflicts=True)
    if ours[0] not in in_use:
        _start_using(ours[0], is_rotation=bool(in_use))


def forget_older_keys() -> None:
    """Record that only the first key is in use. Call it once everything is sealed under that key."""
    first = _fingerprint(settings.CASINO_ENCRYPTION_KEYS[0])
    _start_using(first, is_rotation=KeyInUse.objects.exists())
    KeyInUse.objects.exclude(pk=first).delete()


def record_new_signing_key(instance: SigningKey, created: bool, **_: object) -> None:
    """Receive `post_save`. The casino's first key replaces none."""
    if created and SigningKey.objects.exclude(pk=instance.pk).exists():
        record_key_change(Action.KEY_ROTATED, f"The signing key's public half is now {instance.public_key}.")


@transaction.atomic
def _start_using(fingerprint: str, *, is_rotation: bool) -> None:
    _, is_new = KeyInUse.objects.get_or_create(fingerprint=fingerprint)
    if is_new and is_rotation:
        record_key_change(Action.KEY_ROTATED, "A new encryption key is in use.")


def _keys_of_stored_seeds() -> set[str]:
    """Find the keys of a database that has recorded none, by opening every seed."""
    pairs = SeedPair.objects.values_list("sealed_seed", "sealed_next_seed")
    found = Counter(map(vault.key_of, chain.from_iterable(pairs)))
    # A single seed that no key opens is taken for a damaged one.
    if found[None] > 1:
        raise WrongKey
    return {_fingerprint(key) for key in found if key}


def _fingerprint(key: str) -> str:
    return hmac.new(key.encode(), b"fingerprint", "sha256").hexdigest()
