"""From seeds to a deck. This is a stored format: it must never change."""

import hashlib
import hmac
import re
import struct
from collections.abc import Iterator, Sequence
from itertools import count

SCHEME = "hmac-sha256-v1"
# The same shuffle, with a beacon's line in the combined client seed.
BEACON_SCHEME = "hmac-sha256-drand-v1"
ORDERED_DECK = tuple(rank + suit for rank in "23456789TJQKA" for suit in "dhsc")
MAX_CLIENT_SEED_LENGTH = 64

_WORD_RANGE = 1 << 32
_CONTROL_OR_SURROGATE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def commitment(server_seed: str) -> str:
    return hashlib.sha256(server_seed.encode()).hexdigest()


def combine_client_seeds(round_id: str, client_seeds: Sequence[str]) -> str:
    """The client seed of a live round's deck, from each spot's seed in seat order."""
    return hashlib.sha256("\n".join([round_id, *client_seeds]).encode()).hexdigest()


def beacon_line(chain: str, number: int, randomness: str) -> str:
    """Return what follows the spots' seeds at a table with a beacon."""
    return f"drand:{chain}:{number}:{randomness}"


def check_client_seed(client_seed: str) -> str:
    """Return the seed exactly as given, or raise ValueError saying what is wrong with it."""
    if not 1 <= len(client_seed) <= MAX_CLIENT_SEED_LENGTH:
        raise ValueError(f"A client seed has 1 to {MAX_CLIENT_SEED_LENGTH} characters.")
    if _CONTROL_OR_SURROGATE.search(client_seed):
        raise ValueError("A client seed cannot contain control characters.")
    return client_seed


def shuffle(
    server_seed: str, client_seed: str, nonce: int, cards: int = len(ORDERED_DECK)
) -> tuple[str, ...]:
    """Return the deck, or only so many `cards` from its top."""
    words = _words(server_seed, client_seed, nonce)
    remaining = list(ORDERED_DECK)
    deck = []
    for left in range(len(remaining), 0, -1)[:cards]:
        scaled = next(words) * left
        # Without this discard, some cards would be slightly likelier than others.
        while scaled % _WORD_RANGE < _WORD_RANGE % left:
            scaled = next(words) * left
        deck.append(remaining.pop(scaled >> 32))
    return tuple(deck)


def _words(server_seed: str, client_seed: str, nonce: int) -> Iterator[int]:
    # `hmac.digest` would key itself anew, and hand the interpreter to another thread, for each block.
    keyed = hmac.new(server_seed.encode(), digestmod="sha256")
    for block in count():
        mac = keyed.copy()
        mac.update(f"{client_seed}:{nonce}:{block}".encode())
        yield from struct.unpack(">8I", mac.digest())
