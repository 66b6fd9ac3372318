"""Which encryption keys are in use. A sealed value does not name its key, so each process records its own."""

import hmac
from collections import Counter
from itertools import chain

from django.conf import settings

from casino.operations.models import KeyInUse
from fairness import vault
from fairness.errors import WrongKey
from fairness.models import SeedPair


def check_keys() -> None:
    """Raise `WrongKey` if this process lacks a key in use. Otherwise record the key that it encrypts with."""
    ours = [_fingerprint(key) for key in settings.CASINO_ENCRYPTION_KEYS]
    recorded = set(KeyInUse.objects.values_list("fingerprint", flat=True))
    in_use = recorded or _keys_of_stored_seeds()
    if not in_use.issubset(ours):
        raise WrongKey
    KeyInUse.objects.bulk_create(map(KeyInUse, {*in_use, ours[0]} - recorded), ignore_conflicts=True)


def forget_older_keys() -> None:
    """Record that only the first key is in use. Call it once everything is sealed under that key."""
    first, _ = KeyInUse.objects.get_or_create(fingerprint=_fingerprint(settings.CASINO_ENCRYPTION_KEYS[0]))
    KeyInUse.objects.exclude(pk=first.pk).delete()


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
