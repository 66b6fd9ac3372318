"""Rules for transfers, holds and blocks. Every balance is added up again."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from casino.compliance.checker.faults import Fault, Obligations, expect, require
from casino.compliance.checker.state import State
from casino.compliance.export.sheets import CASHIER, HOUSE, HOUSE_ACCOUNTS, REMOTE
from casino.journal.records import EventRecord, HoldRecord, ProtectionRecord, TransferEntry, TransferRecord
from games.engine.hand_state import Hand, HandDealt
from games.engine.table_state import DrawingStarted
from games.projections import bank_purpose

_OTHER_SIDE = {
    **dict.fromkeys(("grant", "adjustment"), HOUSE),
    **dict.fromkeys(("deposit", "withdrawal"), CASHIER),
    **dict.fromkeys(("remote_bet", "remote_rollback", "remote_win"), REMOTE),
}
_OUTGOING = ("withdrawal", "remote_rollback", "remote_win")
_TOTALS = ("entry number", "balance", "wagered", "lost", "deposited")


@dataclass
class Account:
    """`whole` says that the records have every entry of the account from here on.

    `totals` are those of its last entry, named in `_TOTALS`. One that is not known is None.
    """

    whole: bool
    currency: str | None = None
    totals: tuple[int | None, ...] = (0, 0, 0, 0, 0)
    last_entry_at: datetime | None = None
    holds: dict[str, dict[str, Any]] = field(default_factory=dict)
    protection: ProtectionRecord | None = None
    brand: str | None = None


class Ledger:
    def __init__(self, state: State, obligations: Obligations, *, complete: bool) -> None:
        self.accounts = state.map("accounts", Account)
        self._references = state.map("references", int)
        self._obligations = obligations
        self._complete = complete

    def account(self, player: str) -> Account:
        if account := self.accounts.get(player):
            return account
        new = Account(True) if self._complete else Account(False, totals=(None,) * len(_TOTALS))
        return self.accounts.put(player, new)

    def check_transfer(self, record: TransferRecord) -> None:
        if record.reference is not None:
            # No reference has a line break.
            key = f"{record.brand}\n{record.reference}" if record.brand else record.reference
            earlier = self._references.get(key)
            self._references.put(key, record.position)
            require(earlier is None, f"Its reference was used for an earlier transfer, record {earlier}.")
        expect("The sum of the entries", sum(entry.amount for entry in record.entries), 0)
        if record.type != "settlement":
            other_side = _OTHER_SIDE.get(record.type)
            sides = [(e.kind, e.account if e.account in HOUSE_ACCOUNTS else None) for e in record.entries]
            due = [(record.type, None), (record.type, other_side)]
            require(other_side and sides == due, f"These are not a {record.type}'s entries.")
            goes_out = record.entries[0].amount < 0
            require(
                record.type == "adjustment" or goes_out == (record.type in _OUTGOING),
                f"A {record.type} cannot move money in this direction.",
            )
        if record.type == "deposit":
            self._require_not_blocked(record.entries[0].account, record.at, "deposited")

    def post(self, record: TransferRecord) -> None:
        """Check that each entry's running totals follow from the entry before it."""
        first = None
        for index, entry in enumerate(record.entries):
            if detail := self._post(entry, record):
                first = first or Fault(f"Account {entry.account}'s {detail}.", entry=index)
        if first:
            raise first

    def follow_hold(self, record: HoldRecord) -> None:
        holds = self.account(record.player).holds
        before = holds.pop(record.purpose, None)
        after = {"id": record.hold, "amount": record.amount, "exposure": record.exposure}
        if ends := record.type in ("settled", "released"):
            self._obligations.meet(f"hold {record.player} {record.purpose}")
        else:
            holds[record.purpose] = after
        require(0 < record.amount <= record.exposure, "Its amount is nothing, or is above its exposure.")
        if record.type == "placed":
            require(before is None, "The hold is already open.")
        elif before is None or before["id"] != record.hold:
            raise Fault("The hold is not open.")
        elif ends:
            expect("The hold", after, before)
        elif record.type == "raised":
            grown = record.amount > before["amount"] and record.exposure == before["exposure"]
            require(grown, "It does not raise the hold that the change before it left.")
        else:
            require(record.type == "changed", "It is no known change to a hold.")

    def expect_holds_to_end(self, hand: Hand, ending: EventRecord) -> None:
        for player in hand.players if self._complete else ():
            is_bank = hand.deal.bank is not None and hand.deal.bank.player == player
            key = f"hold {player} {bank_purpose(ending.stream) if is_bank else ending.stream}"
            self._obligations.add(key, ending, f"Hand {hand.id} ended, and money is still held for it.")

    def protect(self, record: ProtectionRecord) -> None:
        account = self.account(record.player)
        earlier, account.protection = account.protection, record
        if earlier and earlier.excluded_until:
            require(
                record.excluded_until and record.excluded_until >= earlier.excluded_until,
                f"Player {record.player}'s exclusion was shortened (see record {earlier.position}).",
            )

    def check_not_blocked(self, record: HoldRecord) -> None:
        if record.type in ("placed", "changed"):
            self._require_not_blocked(record.player, record.at)

    def check_players_not_blocked(self, record: EventRecord, deal: HandDealt | DrawingStarted) -> None:
        if isinstance(deal, HandDealt) and deal.fairness.beacon:
            # Its bets were checked when its drawing started, and nothing may change them after that.
            return
        for stake in deal.stakes:
            self._require_not_blocked(stake.player, record.at)
        if deal.bank:
            self._require_not_blocked(deal.bank.player, record.at)

    def _require_not_blocked(self, player: str, moment: datetime, did: str = "bet") -> None:
        protection = self.account(player).protection
        if protection and (block := protection.block_at(moment)):
            raise Fault(f"Player {player} {did} while {block} (see record {protection.position}).")

    def _post(self, entry: TransferEntry, record: TransferRecord) -> str | None:
        """Apply an entry, and return what is wrong with it."""
        stated = (entry.number, entry.balance, entry.wagered, entry.lost, entry.deposited)
        if entry.account in HOUSE_ACCOUNTS:
            return (
                None
                if stated.count(None) == len(stated)
                else "entry has running totals, as only a player's may"
            )
        if entry.number is None or entry.balance is None or None in stated:
            return "entry lacks its number or a running total"
        account = self.account(entry.account)
        before, currency = account.totals, account.currency or record.currency
        account.totals, account.currency, account.last_entry_at = stated, currency, record.at
        if record.reference is not None:
            earlier, account.brand = account.brand, record.brand
            if earlier not in (None, record.brand):
                return "payments name two brands"
        if record.currency != currency:
            return f"currency is {currency}, not {record.currency}"
        if account.whole or entry.number <= (before[0] or 0) + 1:
            amount, kind = entry.amount, entry.kind
            wagered, lost = -amount * (kind == "stake"), -amount * (kind in ("stake", "return"))
            steps = (1, amount, wagered, lost, amount * (kind == "deposit"))
            for name, value, last, step in zip(_TOTALS, stated, before, steps, strict=True):
                if last is not None and value != last + step:
                    return f"{name} is {value}, but it should be {last + step}"
        return "balance is negative" if entry.balance < 0 else None


