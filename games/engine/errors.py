"""The ways in which the rules refuse a command."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar


class Refusal(Exception):
    """A request that is turned down, and changes nothing.

    `code` is stable, and `status` is its HTTP status. A subclass that is a dataclass sends its fields to the
    client as named values, so that the client can word the refusal itself.
    """

    code: ClassVar[str]
    status: ClassVar[int] = 409

    @property
    def detail(self) -> str:
        """The refusal in English, for a developer."""
        return str(self)

    @property
    def values(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "message"}


@dataclass(eq=False)
class Invalid(Refusal):
    """A mistake in one field of the input."""

    code = "invalid"
    status = 400

    field: str
    message: str

    def __str__(self) -> str:
        return self.message


@dataclass(eq=False)
class StakeOutOfRange(Invalid):
    minimum: int
    maximum: int


@dataclass(eq=False)
class StakeNotAMultiple(Invalid):
    unit: int


@dataclass(eq=False)
class NumberOutOfRange(Invalid):
    minimum: float
    maximum: float


@dataclass(eq=False)
class BankBelowRake(Invalid):
    minimum: int


class NotFound(Refusal):
    code = "not_found"
    status = 404


class TooLarge(Refusal):
    code = "too_large"
    status = 413


class Unavailable(Refusal):
    code = "unavailable"
    status = 503


@dataclass(eq=False)
class CannotAffordRaise(Refusal):
    code = "insufficient_funds"

    action: str
    needed: int
    available: int

    def __str__(self) -> str:
        return f"{self.action} needs {self.needed} more minor units, and you have {self.available}."


@dataclass(eq=False)
class WrongStreet(Refusal):
    code = "wrong_street"

    street: str
    requested: str

    def __str__(self) -> str:
        return f"The hand is on the {self.street} street, not {self.requested}."


@dataclass(eq=False)
class DealTooSoon(Refusal):
    code = "too_soon"

    resets_at: datetime
    seconds: float

    def __str__(self) -> str:
        return f"This table deals again in {self.seconds} seconds."


@dataclass(eq=False)
class AlreadySeated(Refusal):
    code = "already_seated"

    table: str
    seat: int

    def __str__(self) -> str:
        return f"You already have seat {self.seat} at {self.table}. Leave it first."


@dataclass(eq=False)
class SeatTaken(Refusal):
    """`seat` is None when the table is full."""

    code = "seat_taken"

    seat: int | None

    def __str__(self) -> str:
        return "Every seat is taken." if self.seat is None else f"Seat {self.seat} is taken."


class IllegalAction(Refusal):
    code = "illegal_action"


class HandOpen(Refusal):
    code = "hand_open"


class HandOver(Refusal):
    code = "hand_over"


class NotSeated(Refusal):
    code = "not_seated"


class BettingClosed(Refusal):
    code = "betting_closed"


class NoBank(Refusal):
    code = "no_bank"


class TableClosed(Refusal):
    code = "table_closed"


class TableOccupied(Refusal):
    code = "table_occupied"


class TermsChanged(Refusal):
    code = "terms_changed"
