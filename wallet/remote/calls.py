"""One account's open calls in memory, and every change that can be made to them."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from datetime import datetime
from typing import Any

from django.db import transaction

from wallet.models import Account, WalletCall, WalletCallChange

State, Route = WalletCall.State, WalletCall.Route
Transaction = dict[str, Any]

_OF_THE_ROUND = ("wallet", "account", "currency", "table", "session", "round", "purpose", "hand")
_IN_FACTS = ("account", "currency", "round", "hand", "route", "transactions", "finished", "outcome")
_COLUMNS = ", ".join(f'"{field.column}"' for field in WalletCall._meta.concrete_fields)


def read_open(owner: str) -> list[WalletCall]:
    """Return an account's open calls, oldest first. It is plain SQL, since a bet runs it several times."""
    query = f'SELECT {_COLUMNS} FROM wallet_walletcall WHERE account = %s AND "is_open" ORDER BY id'
    return list(WalletCall.objects.raw(query, [owner]))


class OpenCalls:
    """Use it only while the account is locked. New calls are due at `send_at`."""

    def __init__(self, owner: str, now: datetime, send_at: datetime | None = None) -> None:
        self.now = now
        self.calls = read_open(owner)
        self._send_at = send_at or now
        self._changes: list[tuple[WalletCall, WalletCallChange]] = []

    def find(self, **wanted: object) -> list[WalletCall]:
        return [call for call in self.calls if all(getattr(call, k) == v for k, v in wanted.items())]

    def add(self, call: WalletCall) -> None:
        self.calls.append(call)
        self.record(call, call.state)

    def change(self, call: WalletCall, state: str) -> None:
        call.state, call.is_open = state, state in WalletCall.OPEN
        call.due_at = self.now if state == State.QUEUED else None
        self.record(call, state)

    def record(self, call: WalletCall, kind: str) -> None:
        fields = {name: deepcopy(getattr(call, name)) for name in _IN_FACTS}
        self._changes.append((call, WalletCallChange(kind=kind, at=self.now, **fields)))

    def queue(
        self,
        debit: WalletCall,
        route: str,
        transactions: list[Transaction],
        *,
        finished: bool,
        is_owed: bool = True,
    ) -> None:
        """Queue a call in the same round as `debit`."""
        self.add(
            WalletCall(
                **{name: getattr(debit, name) for name in _OF_THE_ROUND},
                route=route,
                transactions=transactions,
                finished=finished,
                is_owed=is_owed,
                request_key=None if is_owed else debit.request_key,
                state=State.QUEUED,
                created_at=self.now,
                due_at=self._send_at,
            )
        )

    def abandon(self, intent: WalletCall) -> None:
        """Give up a debit that may have reached the wallet. If it would have opened its round, that ends too."""
        self.change(intent, State.ABANDONED)
        rollbacks = rollbacks_of(intent.transactions)
        self.queue(intent, Route.ROLLBACK, rollbacks, finished=not intent.purpose, is_owed=False)

    def save(self) -> None:
        # In the order of their changes, since a round's calls are delivered in the order of their ids.
        for call in {id(call): call for call, _ in self._changes}.values():
            call.save()
        for call, fact in self._changes:
            fact.call = call.id
        WalletCallChange.objects.bulk_create(fact for _, fact in self._changes)
        self._changes = []


def id_for(kind: str, cause: str) -> str:
    """Return the id of a round's win, or of a bet's rollback. It starts with the same time as its cause's id.

    It is not random, so that a hand that ends a second time, after a restore, is not paid twice.
    """
    return cause[:14] + hashlib.sha256(f"{kind} {cause}".encode()).hexdigest()[:18]


def rollbacks_of(bets: Sequence[Transaction]) -> list[Transaction]:
    return [
        {
            "id": id_for("rollback", bet["id"]),
            "type": "rollback",
            "amount": bet["amount"],
            "original": bet["id"],
        }
        for bet in bets
    ]


def note_acceptance(call: WalletCall, remote_ids: dict[str, str], balance: int | None) -> None:
    """Keep the wallet's ids, and its balance unless that may be the old one that a repeated call is given."""
    call.transactions = [each | {"remote_id": remote_ids.get(each["id"], "")} for each in call.transactions]
    call.outcome = "Accepted."
    if call.attempts == 1 and balance is not None:
        note_balance(call.account, balance)


def note_balance(owner: str, balance: int) -> None:
    Account.objects.filter(owner=owner).update(remote_balance=balance)


@contextmanager
def changing(owner: str, now: datetime) -> Iterator[OpenCalls]:
    """Lock an account, and save the changes to its calls, in a transaction."""
    with transaction.atomic():
        Account.objects.select_for_update().values("owner").get(owner=owner)
        calls = OpenCalls(owner, now)
        yield calls
        calls.save()
