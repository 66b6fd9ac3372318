"""Rules for a hand, from its deal to its payment."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from pydantic_core import to_json

from casino.compliance.checker import clocks, replay
from casino.compliance.checker.faults import Fault, Obligations, expect, require
from casino.compliance.checker.ledger import Ledger, check_payment
from casino.compliance.checker.seeds import Seeds
from casino.compliance.checker.state import State
from casino.journal.records import EventRecord, RulesetRecord, TransferRecord
from games.engine import codec
from games.engine.builtin import BUILT_IN
from games.engine.hand_state import (
    ClockRestarted,
    DecisionMade,
    Hand,
    HandDealt,
    HandEvent,
    HandSettled,
    HandVoided,
    StreetDealt,
    evolve,
)
from games.engine.rules import RuleSet
from games.projections import stream_of


@dataclass
class FollowedHand:
    """`number` is that of the hand's latest event."""

    hand: Hand
    number: int


class Play:
    """`counts` has the hands that were dealt, and those that ended as verified or with an unrevealed seed.

    Each of `on_ending` is called with a hand that has ended, and the record that ended it.
    """

    def __init__(self, state: State, obligations: Obligations, seeds: Seeds, ledger: Ledger) -> None:
        self.counts = Counter[str]()
        self.on_ending: list[Callable[[Hand, EventRecord], object]] = [
            seeds.release,
            ledger.expect_holds_to_end,
        ]
        self.open_hands = state.map("open_hands", FollowedHand)
        self._unpaid_hands = state.map("unpaid_hands", Hand)
        self._rulesets = state.map("rulesets", RuleSet)
        self._obligations = obligations
        self._seeds = seeds
        self._ledger = ledger

    def rules(self, slug: str) -> RuleSet:
        if rules := self._rulesets.get(slug):
            return rules
        raise Fault(f"The rule set {slug} was not published before this record.")

    def publish(self, record: RulesetRecord) -> None:
        rules, earlier = codec.from_json(RuleSet, to_json(record.data)), self._rulesets.get(record.id)
        self._rulesets.put(record.id, rules)
        expect("The rule set's slug", rules.slug, record.id)
        require(earlier is None, "This rule set was published before.")
        require(
            BUILT_IN.get(rules.slug, rules) == rules, f"The rule set differs from the built-in {rules.slug}."
        )

    def follow(self, record: EventRecord, event: HandEvent) -> None:
        if isinstance(event, HandDealt):
            self._deal(record, event)
            return
        followed = self.open_hands.get(record.hand or "")
        if followed is None:
            raise Fault(f"Hand {record.hand} was not dealt, or has already ended.")
        before, number = followed.hand, followed.number
        followed.hand, followed.number = evolve(before, event, record.at), record.number
        if followed.hand.status != "open":
            self._end(followed.hand, record)
        _check_place(record, before, number + 1)
        require(
            not before.dropped or isinstance(event, HandVoided), "It plays on without the beacon's round."
        )
        self._seeds.check_still_secret(before.deal, record)
        rules = self.rules(before.deal.ruleset)
        if isinstance(event, DecisionMade):
            replay.check_decision(rules, before, event)
            if event.timed_out:
                clocks.check_timeout(before, event, record.at)
        else:
            replay.check_cards(rules, before, event, self._seeds.deck(before.deal))
            if isinstance(event, StreetDealt | ClockRestarted) and not before.live:
                clocks.check_solo_clock(before, event, record.at)

    def check_exposure(self, record: EventRecord, _: HandSettled) -> None:
        """Limits are judged by holds, so a hold must state all that its bets could lose."""
        followed = self.open_hands.get(record.hand or "")
        spots = followed.hand.spots if followed else ()
        for spot in spots:
            if hold := self._ledger.account(spot.player).holds.get(record.stream):
                due = sum(each.exposure for each in spots if each.player == spot.player)
                expect(f"The exposure of player {spot.player}'s hold", hold["exposure"], due)

    def pay(self, record: TransferRecord) -> None:
        if record.type != "settlement":
            return
        hand = self._unpaid_hands.pop(record.hand or "")
        if hand is None:
            raise Fault(f"It pays hand {record.hand}, which is not settled or was paid before.")
        self._obligations.meet(f"payment {hand.id}")
        self._count(hand)
        check_payment(hand, record)

    def _deal(self, record: EventRecord, deal: HandDealt) -> None:
        require(deal.stakes, "A hand needs at least one seat.")
        require(self.open_hands.get(deal.hand) is None, "This hand was dealt before.")
        hand = evolve(None, deal, record.at)
        self.open_hands.put(deal.hand, FollowedHand(hand, record.number))
        self.counts["dealt"] += 1
        expect("The hand", record.hand, deal.hand)
        _check_place(record, hand, 1)
        replay.check_deal(self.rules(deal.ruleset), deal, self._seeds.deck(deal))
        if not hand.live:
            clocks.check_solo_clock(None, deal, record.at)

    def _end(self, hand: Hand, record: EventRecord) -> None:
        self.open_hands.pop(hand.id)
        if hand.status == "settled":
            self._unpaid_hands.put(hand.id, hand)
            self._obligations.add(f"payment {hand.id}", record, f"Hand {hand.id} was settled and never paid.")
        else:
            self._count(hand)
        for listener in self.on_ending:
            listener(hand, record)

    def _count(self, hand: Hand) -> None:
        self.counts["verified" if self._seeds.deck(hand.deal) else "unrevealed"] += 1


def _check_place(record: EventRecord, hand: Hand, solo_number: int) -> None:
    expect("The stream", record.stream, stream_of(hand))
    if not hand.live:
        expect("The event's number", record.number, solo_number)
