"""Has the engine decide each event of a hand again, from the true deck, and compares it with the stored one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from casino.compliance.audit.findings import Wrong, require
from casino.core.errors import Refusal
from fairness.shuffle import SCHEME
from games.engine import codec, upkeep
from games.engine import hand as hands
from games.engine.cards import Deck
from games.engine.hand_state import (
    CardsShown,
    ClockRestarted,
    DecisionMade,
    DeckSource,
    Hand,
    HandDealt,
    HandEvent,
    HandVoided,
)
from games.engine.rules import RuleSet
from games.engine.stakes import MAX_STAKE, Stake, open_stake
from games.engine.table import pace
from games.engine.table_config import TableConfig
from games.engine.table_state import BetPlaced, Checkpoint, Event, Table
from games.store import State, hand_of

# Whether a player could pay is the ledger's to show.
_ANY_FUNDS = 100 * MAX_STAKE
_MAX_DIFFERENCES = 4


class Referee:
    """Follows one stream."""

    def __init__(self, rules: Callable[[str], RuleSet], deck: Callable[[DeckSource], Deck | None]) -> None:
        self._rules = rules
        self._deck = deck
        # The engine decides a command's events together, and these have yet to be seen.
        self.owed: list[HandEvent] = []

    def check(self, state: State | None, event: Event, at: datetime) -> None:
        """Raise `Wrong` unless the event could have followed the state."""
        owed, self.owed = self.owed, []
        try:
            if not owed and isinstance(event, HandEvent):
                owed = self._decide(state, event, at)
            if owed:
                _expect(event, owed[0], "by the rules and the seed")
                self.owed = owed[1:]
            elif isinstance(event, BetPlaced) and isinstance(state, Table):
                stakes = tuple(self._stake(state.terms.ruleset, s, state.terms) for s in event.stakes)
                _expect(event, replace(event, stakes=stakes), "by the rules")
            elif isinstance(event, Checkpoint) and isinstance(state, Table):
                over = event.state.hand is None and state.phase != "playing"
                _expect(event, Checkpoint(replace(state, hand=None) if over else state), "by the replay")
        except Refusal as refusal:
            raise Wrong(f"breaks the rules: {refusal.detail}") from None

    def _decide(self, state: State | None, event: HandEvent, at: datetime) -> list[HandEvent]:
        hand = hand_of(state)
        if isinstance(event, HandDealt):
            require(hand is None or (hand.live and hand.status != "open"), "deals over another hand")
            dealing = self._dealing(state, event, at)
            return [self._deal(state, event, dealing)] if dealing else []
        if hand is None or hand.status != "open":
            raise Wrong("belongs to no open hand")
        dealing = self._dealing(state, hand.deal, at)
        return _next_events(dealing, hand, event) if dealing else []

    def _dealing(self, state: State | None, deal: HandDealt, at: datetime) -> hands.Dealing | None:
        """None if the seed is lost, which is a mismatch of its own."""
        rules, deck = self._rules(deal.ruleset), self._deck(deal.fairness)
        hand_pace = pace(state) if isinstance(state, Table) else hands.SOLO_PACE
        return None if deck is None else hands.Dealing(rules, deck, at, hand_pace)

    def _deal(self, state: State | None, event: HandDealt, dealing: hands.Dealing) -> HandDealt:
        source = event.fairness
        if isinstance(state, Table):
            require(state.phase == "betting", "deals without a betting window")
            require(event.ruleset == state.terms.ruleset, "is not under its table's rule set")
            due = upkeep.deck_source(state, source.server_seed_hash, source.nonce)
            return upkeep.deal_round(state, dealing, event.hand, due)
        return hands.deal(
            dealing,
            hand_id=event.hand,
            table=event.table,
            currency=event.currency,
            source=DeckSource(SCHEME, source.server_seed_hash, source.client_seed, source.nonce),
            stakes=[self._stake(event.ruleset, replace(event.stakes[0], seat=1, blind=False))],
            max_payout=event.max_payout,
        )

    def _stake(self, ruleset: str, stated: Stake, terms: TableConfig | None = None) -> Stake:
        return open_stake(
            self._rules(ruleset),
            seat=stated.seat,
            player=stated.player,
            bets=stated.bets,
            limits=terms.limits if terms else None,
            blind=stated.blind,
        )


def _next_events(dealing: hands.Dealing, hand: Hand, event: HandEvent) -> list[HandEvent]:
    players = {spot.seat: spot.player for spot in hand.spots}
    match event:
        case DecisionMade(timed_out=False):
            player = players.get(event.seat, "")
            return hands.act(
                dealing, hand, player=player, street=event.street, action=event.action, available=_ANY_FUNDS
            )
        case CardsShown():
            cards = [card for card in event.cards if card]
            return hands.show(dealing, hand, player=players.get(event.seat, ""), cards=cards) or [event]
        case HandVoided() | ClockRestarted():
            return [event]
        case _:
            return hands.time_out(dealing, hand)


def _expect(stated: Event, due: Event, source: str) -> None:
    if stated == due:
        return
    require(type(stated) is type(due), f"should be {codec.event_type(due)} {source}")
    # A release may change how long a clock runs, so a hand's deadlines are taken as they stand.
    found = [
        d for d in _differences("", codec.to_plain(stated), codec.to_plain(due)) if d != "deadline differs"
    ]
    require(not found, f"is wrong {source}: {'; '.join(found[:_MAX_DIFFERENCES])}")


def _differences(path: str, stated: Any, due: Any) -> Iterator[str]:
    """Only numbers are quoted, so that no card is."""
    if isinstance(stated, list) and isinstance(due, list) and len(stated) == len(due):
        stated, due = dict(enumerate(stated)), dict(enumerate(due))
    if isinstance(stated, dict) and isinstance(due, dict) and stated.keys() == due.keys():
        for key in due:
            yield from _differences(f"{path}.{key}".lstrip("."), stated[key], due[key])
    elif stated != due:
        numbers = isinstance(stated, int) and isinstance(due, int)
        yield f"{path} is {stated}, not {due}" if numbers else f"{path} differs"
