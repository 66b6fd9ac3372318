"""Transfers, holds and blocks: every balance is re-added, and every payment is compared with its hand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from casino.compliance.export.sheets import CASHIER, HOUSE
from casino.compliance.verify.faults import Fault, expect, require
from casino.compliance.verify.shelf import Shelf
from casino.journal.records import EventRecord, HoldRecord, ProtectionRecord, TransferEntry, TransferRecord
from games.engine.documents import Document
from games.engine.hand_state import Hand
from games.projections import bank_purpose

_OTHER_SIDE = {"grant": HOUSE, "adjustment": HOUSE, "deposit": CASHIER, "withdrawal": CASHIER}


class Standing(Document):
    balance: int
    entries: int
    limits: dict[str, object]
    suspended: bool
    excluded_until: str | None


class Balance(Document):
    """A line of a filtered export's balances."""

    player: str
    currency: str
    opening: Standing
    closing: Standing


@dataclass
class _Account:
    """`whole` says that the export has every entry of the account from here on."""

    whole: bool
    currency: str | None = None
    entries: int = 0
    balance: int = 0
    holds: dict[str, int] = field(default_factory=dict)
    protection: ProtectionRecord | None = None


class Ledger:
    def __init__(self, *, complete: bool) -> None:
        self._complete = complete
        self._accounts: Shelf[_Account] = Shelf()
        self._references: Shelf[bool] = Shelf()
        self._due_to_end: Shelf[EventRecord] = Shelf()
        self.shelves = (self._accounts, self._references, self._due_to_end)

    def open(self, line: Balance, *, whole: bool) -> None:
        self._accounts.put(
            line.player, _Account(whole, line.currency, line.opening.entries, line.opening.balance)
        )

    def close(self, line: Balance) -> None:
        account = self._account(line.player)
        if account.whole:
            expect("The number of entries at the close", line.closing.entries, account.entries)
            expect("The closing balance", line.closing.balance, account.balance)

    def transfer(self, record: TransferRecord) -> None:
        expect("The sum of the entries", sum(entry.amount for entry in record.entries), 0)
        if record.type != "settlement":
            sides = [(entry.kind, entry.account == _OTHER_SIDE.get(record.type)) for entry in record.entries]
            require(
                sides == [(record.type, False), (record.type, True)],
                f"These are not a {record.type}'s entries.",
            )
            goes_out = record.entries[0].amount < 0
            require(
                record.type == "adjustment" or goes_out == (record.type == "withdrawal"),
                f"A {record.type} cannot move money in this direction.",
            )
        if record.reference is not None:
            require(
                not self._references.get(record.reference), "Its reference was used for an earlier transfer."
            )
            self._references.put(record.reference, True)
        for entry in record.entries:
            if entry.account not in (HOUSE, CASHIER):
                self._post(entry, record.currency)

    def hold(self, record: HoldRecord) -> None:
        if record.type in ("placed", "changed"):
            self.require_free_to_bet(record.player, record.at)
        if not self._complete:
            return
        account = self._account(record.player)
        is_open = record.hold in account.holds
        require(is_open != (record.type == "placed"), f"The hold is {'already' if is_open else 'not'} open.")
        if record.type in ("settled", "released"):
            expect("The hold's amount", record.amount, account.holds.pop(record.hold))
            self._due_to_end.pop(f"{record.player} {record.purpose}")
        else:
            account.holds[record.hold] = record.amount
        self._accounts.put(record.player, account)

    def expect_holds_to_end(self, hand: Hand, ending: EventRecord) -> None:
        if not self._complete:
            return
        for player in hand.players:
            is_bank = hand.deal.bank is not None and hand.deal.bank.player == player
            self._due_to_end.put(
                f"{player} {bank_purpose(ending.stream) if is_bank else ending.stream}", ending
            )

    def hands_with_money_held(self) -> Iterator[EventRecord]:
        """The last event of each hand that ended while one of its holds did not."""
        return self._due_to_end.values()

    def protect(self, record: ProtectionRecord) -> None:
        account = self._account(record.player)
        if (earlier := account.protection) and earlier.excluded_until:
            require(
                record.excluded_until and record.excluded_until >= earlier.excluded_until,
                f"Player {record.player}'s exclusion was shortened (see record {earlier.position}).",
            )
        account.protection = record
        self._accounts.put(record.player, account)

    def require_free_to_bet(self, player: str, moment: datetime) -> None:
        protection = self._account(player).protection
        if protection and (block := protection.block_at(moment)):
            raise Fault(f"Player {player} bet while {block} (see record {protection.position}).")

    def _post(self, entry: TransferEntry, currency: str) -> None:
        account, whose = self._account(entry.account), f"Player {entry.account}'s"
        if entry.number is None or entry.balance is None:
            raise Fault(f"{whose} entry has no number or balance.")
        expect(f"{whose} currency", currency, account.currency or currency)
        if account.whole or entry.number <= account.entries + 1:
            expect(f"{whose} entry number", entry.number, account.entries + 1)
            expect(f"{whose} balance", entry.balance, account.balance + entry.amount)
        require(entry.balance >= 0, f"{whose} balance is negative.")
        account.currency, account.entries, account.balance = currency, entry.number, entry.balance
        self._accounts.put(entry.account, account)

    def _account(self, player: str) -> _Account:
        return self._accounts.get(player) or _Account(self._complete)


def check_payment(hand: Hand, record: TransferRecord) -> None:
    expect("The currency", record.currency, hand.deal.currency)
    bets = [
        (spot.player, spot.seat, name, bet.stake, bet.returned)
        for spot in hand.spots
        if spot.result
        for name, bet in spot.result.bets.items()
    ]
    if (bank := hand.deal.bank) and hand.bank_result:
        bets.append((bank.player, bank.seat, "bank", bank.amount, bank.amount + hand.bank_result.net))
    due = Counter[tuple[str, str, int | None, str | None]]()
    for player, seat, name, stake, returned in bets:
        due[player, "stake", seat, name] -= stake
        due[player, "return", seat, name] += returned
    due[HOUSE, "rake" if bank else "game", None, None] = -due.total()
    paid = Counter[tuple[str, str, int | None, str | None]]()
    for entry in record.entries:
        paid[entry.account, entry.kind, entry.seat, entry.bet] += entry.amount
    for key in (*due, *paid):
        account, kind, _, bet = key
        expect(f"The {bet or 'house'} {kind} of {account} in hand {hand.id}", paid[key], due[key])
