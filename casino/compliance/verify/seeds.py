"""Commitments, reveals and nonces."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import IO

from casino.compliance.verify.faults import Fault, expect, require
from casino.compliance.verify.shelf import Shelf
from casino.journal.records import CommitmentRecord, RevealRecord
from fairness.shuffle import SCHEME, check_client_seed, combine_client_seeds, commitment, shuffle
from games.engine.cards import Deck
from games.engine.hand_state import HandDealt

# CSV doubles the quotes.
_SERVER_SEED = re.compile(rb'"server_seed""?:""?([0-9a-f]{64})"')
_CHUNK, _OVERLAP = 1024 * 1024, 100


@dataclass
class _Seed:
    owner: str
    number: int
    next_nonce: int = 0
    revealed_at: datetime | None = None


class Seeds:
    """Only a `complete` export can show that nothing lies between two nonces or two commitments."""

    def __init__(self, *, complete: bool) -> None:
        self._complete = complete
        self._public: Shelf[str] = Shelf()
        self._seeds: Shelf[_Seed] = Shelf()
        self._committed_and_revealed: Shelf[tuple[int, int]] = Shelf()
        self.shelves = (self._public, self._seeds, self._committed_and_revealed)

    def look_ahead(self, file: IO[bytes], size: int) -> None:
        """A seed is revealed after its hands. It is filed under its own hash, so it need not be trusted yet."""
        text = b""
        for _ in range(0, size, _CHUNK):
            if not (chunk := file.read(_CHUNK)):
                return
            text = text[-_OVERLAP:] + chunk
            for seed in map(bytes.decode, _SERVER_SEED.findall(text)):
                self._public.put(commitment(seed), seed)

    def commit(self, record: CommitmentRecord) -> None:
        require(self._seeds.get(record.id) is None, "This seed was committed before.")
        self._seeds.put(record.id, _Seed(record.owner, record.number))
        if self._complete:
            committed, revealed = self._committed_and_revealed.get(record.owner) or (0, 0)
            expect("The commitment's number", record.number, committed)
            self._committed_and_revealed.put(record.owner, (committed + 1, revealed))

    def reveal(self, record: RevealRecord) -> None:
        require(commitment(record.server_seed) == record.id, "The seed does not hash to its commitment.")
        if not self._complete and self._seeds.get(record.id) is None:
            return
        seed = self._active(record.id, record.owner)
        if self._complete or record.hands < seed.next_nonce:
            expect("The number of hands that the seed dealt", record.hands, seed.next_nonce)
        seed.revealed_at = record.at
        self._seeds.put(record.id, seed)
        if counts := self._committed_and_revealed.get(record.owner):
            self._committed_and_revealed.put(record.owner, (counts[0], counts[1] + 1))

    def deal(self, deal: HandDealt, owner: str) -> Deck | None:
        """The hand's deck, if its seed is revealed anywhere in the export."""
        source = deal.fairness
        expect("The scheme", source.scheme, SCHEME)
        _check_client_seeds(deal)
        seed = self._active(source.server_seed_hash, owner)
        if self._complete or source.nonce < seed.next_nonce:
            expect("The nonce", source.nonce, seed.next_nonce)
        seed.next_nonce = source.nonce + 1
        self._seeds.put(source.server_seed_hash, seed)
        server_seed = self._public.get(source.server_seed_hash)
        return shuffle(server_seed, source.client_seed, source.nonce) if server_seed else None

    def was_secret_until(self, deal: HandDealt, moment: datetime | None) -> bool:
        """A reveal that ends a hand's own transaction is written just before the ending, with the same time."""
        seed = self._seeds.get(deal.fairness.server_seed_hash)
        return seed is not None and seed.revealed_at in (None, moment)

    def _active(self, server_seed_hash: str, owner: str) -> _Seed:
        seed = self._seeds.get(server_seed_hash)
        if seed is None:
            raise Fault("Its seed was not committed beforehand.")
        expect("The seed's owner", owner, seed.owner)
        require(seed.revealed_at is None, "Its seed was already revealed.")
        if counts := self._committed_and_revealed.get(owner):
            require(
                seed.number == counts[1], "Its seed was used out of turn: the one before is not revealed."
            )
        return seed


def _check_client_seeds(deal: HandDealt) -> None:
    source = deal.fairness
    if source.round_id is None:
        check_client_seed(source.client_seed)
        return
    expect("The round's table", source.round_id.rpartition("-")[0], deal.table)
    expect("The number of client seeds", len(source.client_seeds), len(deal.stakes) + bool(deal.bank))
    seeds = [check_client_seed(seed) for seed in source.client_seeds]
    expect("The combined client seed", source.client_seed, combine_client_seeds(source.round_id, seeds))
