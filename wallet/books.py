"""Every movement of money goes through `Books`: lock the accounts, change them in memory, save once."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from wallet.errors import CurrencyMismatch
from wallet.ids import new_id
from wallet.models import HOUSE, HOUSE_ACCOUNTS, REMOTE, Entry, HoldChange, Transfer
from wallet.purse import Hold, Purse, Totals, lock_purses
from wallet.remote.rounds import Rounds
from wallet.rows import Row, insert


@dataclass(frozen=True)
class Posting:
    account: str
    kind: str
    amount: int
    seat: int | None = None
    bet: str | None = None


@dataclass(frozen=True)
class SettledBet:
    """One bet's fate. Its stake must lie in the owner's hold for `purpose`."""

    owner: str
    purpose: str
    seat: int
    bet: str
    stake: int
    returned: int


def settlement_postings(bets: Sequence[SettledBet], *, raked: bool) -> list[Posting]:
    postings = [Posting(bet.owner, "stake", -bet.stake, bet.seat, bet.bet) for bet in bets]
    postings += [
        Posting(bet.owner, "return", bet.returned, bet.seat, bet.bet) for bet in bets if bet.returned
    ]
    postings.append(Posting(HOUSE, "rake" if raked else "game", -sum(p.amount for p in postings)))
    return postings


class Books:
    """Some locked accounts, and unsaved changes to them. Use it inside a transaction, which holds the locks."""

    def __init__(self, owners: Iterable[str], now: datetime) -> None:
        self.now = now
        self._purses = lock_purses(owners, now)
        self._changed: dict[str, Purse] = {}
        self._rounds: dict[str, Rounds] = {}
        self.new_hold_changes: list[Row] = []
        self.new_transfers: list[Row] = []
        self.new_entries: list[Row] = []

    def purse(self, owner: str) -> Purse:
        return self._purses[owner]

    def check_hold(
        self, owner: str, *, currency: str, amount: int, exposure: int, instead_of: Collection[str]
    ) -> None:
        """Refuse a hold that the owner could not place once their holds for `instead_of` were gone."""
        purse = self._purses[owner]
        if purse.currency != currency:
            raise CurrencyMismatch(purse.currency, currency)
        freed = [hold for purpose, hold in purse.holds.items() if purpose in instead_of]
        purse.check_risk(
            extra_held=amount - sum(hold.amount for hold in freed),
            extra_exposure=exposure - sum(hold.exposure for hold in freed),
        )

    def hold(
        self,
        owner: str,
        purpose: str,
        *,
        currency: str,
        amount: int,
        exposure: int,
        hand: str | None = None,
        table: str = "",
        reserve: int = 0,
    ) -> None:
        """Place a hold, or replace the one for this purpose. `exposure` is the most that it could lose.

        A remote wallet is told the `table`, and debits the part of the amount that is a `reserve` separately.
        """
        self.check_hold(owner, currency=currency, amount=amount, exposure=exposure, instead_of=[purpose])
        if rounds := self._rounds_of(owner):
            rounds.place(purpose, table=table, stake=amount - reserve, reserve=reserve, hand=hand)
        holds = self._purses[owner].holds
        old = holds.get(purpose)
        holds[purpose] = Hold(old.id if old else new_id(self.now), amount, exposure)
        self._record(owner, purpose, holds[purpose], "changed" if old else "placed", hand)

    def raise_hold(self, owner: str, purpose: str, *, amount: int, hand: str) -> None:
        """Grow a hold to `amount`. Limits and blocks were asked about its whole exposure when it was placed."""
        purse = self._purses[owner]
        hold = purse.holds[purpose]
        if not hold.amount <= amount <= hold.exposure:
            raise ValueError(f"hold {hold.id} cannot go from {hold.amount} to {amount}")
        if amount > hold.amount:
            purse.check_available(amount - hold.amount)
            if rounds := self._rounds_of(owner):
                rounds.add(purpose, amount - hold.amount, hand=hand)
            purse.holds[purpose] = replace(hold, amount=amount)
            self._record(owner, purpose, purse.holds[purpose], "raised", hand)

    def release(self, owner: str, purpose: str, *, hand: str | None = None) -> None:
        self._record(owner, purpose, self._purses[owner].holds.pop(purpose), "released", hand)
        if rounds := self._rounds_of(owner):
            rounds.end(purpose, hand=hand)

    def settle(self, hand: str, bets: Sequence[SettledBet], *, currency: str, raked: bool = False) -> None:
        """Take the stakes out of their holds and pay the returns. The house takes or pays the difference."""
        by_hold: dict[tuple[str, str], list[SettledBet]] = {}
        for bet in bets:
            by_hold.setdefault((bet.owner, bet.purpose), []).append(bet)
        for (owner, purpose), own in by_hold.items():
            hold = self._purses[owner].holds.pop(purpose)
            if sum(bet.stake for bet in own) > hold.amount:
                raise ValueError(f"hold {hold.id} does not cover the stakes of hand {hand}")
            self._record(owner, purpose, hold, "settled", hand)
        self.transfer("settlement", settlement_postings(bets, raked=raked), currency=currency, hand=hand)
        for (owner, purpose), own in by_hold.items():
            if rounds := self._rounds_of(owner):
                staked, returned = sum(bet.stake for bet in own), sum(bet.returned for bet in own)
                rounds.end(purpose, hand=hand, staked=staked, returned=returned)

    def transfer(
        self,
        kind: str,
        postings: Sequence[Posting],
        *,
        currency: str,
        hand: str | None = None,
        reference: str | None = None,
        brand: str = "",
        reason: str = "",
    ) -> str:
        if sum(posting.amount for posting in postings):
            raise ValueError("a transfer must sum to zero")
        purses = [self._purses[posting.account] for posting in postings if posting.account in self._purses]
        # An account's entries never go back in time, whatever the servers' clocks say.
        at = max(self.now, *(purse.last_entry_at or self.now for purse in purses))
        transfer_id = new_id(self.now)
        self.new_transfers.append(
            {
                "id": transfer_id,
                "kind": kind,
                "currency": currency,
                "at": at,
                "hand": hand,
                "reference": reference,
                "brand": brand,
                "reason": reason,
            }
        )
        for posting in postings:
            self.new_entries.append(
                {"transfer_id": transfer_id, "at": at, **vars(posting), **self._post(posting, at)}
            )
        return transfer_id

    def save(self) -> None:
        if not self._changed:
            return
        insert(HoldChange, self.new_hold_changes)
        # One at a time: the journal takes a statement's rows in the order of their ids, and these are random.
        for transfer in self.new_transfers:
            insert(Transfer, [transfer])
        insert(Entry, self.new_entries)
        for purse in self._changed.values():
            purse.save_money()
        for rounds in self._rounds.values():
            rounds.calls.save()
        self._changed, self.new_hold_changes, self.new_transfers, self.new_entries = {}, [], [], []

    def _rounds_of(self, owner: str) -> Rounds | None:
        purse = self._purses[owner]

        def move(kind: str, amount: int, hand: str | None) -> None:
            postings = [Posting(owner, kind, amount), Posting(REMOTE, kind, -amount)]
            self.transfer(kind, postings, currency=purse.currency, hand=hand)

        if purse.remote_wallet and owner not in self._rounds:
            self._rounds[owner] = Rounds(purse, move)
        return self._rounds.get(owner)

    def _post(self, posting: Posting, at: datetime) -> Row:
        """Apply a posting, and return the running totals for its entry."""
        if posting.account in HOUSE_ACCOUNTS:
            return dict.fromkeys(("number", *Totals._fields))
        purse = self._changed[posting.account] = self._purses[posting.account]
        purse.totals = purse.totals.after(posting.kind, posting.amount)
        purse.entry_count += 1
        purse.last_entry_at = at
        return {"number": purse.entry_count, **purse.totals._asdict()}

    def _record(self, owner: str, purpose: str, hold: Hold, kind: str, hand: str | None) -> None:
        self._changed[owner] = self._purses[owner]
        self.new_hold_changes.append(
            {
                "hold": hold.id,
                "account": owner,
                "purpose": purpose,
                "kind": kind,
                "amount": hold.amount,
                "exposure": hold.exposure,
                "hand": hand,
                "at": self.now,
            }
        )
