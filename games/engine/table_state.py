"""A table's events, and the state that they add up to."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from games.engine import hand_state
from games.engine.hand_state import (
    OMIT_NONE,
    BeaconRound,
    Hand,
    HandDealt,
    HandEvent,
    HandSettled,
    HandVoided,
    changed,
)
from games.engine.settlement import Bank
from games.engine.stakes import Stake
from games.engine.table_config import TableConfig

Phase = Literal["waiting", "betting", "drawing", "playing", "results"]


@dataclass(frozen=True)
class Offer:
    amount: int
    client_seed: str


@dataclass(frozen=True)
class Seat:
    """`stakes` is the undealt bet: the player's own spot first, then any extra ones."""

    number: int
    player: str
    idle_since: datetime
    rounds_sat_out: int = 0
    stakes: tuple[Stake, ...] = ()
    client_seed: str = ""
    offer: Offer | None = None


@dataclass(frozen=True)
class SeatSeed:
    seat: int
    client_seed: str


@dataclass(frozen=True)
class DrawingStarted:
    """The spots, seeds and nonce are fixed, and the table waits for a beacon round that is `due_at` a later time.

    At the `deadline` it gives up.
    """

    round_id: str
    server_seed_hash: str
    nonce: int
    client_seeds: tuple[SeatSeed, ...]
    stakes: tuple[Stake, ...]
    bank: Bank | None
    beacon: BeaconRound
    due_at: datetime
    deadline: datetime


@dataclass(frozen=True)
class Table:
    """`config` is the operator's latest word; `frozen` is what the current round was opened under."""

    config: TableConfig
    frozen: TableConfig | None = None
    phase: Phase = "waiting"
    phase_ends: datetime | None = None
    seats: tuple[Seat, ...] = ()
    rounds_dealt: int = 0
    button: int = 0
    bank: Bank | None = None
    bank_client_seed: str = ""
    hand: Hand | None = None
    drawing: Annotated[DrawingStarted | None, OMIT_NONE] = None

    @property
    def terms(self) -> TableConfig:
        return self.frozen or self.config

    @property
    def deadline(self) -> datetime | None:
        """When the phase that players see runs out."""
        return self.hand.deadline if self.hand and self.phase == "playing" else self.phase_ends

    @property
    def due(self) -> datetime | None:
        """When the table next acts by itself."""
        if self.phase == "waiting":
            return min((self.idle_until(seat) for seat in self.seats), default=None)
        return self.deadline

    @property
    def needs_bank(self) -> bool:
        """Whether an offer could take the button as soon as its player can cover it."""
        vacant = self.phase == "waiting" and self.config.status == "open" and self.bank is None
        return vacant and any(seat.offer for seat in self.seats)

    def idle_until(self, seat: Seat) -> datetime:
        return seat.idle_since + timedelta(seconds=self.config.clocks.idle)

    def seat_of(self, player: str | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.player == player), None)

    def holds_button(self, seat: Seat) -> bool:
        return self.bank is not None and self.bank.seat == seat.number

    @property
    def stakes(self) -> tuple[Stake, ...]:
        """Every undealt spot, in seat order."""
        return tuple(
            sorted((stake for seat in self.seats for stake in seat.stakes), key=lambda stake: stake.seat)
        )

    def occupants(self) -> dict[int, str]:
        """Who has each seat that is sat in, or that carries an extra spot's bet."""
        taken = {stake.seat: stake.player for stake in self.stakes}
        if self.hand and self.phase == "playing":
            taken |= {spot.seat: spot.player for spot in self.hand.spots}
        return taken | {seat.number: seat.player for seat in self.seats}


@dataclass(frozen=True)
class TableConfigured:
    """The table was created or changed. A round that has a bet keeps its terms."""

    config: TableConfig


@dataclass(frozen=True)
class PlayerSat:
    """A player took a seat."""

    seat: int
    player: str


@dataclass(frozen=True)
class PlayerLeft:
    """A player gave up their seat, or was stood up."""

    seat: int
    player: str
    reason: Literal["left", "sat_out", "idle"]


@dataclass(frozen=True)
class WindowOpened:
    """The first bet opened the betting window, and froze the terms, the server seed and the bank."""

    server_seed_hash: str
    deadline: datetime


@dataclass(frozen=True)
class BetPlaced:
    """A player placed or replaced their bet. Their own spot comes first."""

    seat: int
    player: str
    stakes: tuple[Stake, ...]
    client_seed: str


@dataclass(frozen=True)
class BetWithdrawn:
    """An undealt bet went back to its player."""

    seat: int
    player: str
    reason: Literal["withdrawn", "restricted", "window_cancelled"]


@dataclass(frozen=True)
class LastCallStarted:
    """Everyone has bet, so the window closes sooner."""

    deadline: datetime


CancelReason = Literal["no_bets", "service_down", "bank_lost", "table_closed"]


