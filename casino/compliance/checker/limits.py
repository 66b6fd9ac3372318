"""Rules for a player's loss, wager and deposit limits.

Where records are left out, only what is certain counts as used, so a bet that fitted is never reported.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from datetime import datetime

from casino.compliance.checker.faults import Fault, require
from casino.compliance.checker.ledger import Account, Ledger
from casino.compliance.checker.state import State
from casino.journal.records import HoldRecord, ProtectionRecord, TransferEntry, TransferRecord
from wallet.limits import COOLING_OFF, PERIODS, Limits

# When a transfer was made, in microseconds, and the account's `wagered`, `lost` and `deposited` before it.
Point = tuple[int, int, int, int]

_PLACE_IN_POINT = {"wager": 1, "loss": 2, "deposit": 3}
_HOUR = 3600 * 10**6
_LENGTHS = {name: int(length.total_seconds()) * 10**6 for name, length in PERIODS.items()}
_KEPT_FOR = max(_LENGTHS.values()) + 24 * _HOUR


@dataclass
class Page:
    """An account's transfers in one hour. Pages keep what is rewritten small, however much a player plays."""

    points: list[Point] = field(default_factory=list)


@dataclass
class History:
    """The hours that have a page. Transfers up to `unknown_until` were not read, or are forgotten."""

    unknown_until: int = 0
    last_entry: int = 0
    hours: list[int] = field(default_factory=list)


class PlayerLimits:
    def __init__(self, state: State, ledger: Ledger) -> None:
        self._histories = state.map("limit_histories", History)
        self._pages = state.map("limit_pages", Page)
        self._ledger = ledger

    def check_loosening(self, record: ProtectionRecord) -> None:
        """Check that each looser limit was asked for a day before. Run it before the ledger takes the record."""
        limits, earlier = Limits.from_plain(record.limits), self._ledger.account(record.player).protection
        if earlier is None:
            return
        before = Limits.from_plain(earlier.limits)
        for wish in set(limits.pending).difference(before.pending):
            require(wish.confirm_from >= record.at + COOLING_OFF, "A looser limit has too short a wait.")
        amounts = {(each.by, each.kind, each.period): each.amount for each in limits.active}
        ripe = {(w.by, w.kind, w.period, w.amount) for w in before.pending if w.confirm_from <= record.at}
        for old in before.active:
            amount = amounts.get(slot := (old.by, old.kind, old.period))
            if (amount is None or amount > old.amount) and (*slot, amount) not in ripe:
                raise Fault(
                    f"Player {record.player}'s {old.kind} limit for a {old.period} was loosened without its wait"
                    f" (see record {earlier.position})."
                )

    def check_bet(self, record: HoldRecord) -> None:
        """A bet counts with the most that it and the player's other open bets could lose."""
        if record.type in ("placed", "changed"):
            account = self._ledger.account(record.player)
            if account.protection:
                others = (hold["exposure"] for name, hold in account.holds.items() if name != record.purpose)
                self._check(account, record.at, ("loss", "wager"), record.exposure + sum(others))

    def follow(self, record: TransferRecord) -> None:
        """Remember the transfer, and check it if it is a deposit. Run it after the ledger has posted it."""
        at, seen = _microseconds(record.at), set()
        for entry in record.entries:
            if entry.number is not None and entry.account not in seen:
                seen.add(entry.account)
                self._remember(entry, at)
                if entry.kind == "deposit":
                    self._check(self._ledger.account(entry.account), record.at, ("deposit",), 0)

    def _remember(self, first: TransferEntry, at: int) -> None:
        """`first` is the player's first entry in a transfer."""
        player, amount, kind = first.account, first.amount, first.kind
        point = (
            at,
            (first.wagered or 0) + amount * (kind == "stake"),
            (first.lost or 0) + amount * (kind in ("stake", "return")),
            (first.deposited or 0) - amount * (kind == "deposit"),
        )
        history = self._histories.get(player) or self._histories.put(player, History())
        if first.number != history.last_entry + 1:
            history.unknown_until = at
        history.last_entry = self._ledger.account(player).totals[0] or 0
        hours = history.hours
        if not hours or hours[-1] < at // _HOUR:
            hours.append(at // _HOUR)
            self._pages.put(f"{player} {hours[-1]}", Page())
            while hours[0] < (at - _KEPT_FOR) // _HOUR:
                history.unknown_until = max(history.unknown_until, (hours[0] + 1) * _HOUR)
                self._pages.pop(f"{player} {hours.pop(0)}")
        self._points(player, hours[-1]).append(point)

    def _check(self, account: Account, at: datetime, kinds: tuple[str, ...], at_risk: int) -> None:
        protection = account.protection
        if protection is None:
            return
        for limit in protection.limits.get("active", ()):
            kind, period = limit["kind"], limit["period"]
            if kind in kinds:
                start = _microseconds(at) - _LENGTHS[period]
                total = self._used(protection.player, account, kind, start) + at_risk
                if total > limit["amount"]:
                    raise Fault(
                        f"It takes player {protection.player} to {total}, over their {kind} limit of"
                        f" {limit['amount']} for a {period} (see record {protection.position})."
                    )

    def _used(self, player: str, account: Account, kind: str, start: int) -> int:
        """Return the least that the account can have lost, wagered or deposited since `start`."""
        history, place = self._histories.get(player), _PLACE_IN_POINT[kind]
        # Wins that were not read could offset any loss.
        if history is None or not account.whole or (kind == "loss" and start <= history.unknown_until):
            return 0
        for hour in history.hours[bisect_left(history.hours, start // _HOUR) :][:2]:
            points = self._points(player, hour)
            if (index := bisect_left(points, (start,))) < len(points):
                return max((account.totals[place + 1] or 0) - points[index][place], 0)
        return 0

    def _points(self, player: str, hour: int) -> list[Point]:
        page = self._pages.get(f"{player} {hour}")
        assert page is not None
        return page.points


def _microseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 10**6)
