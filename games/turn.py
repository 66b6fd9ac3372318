"""The one path of every command: with the stream locked, apply the engine's events, their money and seeds."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from fairness import draws, seeds
from fairness.models import Reveal
from fairness.seeds import Seeds
from games import money, rulesets, visibility
from games.damage import UNREADABLE_SEED, OutOfOrder
from games.engine import upkeep
from games.engine.cards import Deck
from games.engine.facts import Facts
from games.engine.hand import Dealing
from games.engine.hand_state import Hand, HandDealt, HandSettled, HandVoided
from games.engine.table import Command
from games.engine.table_state import Event, Table, WindowCancelled, WindowOpened
from games.projections import seed_owner
from games.store import Stream
from games.visibility import SeenHand
from wallet.books import Books
from wallet.ids import new_id


class Turn:
    def __init__(self, stream: Stream, seed: Seeds, books: Books) -> None:
        self.stream = stream
        self.now = books.now
        self.seed = seed
        self.books = books
        self._decks: dict[tuple[str, str, int], Deck] = {}
        self._reveal: Reveal | None = None

    @classmethod
    def on(cls, stream: Stream, now: datetime, *, newcomer: str | None = None) -> "Turn":
        """Take the remaining locks in their order, the seed and then the accounts."""
        if isinstance(stream.state, Hand):
            owner, players = seed_owner(stream.state), stream.state.players
        else:
            owner, players = stream.id, {seat.player for seat in stream.table.seats}
            if newcomer:
                players.add(newcomer)
        seed = seeds.lock(owner)
        if not seed.opens():
            raise OutOfOrder(stream.id if owner == stream.id else f"hand:{stream.id}", UNREADABLE_SEED)
        return cls(stream, seed, Books(players, now))

    def deck(self, client_seed: str, nonce: int) -> Deck:
        key = (self.seed.server_seed_hash, client_seed, nonce)
        if key not in self._decks:
            self._decks[key] = self.seed.deck(client_seed, nonce)
        return self._decks[key]

    def solo_dealing(self) -> Dealing:
        deal = self.stream.hand.deal
        return Dealing(
            rulesets.get(deal.ruleset), self.deck(deal.fairness.client_seed, deal.fairness.nonce), self.now
        )

    def apply(self, events: Sequence[Event]) -> None:
        for event in events:
            self.stream.add(event, self.now)
            money.follow(self.books, self.stream, event)
            self._follow_with_seed(event)

    def run(self, command: Command) -> None:
        """Give a table a command, with the table's own upkeep before and after."""
        self._keep_up()
        self.apply(command(self.stream.table, self._facts()))
        self._keep_up()

    def save(self) -> None:
        self.stream.save(self.now)
        self.books.save()

    def seen_by(self, viewer: str | None) -> SeenHand:
        """The hand that this turn dealt or played."""
        hand = self.stream.hand
        seen = visibility.see(
            hand,
            viewer,
            server_seed=self._reveal.server_seed if self._reveal else None,
            deck=lambda: self.deck(hand.deal.fairness.client_seed, hand.deal.fairness.nonce),
            available=lambda player: self.books.purse(player).available,
        )
        return replace(seen, last_event=self.stream.version)

    def _keep_up(self) -> None:
        while events := upkeep.next_step(self.stream.table, self._facts()):
            self.apply(events)

    def _facts(self) -> Facts:
        return Facts(
            now=self.now,
            new_hand_id=new_id(self.now),
            server_seed_hash=self.seed.server_seed_hash,
            nonce=self.seed.nonce,
            deck=self.deck,
            rules=rulesets.get,
            funds=lambda player: self.books.purse(player).trusting_the_debit(),
            beacon_chain=draws.chain_for,
            beacon_signature=draws.signature,
        )

    def _follow_with_seed(self, event: Event) -> None:
        state, owner = self.stream.state, self.seed.owner
        match event:
            case WindowOpened():
                self.seed = seeds.reserve(owner)
            case HandDealt() if isinstance(state, Table):
                self.seed = seeds.count_deal(owner)
            case HandSettled() | HandVoided() | WindowCancelled():
                max_hands = state.config.seed_rounds if isinstance(state, Table) else None
                self._reveal = seeds.release(self.seed, self.now, max_hands=max_hands)
                if self._reveal:
                    self.seed = seeds.read(owner)
