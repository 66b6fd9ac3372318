"""The life of a server seed: committed, active, revealed. An owner is a player or a table."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from fairness import vault
from fairness.errors import SeedInUse, WrongKey
from fairness.models import Commitment, Reveal, SeedPair
from fairness.shuffle import commitment, shuffle

MAX_AGE = timedelta(hours=24)

_COLUMNS = (
    "owner, server_seed_hash, next_server_seed_hash, client_seed, nonce, in_use, rotation_asked, sealed_seed"
)


@dataclass(frozen=True)
class Seeds:
    """An owner's seeds as they were read. The active one is decrypted only to shuffle."""

    owner: str
    server_seed_hash: str
    next_server_seed_hash: str
    client_seed: str
    nonce: int
    in_use: bool
    rotation_asked: str
    sealed_seed: str = field(repr=False)

    def deck(self, client_seed: str, nonce: int) -> tuple[str, ...]:
        return _recent_deck(_unseal(self.sealed_seed, self.server_seed_hash), client_seed, nonce)

    def opens(self) -> bool:
        """Return whether the active seed is undamaged. Raise `WrongKey` if other seeds cannot be opened either."""
        if _unseal_or_lose(self.sealed_seed, self.server_seed_hash):
            return True
        check_key()
        return False


@transaction.atomic
def create(owner: str, now: datetime) -> None:
    # Seeds sealed under a mistaken key would be lost when the setting is put right.
    check_key()
    active_hash, sealed = _commit(owner, 0, now)
    next_hash, sealed_next = _commit(owner, 1, now)
    SeedPair.objects.create(
        owner=owner,
        number=0,
        server_seed_hash=active_hash,
        sealed_seed=sealed,
        next_server_seed_hash=next_hash,
        sealed_next_seed=sealed_next,
        client_seed=secrets.token_hex(8),
        active_since=now,
    )


def check_key() -> None:
    """Raise `WrongKey` if the configured keys cannot open the stored seeds."""
    # Several, since one may be damaged.
    some = _select("LIMIT 5")
    if some and not any(_unseal_or_lose(seeds.sealed_seed, seeds.server_seed_hash) for seeds in some):
        raise WrongKey


def read(owner: str) -> Seeds:
    return _select("WHERE owner = %s", owner)[0]


def read_many(owners: Sequence[str]) -> dict[str, Seeds]:
    found = _select(f"WHERE owner IN ({', '.join(['%s'] * len(owners))})", *owners) if owners else []
    return {seeds.owner: seeds for seeds in found}


def lock(owner: str) -> Seeds:
    for_update = " FOR UPDATE" if connection.features.has_select_for_update else ""
    return _select(f"WHERE owner = %s{for_update}", owner)[0]


def choose_client_seed(owner: str, client_seed: str | None) -> str:
    """Keep a new client seed if there is one, and return the one in force."""
    if client_seed is None:
        return read(owner).client_seed
    return _update(owner, "client_seed = %s", client_seed)[0].client_seed


def draw(owner: str, client_seed: str | None) -> tuple[Seeds, int]:
    """Take a free seed and its next nonce for one hand, in a single step. It stays locked until the commit."""
    for seeds in _fetch(
        "UPDATE fairness_seedpair SET in_use = TRUE, nonce = nonce + 1, client_seed = COALESCE(%s, client_seed)"
        f" WHERE owner = %s AND NOT in_use RETURNING {_COLUMNS}",
        [client_seed, owner],
    ):
        return seeds, seeds.nonce - 1
    raise SeedInUse


def reserve(owner: str) -> Seeds:
    """Keep the seed from being revealed, before any hand is dealt from it."""
    return _update(owner, "in_use = TRUE")[0]


def count_deal(owner: str) -> Seeds:
    return _update(owner, "nonce = nonce + 1")[0]


def release(seeds: Seeds, now: datetime, *, max_hands: int | None = None) -> Reveal | None:
    """The hand of these locked seeds is over. Rotate if that was asked for meanwhile, or after `max_hands`."""
    _update(seeds.owner, "in_use = FALSE")
    worn_out = max_hands is not None and seeds.nonce >= max_hands
    reason = seeds.rotation_asked or (Reveal.Reason.ROUNDS if worn_out else "")
    return rotate(seeds.owner, reason, now) if reason else None


@transaction.atomic
def rotate(owner: str, reason: str, now: datetime) -> Reveal:
    """Reveal the active seed, promote the next and commit to a new next."""
    pair = SeedPair.objects.select_for_update().get(owner=owner)
    if pair.in_use:
        raise SeedInUse
    return _promote_next(pair, _unseal(pair.sealed_seed, pair.server_seed_hash), reason, now)


@transaction.atomic
def retire(owner: str, now: datetime) -> Reveal:
    """Rotate a seed whose hand was voided, or that is damaged, until the owner has two good ones.

    A seed that cannot be decrypted is lost: its reveal has an empty `server_seed`, and its hands stay unproven.
    """
    check_key()
    pair = SeedPair.objects.select_for_update().get(owner=owner)
    pair.in_use = False
    active = _unseal_or_lose(pair.sealed_seed, pair.server_seed_hash)
    reveal = _promote_next(pair, active, Reveal.Reason.OPERATOR, now)
    if not _unseal_or_lose(pair.sealed_seed, pair.server_seed_hash):
        _promote_next(pair, "", Reveal.Reason.OPERATOR, now)
    return reveal


