"""A hand's events, and the state that they add up to. Only public cards appear in either."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from games.engine.cards import Card
from games.engine.rules import Action, StreetName
from games.engine.settlement import Bank, BankResult, RakeStep, Result, StoredCapCover
from games.engine.stakes import Stake

HandStatus = Literal["open", "settled", "void"]
HoleCards = tuple[Card | None, Card | None]

FACE_DOWN: HoleCards = (None, None)


# Keeps a field out of stored JSON while it is None, so that what was stored without it is written the same.
OMIT_NONE = Field(exclude_if=lambda value: value is None)
TrueUnlessStated = Annotated[bool, Field(exclude_if=bool)]


@dataclass(frozen=True)
class BeaconRound:
    """The beacon's round that a table named at `named_at`. The last two are null unless it arrived."""

    chain: str
    round: int
    named_at: datetime
    signature: str | None
    randomness: str | None


@dataclass(frozen=True)
class DeckSource:
    """Everything but the server seed that decides a deck. Only a live round has a `round_id`."""

    scheme: str
    server_seed_hash: str
    client_seed: str
    nonce: int
    round_id: str | None = None
    client_seeds: tuple[str, ...] = ()
    beacon: Annotated[BeaconRound | None, OMIT_NONE] = None


@dataclass(frozen=True)
class HandDealt:
    """The cards are out. The hand is played under these terms, whatever changes later."""

    hand: str
    table: str
    ruleset: str
    currency: str
    fairness: DeckSource
    stakes: tuple[Stake, ...]
    street: StreetName
    board: tuple[Card, ...]
    deadline: datetime
    max_payout: int | None = None
    bank: Bank | None = None
    rake: tuple[RakeStep, ...] = ()
    max_payout_covers: StoredCapCover = "main"
    may_show: TrueUnlessStated = True


@dataclass(frozen=True)
class RoundDropped(HandDealt):
    """The beacon's round did not arrive. This uses up the nonce on a hand without cards, which is voided at once."""


@dataclass(frozen=True)
class DecisionMade:
    """A seat checked, folded or put `amount` on `bet`. `held` is its whole hold afterwards."""

    seat: int
    street: StreetName
    action: Action
    timed_out: bool
    bet: str | None
    amount: int
    held: int


@dataclass(frozen=True)
class StreetDealt:
    """The next street began; `board` is all that is face up."""

    street: StreetName
    board: tuple[Card, ...]
    deadline: datetime


@dataclass(frozen=True)
class CardsShown:
    """A player turned hole cards up; `cards` has all that they have shown, in place."""

    seat: int
    cards: HoleCards


@dataclass(frozen=True)
class ClockRestarted:
    """The service was down when a decision clock ran out, so it starts again."""

    deadline: datetime


@dataclass(frozen=True)
class SettledSeat:
    seat: int
    cards: tuple[Card, Card]
    result: Result


@dataclass(frozen=True)
class HandSettled:
    """The showdown: every card, and what every bet returned."""

    board: tuple[Card, ...]
    dealer: tuple[Card, Card]
    seats: tuple[SettledSeat, ...]
    bank: BankResult | None = None


@dataclass(frozen=True)
class HandVoided:
    """Staff cancelled an open hand. Every stake goes back, and no card is turned up."""

    reason: str


HandEvent = (
    HandDealt
    | RoundDropped
    | DecisionMade
    | StreetDealt
    | CardsShown
    | ClockRestarted
    | HandSettled
    | HandVoided
)


@dataclass(frozen=True)
class Decision:
    street: StreetName
    action: Action
    at: datetime
    timed_out: bool


@dataclass(frozen=True)
class Spot:
    seat: int
    player: str
    bets: dict[str, int]
    held: int
    exposure: int
    blind: bool
    decisions: tuple[Decision, ...] = ()
    cards: HoleCards = FACE_DOWN
    result: Result | None = None

    @property
    def folded(self) -> bool:
        return bool(self.decisions) and self.decisions[-1].action == "fold"


@dataclass(frozen=True)
class Hand:
    deal: HandDealt
    dealt_at: datetime
    spots: tuple[Spot, ...]
    street: StreetName
    board: tuple[Card, ...]
    deadline: datetime | None
    status: HandStatus = "open"
    clock_restarted: bool = False
    dealer: HoleCards = FACE_DOWN
    bank_result: BankResult | None = None
    ended_at: datetime | None = None
    void_reason: str | None = None

    @property
    def id(self) -> str:
        return self.deal.hand

    @property
    def live(self) -> bool:
        return self.deal.fairness.round_id is not None

    @property
    def dropped(self) -> bool:
        """Whether the hand has no deck, because the beacon's round did not arrive."""
        beacon = self.deal.fairness.beacon
        return beacon is not None and beacon.signature is None

    @property
    def players(self) -> set[str]:
        """Everyone with money in the hand, the bank included."""
        return {spot.player for spot in self.spots} | ({self.deal.bank.player} if self.deal.bank else set())

    def own_spot(self, player: str | None) -> Spot | None:
        """The spot whose cards this player sees and plays."""
        return next((spot for spot in self.spots if spot.player == player and not spot.blind), None)


Part = TypeVar("Part")


def evolve(hand: Hand | None, event: HandEvent, at: datetime) -> Hand:
    if isinstance(event, RoundDropped):
        # A checkpoint reads a hand's deal back as a plain `HandDealt`.
        event = HandDealt(**vars(event))
    if isinstance(event, HandDealt):
        spots = tuple(Spot(s.seat, s.player, s.bets, s.held, s.exposure, s.blind) for s in event.stakes)
        return Hand(event, at, spots, event.street, event.board, event.deadline)
    if hand is None:
        raise ValueError(f"{type(event).__name__} comes before any deal")
    match event:
        case DecisionMade():
            (spot,) = [spot for spot in hand.spots if spot.seat == event.seat]
            return _change_spot(
                hand,
                event.seat,
                bets={**spot.bets, event.bet: event.amount} if event.bet else spot.bets,
                held=event.held,
                decisions=(*spot.decisions, Decision(event.street, event.action, at, event.timed_out)),
            )
        case StreetDealt():
            return changed(
                hand, street=event.street, board=event.board, deadline=event.deadline, clock_restarted=False
            )
        case CardsShown():
            return _change_spot(hand, event.seat, cards=event.cards)
        case ClockRestarted():
            return changed(hand, deadline=event.deadline, clock_restarted=True)
        case HandSettled():
            seats = {seat.seat: seat for seat in event.seats}
            return changed(
                hand,
                status="settled",
                street="river",
                board=event.board,
                dealer=event.dealer,
                spots=tuple(
                    changed(s, cards=seats[s.seat].cards, result=seats[s.seat].result) for s in hand.spots
                ),
                bank_result=event.bank,
                deadline=None,
                ended_at=at,
            )
        case HandVoided():
            return changed(hand, status="void", void_reason=event.reason, deadline=None, ended_at=at)


def _change_spot(hand: Hand, seat: int, **changes: Any) -> Hand:
    return changed(hand, spots=tuple([changed(s, **changes) if s.seat == seat else s for s in hand.spots]))


def changed(part: Part, **changes: Any) -> Part:
    """As `dataclasses.replace`, at a third of its cost: play, the journal and the audit each replay every hand."""
    copy = object.__new__(type(part))
    object.__setattr__(copy, "__dict__", part.__dict__ | changes)
    return copy
