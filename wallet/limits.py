"""Loss, wager and deposit limits over rolling periods, as values."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from wallet.errors import NothingPending, StillCoolingOff

Kind = Literal["loss", "wager", "deposit"]
Period = Literal["day", "week", "month"]
Setter = Literal["player", "operator"]

KINDS: tuple[Kind, ...] = ("loss", "wager", "deposit")
PERIODS: dict[Period, timedelta] = {
    "day": timedelta(days=1),
    "week": timedelta(days=7),
    "month": timedelta(days=30),
}
COOLING_OFF = timedelta(hours=24)

Slot = tuple[Kind, Period]


@dataclass(frozen=True)
class Limit:
    by: Setter
    kind: Kind
    period: Period
    amount: int


@dataclass(frozen=True)
class Loosening:
    """A higher limit, or none (null), that waits for its confirmation."""

    by: Setter
    kind: Kind
    period: Period
    amount: int | None
    confirm_from: datetime


@dataclass(frozen=True)
class Limits:
    """The player and the operator each keep their own limits, so neither can lift the other's."""

    active: tuple[Limit, ...] = ()
    pending: tuple[Loosening, ...] = ()

    @staticmethod
    def from_plain(plain: object) -> "Limits":
        return _adapter().validate_python(plain)

    def to_plain(self) -> Any:
        return _adapter().dump_python(self, mode="json")

    def in_force(self) -> dict[Slot, int]:
        strictest_last = sorted(self.active, key=lambda limit: -limit.amount)
        return {(limit.kind, limit.period): limit.amount for limit in strictest_last}

    def changed(self, by: Setter, changes: Mapping[Slot, int | None], now: datetime) -> "Limits":
        """Tighten at once; anything looser only starts its wait."""
        active = {(limit.by, limit.kind, limit.period): limit.amount for limit in self.active}
        pending = {(wish.by, wish.kind, wish.period): wish for wish in self.pending}
        for (kind, period), amount in changes.items():
            key = (by, kind, period)
            if key in active and (amount is None or amount > active[key]):
                if key not in pending or pending[key].amount != amount:
                    pending[key] = Loosening(*key, amount, now + COOLING_OFF)
                continue
            pending.pop(key, None)
            if amount is not None:
                active[key] = amount
        return Limits(tuple(Limit(*key, amount) for key, amount in active.items()), tuple(pending.values()))

    def confirmed(self, by: Setter, now: datetime) -> "Limits":
        waiting = [wish for wish in self.pending if wish.by == by]
        if not waiting:
            raise NothingPending
        ripe = {(wish.by, wish.kind, wish.period): wish for wish in waiting if wish.confirm_from <= now}
        if not ripe:
            raise StillCoolingOff(min(wish.confirm_from for wish in waiting))
        kept = [limit for limit in self.active if (limit.by, limit.kind, limit.period) not in ripe]
        raised = [Limit(*key, wish.amount) for key, wish in ripe.items() if wish.amount is not None]
        return Limits((*kept, *raised), tuple(wish for wish in self.pending if wish not in ripe.values()))


@cache
def _adapter() -> TypeAdapter[Limits]:
    return TypeAdapter(Limits)
