"""What is wrong with a record. No message quotes a card of a deck, since `audit` knows unrevealed ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from casino.compliance.checker.state import State
from casino.journal.records import Record
from games.engine import codec
from games.engine.table_state import Event

_MAX_DIFFERENCES = 4


class Fault(Exception):
    """A broken rule. `entry` is the index of a transfer's entry, if the fault lies in one."""

    def __init__(self, detail: str, *, entry: int | None = None) -> None:
        super().__init__(detail)
        self.entry = entry


def require(condition: object, detail: str) -> None:
    if not condition:
        raise Fault(detail)


def expect(what: str, stated: object, due: object, *, entry: int | None = None) -> None:
    if stated != due:
        raise Fault(f"{what} is {stated}, but it should be {due}.", entry=entry)


def expect_event(stated: Event, due: Event, source: str) -> None:
    """Compare an event with the one that the engine gives. A release may change a clock, so deadlines are left out."""
    if stated == due:
        return
    require(type(stated) is type(due), f"It should be {codec.event_type(due)} {source}.")
    if {**vars(stated), "deadline": None} != {**vars(due), "deadline": None}:
        left, right = ({**codec.to_plain(event), "deadline": None} for event in (stated, due))
        raise Fault(f"It is wrong {source}: {'; '.join(islice(differences(left, right), _MAX_DIFFERENCES))}.")


def differences(stated: Any, due: Any, path: str = "") -> Iterator[str]:
    """Name each place where two JSON values differ. Only numbers are quoted."""
    if isinstance(stated, list) and isinstance(due, list) and len(stated) == len(due):
        stated, due = dict(enumerate(stated)), dict(enumerate(due))
    if isinstance(stated, dict) and isinstance(due, dict) and stated.keys() == due.keys():
        for key in due:
            yield from differences(stated[key], due[key], f"{path}.{key}".lstrip("."))
    elif stated != due:
        numbers = isinstance(stated, int) and isinstance(due, int)
        yield f"{path} is {stated}, not {due}" if numbers else f"{path} differs"


@dataclass
class Obligation:
    """The record that made a later one necessary, and what is wrong if that never comes."""

    position: int
    kind: str
    id: str
    at: datetime
    detail: str


class Obligations:
    """Records that must still come, such as the payment of a settled hand."""

    def __init__(self, state: State) -> None:
        self._open = state.map("obligations", Obligation)
        self._latest: datetime | None = None

    def add(self, key: str, record: Record, otherwise: str) -> None:
        self._open.put(key, Obligation(record.position, record.kind, record.id, record.at, otherwise))

    def meet(self, key: str) -> None:
        self._open.pop(key)

    def advance(self, record: Record) -> None:
        # After the clock has stepped back, a payment is dated later than its hand.
        if record.type not in ("settlement", "remote_bet", "remote_rollback", "remote_win"):
            self._latest = record.at

    def take_unmet(self, *, may_be_cut: bool) -> Iterator[Obligation]:
        """Yield and forget what is still owed.

        Records that `may_be_cut` can end inside a transaction, whose records all have one time. That one is excused.
        """
        for key, obligation in self._open.items():
            if not may_be_cut or obligation.at != self._latest:
                self._open.pop(key)
                yield obligation