def _promote_next(pair: SeedPair, server_seed: str, reason: str, now: datetime) -> Reveal:
    owner = pair.owner
    reveal = Reveal.objects.create(
        server_seed_hash=pair.server_seed_hash,
        owner=owner,
        server_seed=server_seed,
        hands=pair.nonce,
        reason=reason,
        at=now,
    )
    pair.number += 1
    pair.server_seed_hash, pair.sealed_seed = pair.next_server_seed_hash, pair.sealed_next_seed
    pair.next_server_seed_hash, pair.sealed_next_seed = _commit(owner, pair.number + 1, now)
    pair.nonce, pair.rotation_asked, pair.active_since = 0, "", now
    pair.save()
    return reveal


@transaction.atomic
def rotate_when_free(owner: str, reason: str, now: datetime) -> Reveal | None:
    """Rotate now, or as soon as the hand in play ends."""
    if not lock(owner).in_use:
        return rotate(owner, reason, now)
    _update(owner, "rotation_asked = %s", reason)
    return None


def aged_owners(now: datetime, *, at_most: int = 1000) -> list[str]:
    return list(_aged(now).values_list("owner", flat=True)[:at_most])


@transaction.atomic
def rotate_if_aged(owner: str, now: datetime) -> None:
    """No hand stays unverifiable for much more than a day."""
    if _aged(now).select_for_update().filter(owner=owner).exists():
        rotate_when_free(owner, Reveal.Reason.AGE, now)


def _aged(now: datetime) -> QuerySet[SeedPair]:
    return SeedPair.objects.filter(nonce__gt=0, active_since__lt=now - MAX_AGE, rotation_asked="")


def revealed(server_seed_hashes: Iterable[str]) -> dict[str, str]:
    """Those of these seeds that are public, by their hash."""
    if not (hashes := list(set(server_seed_hashes))):
        return {}
    # Plain SQL, since each bet at a live table is answered with the last hand.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT server_seed_hash, server_seed FROM fairness_reveal"
            f" WHERE server_seed_hash IN ({', '.join(['%s'] * len(hashes))}) AND server_seed <> ''",
            hashes,
        )
        return dict(cursor.fetchall())


def deck_of(owner: str, server_seed_hash: str, client_seed: str, nonce: int) -> tuple[str, ...]:
    """The deck of a hand that was dealt, whether its seed is revealed or not. It is secret until then."""
    seeds = read(owner)
    if seeds.server_seed_hash == server_seed_hash:
        return seeds.deck(client_seed, nonce)
    if server_seed := revealed([server_seed_hash]).get(server_seed_hash):
        return shuffle(server_seed, client_seed, nonce)
    raise WrongKey


def reseal_all() -> int:
    """Encrypt every stored seed under the first key, so that older keys can be dropped."""
    owners = list(SeedPair.objects.values_list("owner", flat=True))
    for owner in owners:
        with transaction.atomic():
            pair = SeedPair.objects.select_for_update().get(owner=owner)
            pair.sealed_seed, pair.sealed_next_seed = map(
                vault.reseal, (pair.sealed_seed, pair.sealed_next_seed)
            )
            pair.save()
    return len(owners)


def _commit(owner: str, number: int, now: datetime) -> tuple[str, str]:
    seed = secrets.token_hex(32)
    Commitment.objects.create(server_seed_hash=commitment(seed), owner=owner, number=number, at=now)
    return commitment(seed), vault.seal(seed.encode())


@lru_cache(maxsize=2048)
def _recent_deck(server_seed: str, client_seed: str, nonce: int) -> tuple[str, ...]:
    """Each decision in a hand, and each look at it, needs the same deck."""
    return shuffle(server_seed, client_seed, nonce)


def _unseal(sealed: str, server_seed_hash: str) -> str:
    seed = vault.unseal(sealed).decode()
    if commitment(seed) != server_seed_hash:
        raise ValueError(f"the stored seed does not match its commitment {server_seed_hash}")
    return seed


def _unseal_or_lose(sealed: str, server_seed_hash: str) -> str:
    try:
        return _unseal(sealed, server_seed_hash)
    except (WrongKey, ValueError):
        return ""


def _update(owner: str, changes: str, *values: Any) -> list[Seeds]:
    sql = f"UPDATE fairness_seedpair SET {changes} WHERE owner = %s RETURNING {_COLUMNS}"
    return _fetch(sql, [*values, owner])


def _select(clauses: str, *values: Any) -> list[Seeds]:
    return _fetch(f"SELECT {_COLUMNS} FROM fairness_seedpair {clauses}", values)


def _fetch(sql: str, parameters: Sequence[Any]) -> list[Seeds]:
    """Run plain SQL, since every deal and decision does, and the ORM has no `UPDATE ... RETURNING`."""
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return [Seeds(*row) for row in cursor.fetchall()]