@dataclass(frozen=True)
class WindowCancelled:
    """The window closed without a deal, and used no round or nonce."""

    reason: CancelReason


@dataclass(frozen=True)
class WindowClosed:
    """The window closed with bets on the felt. The seats in `sat_out` had none."""

    sat_out: tuple[int, ...]


@dataclass(frozen=True)
class ResultsStarted:
    """The hand is over, and stays on show until the deadline."""

    deadline: datetime


@dataclass(frozen=True)
class RoundEnded:
    """The table is waiting for bets again."""


@dataclass(frozen=True)
class OfferChanged:
    """A player made or changed a standing offer to bank, or withdrew it (null)."""

    seat: int
    player: str
    offer: Offer | None


@dataclass(frozen=True)
class BankPosted:
    """A seat has the button, and its bank is held."""

    bank: Bank
    client_seed: str


@dataclass(frozen=True)
class BankReleased:
    """The bank went back to its holder without being played."""

    seat: int
    player: str


@dataclass(frozen=True)
class Checkpoint:
    """The table's whole state, so that replay can start here. It changes nothing."""

    state: Table


TableEvent = (
    TableConfigured
    | PlayerSat
    | PlayerLeft
    | WindowOpened
    | BetPlaced
    | BetWithdrawn
    | LastCallStarted
    | WindowCancelled
    | WindowClosed
    | DrawingStarted
    | ResultsStarted
    | RoundEnded
    | OfferChanged
    | BankPosted
    | BankReleased
    | Checkpoint
)
Event = TableEvent | HandEvent


def evolve(table: Table | None, event: Event, at: datetime) -> Table:
    if isinstance(event, Checkpoint):
        return event.state
    if isinstance(event, TableConfigured):
        return changed(table, config=event.config) if table else Table(event.config)
    if table is None:
        raise ValueError(f"{type(event).__name__} comes before the table exists")
    match event:
        case PlayerSat():
            seats = sorted((*table.seats, Seat(event.seat, event.player, at)), key=lambda seat: seat.number)
            return changed(table, seats=tuple(seats))
        case PlayerLeft():
            return changed(table, seats=tuple(seat for seat in table.seats if seat.number != event.seat))
        case WindowOpened():
            return changed(table, phase="betting", phase_ends=event.deadline, frozen=table.config)
        case BetPlaced():
            return _use_seed(
                _change_seat(table, event.seat, stakes=event.stakes), event.seat, event.client_seed
            )
        case BetWithdrawn():
            return _change_seat(table, event.seat, stakes=(), client_seed="")
        case LastCallStarted():
            return changed(table, phase_ends=event.deadline)
        case WindowCancelled():
            return changed(table, phase="waiting", phase_ends=None, frozen=None, drawing=None)
        case WindowClosed():
            counted = tuple(
                changed(seat, rounds_sat_out=seat.rounds_sat_out + 1 if seat.number in event.sat_out else 0)
                for seat in table.seats
            )
            return changed(table, seats=counted)
        case DrawingStarted():
            return changed(table, phase="drawing", phase_ends=event.deadline, drawing=event)
        case ResultsStarted():
            return changed(table, phase="results", phase_ends=event.deadline, frozen=None)
        case RoundEnded():
            rested = tuple(changed(seat, idle_since=at) for seat in table.seats)
            return changed(table, phase="waiting", phase_ends=None, seats=rested)
        case OfferChanged():
            table = _change_seat(table, event.seat, offer=event.offer)
            return _use_seed(table, event.seat, event.offer.client_seed) if event.offer else table
        case BankPosted():
            return changed(table, bank=event.bank, bank_client_seed=event.client_seed, button=event.bank.seat)
        case BankReleased():
            return changed(table, bank=None, bank_client_seed="")
        case HandDealt():
            return changed(
                table,
                phase="playing",
                phase_ends=None,
                drawing=None,
                seats=tuple(changed(seat, stakes=(), client_seed="") for seat in table.seats),
                rounds_dealt=table.rounds_dealt + 1,
                hand=hand_state.evolve(None, event, at),
            )
        case HandSettled() | HandVoided():
            return changed(
                table, hand=hand_state.evolve(table.hand, event, at), bank=None, bank_client_seed=""
            )
        case _:
            return changed(table, hand=hand_state.evolve(table.hand, event, at))


def _use_seed(table: Table, number: int, client_seed: str) -> Table:
    """A player has one client seed, so the latest counts for both their bet and their offer."""
    seat = next(seat for seat in table.seats if seat.number == number)
    return _change_seat(
        table,
        number,
        client_seed=client_seed if seat.stakes else "",
        offer=seat.offer and changed(seat.offer, client_seed=client_seed),
    )


def _change_seat(table: Table, number: int, **changes: Any) -> Table:
    return changed(
        table, seats=tuple(changed(s, **changes) if s.number == number else s for s in table.seats)
    )