def check_payment(hand: Hand, record: TransferRecord) -> None:
    """Check that a settlement has exactly the stakes and returns of its hand."""
    expect("The currency", record.currency, hand.deal.currency)
    bets = [
        (spot.player, spot.seat, name, bet.stake, bet.returned)
        for spot in hand.spots
        if spot.result
        for name, bet in spot.result.bets.items()
    ]
    if (bank := hand.deal.bank) and hand.bank_result:
        bets.append((bank.player, bank.seat, "bank", bank.amount, bank.amount + hand.bank_result.net))
    due: dict[tuple[str, str, int | None, str | None], int] = {}
    for player, seat, name, stake, returned in bets:
        due[player, "stake", seat, name] = -stake
        due[player, "return", seat, name] = returned
    due[HOUSE, "rake" if bank else "game", None, None] = -sum(due.values())
    for index, entry in enumerate(record.entries):
        amount = due.pop((entry.account, entry.kind, entry.seat, entry.bet), 0)
        if entry.amount != amount:
            what = f"The {entry.bet or 'house'} {entry.kind} of {entry.account} in hand {hand.id}"
            expect(what, entry.amount, amount, entry=index)
    for (account, kind, _, bet), amount in due.items():
        if amount:
            raise Fault(f"The {bet or 'house'} {kind} of {account} in hand {hand.id} is missing.")
