"""Follows each hand from its deal to its payment."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from pydantic_core import to_json

from casino.compliance.verify import replay
from casino.compliance.verify.faults import Fault, expect, require
from casino.compliance.verify.ledger import Ledger, check_payment
from casino.compliance.verify.seeds import Seeds
from casino.compliance.verify.shelf import Shelf
from casino.journal.records import EventRecord, RulesetRecord, TransferRecord
from games.engine import codec
from games.engine.builtin import BUILT_IN
from games.engine.cards import Deck
from games.engine.hand_state import Hand, HandDealt, HandEvent, evolve
from games.engine.rules import RuleSet
from games.engine.stakes import Stake
from games.engine.table_config import TableConfig
from games.engine.table_state import BetPlaced, BetWithdrawn, TableConfigured
from games.projections import seed_owner, stream_of


@dataclass(frozen=True)
class _Followed:
    """`position` and `number` are those of the hand's latest event."""

    hand: Hand
    deck: Deck | None
    position: int
    number: int


class Play:
    """`counts` has the hands that are verified, unrevealed and open."""

    def __init__(self, seeds: Seeds, ledger: Ledger, *, complete: bool) -> None:
        self.counts = Counter[str]()
        self._seeds = seeds
        self._ledger = ledger
        self._complete = complete
        self._rulesets: Shelf[RuleSet] = Shelf()
        self._hands: Shelf[_Followed] = Shelf()
        self._table_versions: Shelf[int] = Shelf()
        self._terms_offered: Shelf[bool] = Shelf()
        self._undealt_bets: Shelf[list[Stake]] = Shelf()
        self.shelves = (
            self._rulesets,
            self._hands,
            self._table_versions,
            self._terms_offered,
            self._undealt_bets,
        )

    def publish(self, record: RulesetRecord) -> None:
        rules = codec.from_json(RuleSet, to_json(record.data))
        expect("The rule set's slug", rules.slug, record.id)
        require(self._rulesets.get(rules.slug) is None, "This rule set was published before.")
        require(
            BUILT_IN.get(rules.slug, rules) == rules, f"The rule set differs from the built-in {rules.slug}."
        )
        self._rulesets.put(rules.slug, rules)

    def follow(self, record: EventRecord) -> None:
        event = codec.decode_event(record.type, record.version, to_json(record.data).decode())
        if self._complete and record.stream.startswith("table:"):
            expect("The event's number", record.number, (self._table_versions.get(record.stream) or 0) + 1)
            self._table_versions.put(record.stream, record.number)
        if isinstance(event, TableConfigured):
            self._terms_offered.put(_terms(event.config.slug, event.config), True)
        elif isinstance(event, BetPlaced | BetWithdrawn):
            others = [
                stake for stake in self._undealt_bets.get(record.stream) or () if stake.player != event.player
            ]
            self._undealt_bets.put(
                record.stream, [*others, *(event.stakes if isinstance(event, BetPlaced) else ())]
            )
        elif isinstance(event, HandDealt):
            self._deal(record, event)
        elif isinstance(event, HandEvent):
            self._continue(record, event)

    def pay(self, record: TransferRecord) -> None:
        followed = self._hands.pop(record.hand or "")
        if followed is None or followed.hand.status != "settled":
            raise Fault(f"It pays hand {record.hand}, which is not settled or was paid before.")
        check_payment(followed.hand, record)
        self._count(followed)

    def finish(self, last_moment: datetime | None) -> None:
        """The last position may fall inside a transaction, whose records all have the same time."""
        faults = []
        for followed in self._hands.values():
            hand = followed.hand
            self.counts["open"] += 1
            if hand.status == "settled" and hand.ended_at != last_moment:
                faults.append(Fault(f"Hand {hand.id} was settled and never paid.", followed.position))
            elif hand.status == "open" and not self._seeds.was_secret_until(hand.deal, last_moment):
                faults.append(Fault(f"Hand {hand.id} is open, and its seed is revealed.", followed.position))
            faults = sorted(faults, key=lambda fault: fault.position or 0)[:1]
        if faults:
            raise faults[0]
        for ending in self._ledger.hands_with_money_held():
            if ending.at != last_moment:
                raise Fault(f"Hand {ending.hand} ended, and money is still held for it.", ending.position)

    def _deal(self, record: EventRecord, deal: HandDealt) -> None:
        expect("The hand", record.hand, deal.hand)
        require(self._hands.get(deal.hand) is None, "This hand was dealt before.")
        require(deal.stakes, "A hand needs at least one seat.")
        hand = evolve(None, deal, record.at)
        expect("The stream", record.stream, stream_of(hand))
        if self._complete:
            offered = self._terms_offered.get(_terms(deal.table, deal))
            require(offered, "Its table never had this rule set, currency, cap and rake.")
        if self._complete and hand.live:
            placed = sorted(self._undealt_bets.pop(record.stream) or (), key=lambda stake: stake.seat)
            require(list(deal.stakes) == placed, "Its stakes are not the bets that were placed.")
        for player in sorted(hand.players):
            self._ledger.require_free_to_bet(player, record.at)
        deck = self._seeds.deal(deal, seed_owner(hand))
        replay.check_deal(self._rules(deal), deal, deck)
        self._hands.put(deal.hand, _Followed(hand, deck, record.position, record.number))

    def _continue(self, record: EventRecord, event: HandEvent) -> None:
        followed = self._hands.get(record.hand or "")
        if followed is None or followed.hand.status != "open":
            raise Fault(f"Hand {record.hand} was not dealt, or has already ended.")
        hand = followed.hand
        expect("The stream", record.stream, stream_of(hand))
        if not hand.live:
            expect("The event's number", record.number, followed.number + 1)
        require(
            self._seeds.was_secret_until(hand.deal, record.at), "The open hand's seed was already revealed."
        )
        replay.check_event(self._rules(hand.deal), hand, event, followed.deck)
        followed = _Followed(evolve(hand, event, record.at), followed.deck, record.position, record.number)
        if followed.hand.status != "open":
            self._ledger.expect_holds_to_end(hand, record)
        if followed.hand.status == "void":
            self._hands.pop(hand.id)
            self._count(followed)
        else:
            self._hands.put(hand.id, followed)

    def _rules(self, deal: HandDealt) -> RuleSet:
        if rules := self._rulesets.get(deal.ruleset):
            return rules
        raise Fault(f"The rule set {deal.ruleset} was not published before this hand.")

    def _count(self, followed: _Followed) -> None:
        self.counts["verified" if followed.deck else "unrevealed"] += 1


def _terms(table: str, terms: TableConfig | HandDealt) -> str:
    return repr((table, terms.ruleset, terms.currency, terms.max_payout, terms.rake))
