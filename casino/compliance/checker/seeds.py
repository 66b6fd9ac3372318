"""Rules for commitments, reveals and nonces."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from casino.compliance.checker.faults import Fault, Obligations, expect, require
from casino.compliance.checker.state import State
from casino.journal.records import CommitmentRecord, EventRecord, RevealRecord
from fairness.shuffle import BEACON_SCHEME, SCHEME, check_client_seed, commitment, shuffle
from games.engine.cards import Deck, cards_through
from games.engine.hand_state import Hand, HandDealt
from games.engine.rounds import combined_seed
from games.projections import table_stream

_DECKS_IN_MEMORY = 2048


@dataclass
class Seed:
    owner: str
    next_nonce: int = 0
    open_hand: str | None = None
    revealed_at: datetime | None = None


@dataclass
class Owner:
    """A player's or a table's commitments. `unrevealed` has their hashes, with the active one first."""

    committed: int = 0
    committed_at: datetime | None = None
    unrevealed: list[str] = field(default_factory=list)


class Seeds:
    """Only `complete` records can show that nothing lies between two nonces or two commitments."""

    def __init__(
        self,
        state: State,
        obligations: Obligations,
        find_seed: Callable[[str], str | None],
        *,
        complete: bool,
    ) -> None:
        self.by_hash = state.map("seeds", Seed)
        self.owners = state.map("seed_owners", Owner)
        # Decks stay out of the state, which may be stored.
        self._recent_deck = lru_cache(_DECKS_IN_MEMORY)(self._deck)
        self.lost = 0
        self._obligations = obligations
        self._find_seed = find_seed
        self._complete = complete

    def commit(self, record: CommitmentRecord) -> None:
        require(self.by_hash.get(record.id) is None, "This seed was committed before.")
        self.by_hash.put(record.id, Seed(record.owner))
        if self._complete:
            owner = self.owners.get(record.owner) or self.owners.put(record.owner, Owner())
            owner.committed, owner.committed_at = owner.committed + 1, record.at
            owner.unrevealed.append(record.id)
            expect("The commitment's number", record.number, owner.committed - 1)

    def reveal(self, record: RevealRecord) -> None:
        if self._complete or self.by_hash.get(record.id):
            seed = self._unrevealed(record.id)
            seed.revealed_at, in_turn = record.at, self._is_active(record.id, seed)
            if owner := self.owners.get(seed.owner):
                owner.unrevealed.remove(record.id)
            if hand := seed.open_hand:
                self._obligations.add(
                    f"ending {hand}", record, f"Hand {hand} is open, and its seed is revealed."
                )
            expect("The seed's owner", record.owner, seed.owner)
            require(in_turn, "The seed was revealed out of turn: the one before is not revealed.")
            if self._complete or record.hands < seed.next_nonce:
                expect("The number of hands that the seed dealt", record.hands, seed.next_nonce)
        # A seed that could not be decrypted is retired without its value, and its hands stay unverified.
        if record.server_seed:
            require(commitment(record.server_seed) == record.id, "The seed does not hash to its commitment.")
        else:
            self.lost += 1

    def deal(self, record: EventRecord, deal: HandDealt) -> None:
        source = deal.fairness
        seed = self._unrevealed(source.server_seed_hash)
        due, seed.next_nonce, seed.open_hand = seed.next_nonce, source.nonce + 1, deal.hand
        owner = deal.stakes[0].player if source.round_id is None else table_stream(deal.table)
        expect("The seed's owner", owner, seed.owner)
        in_turn = self._is_active(source.server_seed_hash, seed)
        require(in_turn, "Its seed was used out of turn: the one before is not revealed.")
        if self._complete or source.nonce < due:
            expect("The nonce", source.nonce, due)
        expect("The scheme", source.scheme, BEACON_SCHEME if source.beacon else SCHEME)
        _check_client_seeds(deal)

    def release(self, hand: Hand, ending: EventRecord) -> None:
        if (seed := self.by_hash.get(hand.deal.fairness.server_seed_hash)) and seed.open_hand == hand.id:
            seed.open_hand = None
            if seed.revealed_at:
                self._obligations.meet(f"ending {hand.id}")

    def check_still_secret(self, deal: HandDealt, record: EventRecord) -> None:
        """A reveal in the transaction that ends a hand may come just before the ending, with the same time."""
        seed = self.by_hash.get(deal.fairness.server_seed_hash)
        require(
            not seed or seed.revealed_at in (None, record.at), "The open hand's seed was already revealed."
        )

    def deck(self, deal: HandDealt) -> Deck | None:
        """Return the deck down to the last seat's cards, if its seed is known."""
        source, last_seat = deal.fairness, max([stake.seat for stake in deal.stakes])
        return self._recent_deck(source.server_seed_hash, source.client_seed, source.nonce, last_seat)

    def _deck(self, server_seed_hash: str, client_seed: str, nonce: int, last_seat: int) -> Deck | None:
        server_seed = self._find_seed(server_seed_hash)
        return shuffle(server_seed, client_seed, nonce, cards_through(last_seat)) if server_seed else None

    def _unrevealed(self, server_seed_hash: str) -> Seed:
        seed = self.by_hash.get(server_seed_hash)
        if seed is None:
            raise Fault("Its seed was not committed beforehand.")
        require(seed.revealed_at is None, "Its seed was already revealed.")
        return seed

    def _is_active(self, server_seed_hash: str, seed: Seed) -> bool:
        owner = self.owners.get(seed.owner) if self._complete else None
        return owner is None or owner.unrevealed[0] == server_seed_hash


def _check_client_seeds(deal: HandDealt) -> None:
    source = deal.fairness
    try:
        seeds = [check_client_seed(seed) for seed in source.client_seeds or [source.client_seed]]
    except ValueError as error:
        raise Fault(str(error)) from None
    if source.round_id is None:
        require(not source.client_seeds, "A solo hand has one client seed.")
        return
    expect("The round's table", source.round_id.rpartition("-")[0], deal.table)
    expect("The number of client seeds", len(source.client_seeds), len(deal.stakes) + bool(deal.bank))
    expect(
        "The combined client seed",
        source.client_seed,
        combined_seed(source.round_id, tuple(seeds), source.beacon),
    )
