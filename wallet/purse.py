"""One account in memory: what its owner has, and what they may risk. Every bet reads it, so in plain SQL."""

import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef

from wallet.errors import (
    AccountFull,
    Excluded,
    InsufficientFunds,
    LimitReached,
    NeedsBuiltInWallet,
    Suspended,
)
from wallet.limits import PERIODS, Kind, Limits, Period, Slot
from wallet.models import Entry

# Each leaves room below 2^53 for what a solo hand and a live one could add.
MAX_WON = 3 * 10**15
MAX_TOTAL = 8 * 10**15


class Totals(NamedTuple):
    """An account's running totals since it was opened."""

    balance: int = 0
    wagered: int = 0
    lost: int = 0
    deposited: int = 0

    def after(self, entry_kind: str, amount: int) -> "Totals":
        return Totals(
            balance=self.balance + amount,
            wagered=self.wagered - (amount if entry_kind == "stake" else 0),
            lost=self.lost - (amount if entry_kind in ("stake", "return") else 0),
            deposited=self.deposited + (amount if entry_kind == "deposit" else 0),
        )


@dataclass(frozen=True)
class Hold:
    id: str
    amount: int
    exposure: int


@dataclass
class Purse:
    owner: str
    currency: str
    totals: Totals
    entry_count: int
    last_entry_at: datetime | None
    holds: dict[str, Hold]
    limits: Limits
    suspended: bool
    excluded_until: datetime | None
    now: datetime
    remote_wallet: str | None = None
    remote_balance: int = 0

    @property
    def held(self) -> int:
        return sum(hold.amount for hold in self.holds.values())

    @property
    def available(self) -> int:
        """What is not held. Of a remote wallet, this is the last known balance."""
        return self.remote_balance if self.remote_wallet else self.totals.balance - self.held

    def trusting_the_debit(self) -> "Purse":
        """Return the purse to judge a raise by. A remote balance may have grown, so only its debit refuses."""
        return replace(self, remote_balance=sys.maxsize) if self.remote_wallet else self

    def require_built_in(self, to: str) -> None:
        if self.remote_wallet:
            raise NeedsBuiltInWallet(to)

    @property
    def excluded(self) -> bool:
        return self.excluded_until is not None and self.now < self.excluded_until

    def allows(self, extra: int) -> bool:
        """Return whether `check_risk` would let the owner hold and risk `extra` more."""
        limited = any(kind != "deposit" and extra > left for (kind, _), left in self.remaining().items())
        return not (self.excluded or self.suspended or limited or extra > self.available)

    def check_risk(self, *, extra_held: int, extra_exposure: int) -> None:
        """Limits count the most that every open bet could lose, so that no raise is refused later."""
        self.check_not_blocked()
        self.check_limits(("loss", "wager"), extra_exposure)
        self.check_available(extra_held)
        self.check_countable()

    def check_countable(self) -> None:
        """Refuse to go on with an account whose totals could pass 2^53 - 1, which JSON readers would round."""
        totals = self.totals
        won = max(totals.balance, -totals.lost)
        if won > MAX_WON or max(totals.wagered, totals.deposited) > MAX_TOTAL:
            raise AccountFull

    def check_not_blocked(self) -> None:
        if self.excluded_until and self.excluded:
            raise Excluded(self.excluded_until)
        if self.suspended:
            raise Suspended

    def check_available(self, amount: int) -> None:
        if amount > self.available and not self.remote_wallet:
            raise InsufficientFunds(amount, self.available)

    def check_limits(self, kinds: Sequence[Kind], amount: int) -> None:
        for (kind, period), left in self.remaining().items():
            if kind in kinds and amount > left:
                limit = self.limits.in_force()[kind, period]
                resets_at = self._when_it_fits(kind, period, room=limit - amount)
                raise LimitReached(kind, period, limit, amount, max(left, 0), resets_at)

    def remaining(self) -> dict[Slot, int]:
        """What is left under each limit in force; negative if it is already passed."""
        exposure = sum(hold.exposure for hold in self.holds.values())
        left = {}
        for (kind, period), limit in self.limits.in_force().items():
            start = self._totals_at_period_starts[period]
            used = {
                # Winnings offset losses, but never raise the limit.
                "loss": max(self.totals.lost - start.lost, 0) + exposure,
                "wager": self.totals.wagered - start.wagered + exposure,
                "deposit": self.totals.deposited - start.deposited,
            }
            left[kind, period] = limit - used[kind]
        return left

    def save_money(self) -> None:
        """Write the totals and holds to the account."""
        holds = json.dumps({purpose: vars(hold) for purpose, hold in self.holds.items()})
        last_entry_at = connection.ops.adapt_datetimefield_value(self.last_entry_at)
        with connection.cursor() as cursor:
            cursor.execute(
                "UPDATE wallet_account SET balance = %s, wagered = %s, lost = %s, deposited = %s, held = %s,"
                " entry_count = %s, last_entry_at = %s, holds = %s WHERE owner = %s",
                [*self.totals, self.held, self.entry_count, last_entry_at, holds, self.owner],
            )

    def _when_it_fits(self, kind: Kind, period: Period, *, room: int) -> datetime | None:
        """Return when enough will have left the rolling period for at most `room` of the limit to be used."""
        if kind != "deposit":
            room -= sum(hold.exposure for hold in self.holds.values())
        if room < 0:
            return None
        total = {"loss": "lost", "wager": "wagered", "deposit": "deposited"}[kind]
        entries = Entry.objects.filter(account=self.owner)
        # A hand's stakes and returns leave the period together, so only the last of them counts.
        later = entries.filter(at=OuterRef("at"), number__gt=OuterRef("number"))
        enough = entries.filter(
            ~Exists(later),
            at__gte=self.now - PERIODS[period],
            **{f"{total}__gte": getattr(self.totals, total) - room},
        )
        at = enough.order_by("at").values_list("at", flat=True).first()
        return at and at + PERIODS[period]

    @cached_property
    def _totals_at_period_starts(self) -> dict[Period, Totals]:
        periods = [
            period for period in PERIODS if any(limit.period == period for limit in self.limits.active)
        ]
        starts = [self.now - PERIODS[period] for period in periods]
        return dict(zip(periods, totals_before(self.owner, starts), strict=True))


def totals_before(owner: str, moments: Sequence[datetime]) -> list[Totals]:
    """The running totals just before each moment: one index look-up each, however long the history."""
    lookups = [
        f"SELECT * FROM (SELECT {index}, balance, wagered, lost, deposited FROM wallet_entry"
        f" WHERE account = %s AND at < %s ORDER BY at DESC, number DESC LIMIT 1) AS before_{index}"
        for index in range(len(moments))
    ]
    stored = map(connection.ops.adapt_datetimefield_value, moments)
    with connection.cursor() as cursor:
        cursor.execute(" UNION ALL ".join(lookups), [value for at in stored for value in (owner, at)])
        found = {index: Totals(*totals) for index, *totals in cursor.fetchall()}
    return [found.get(index, Totals()) for index in range(len(moments))]


def read_purse(owner: str, now: datetime) -> Purse:
    return _load([owner], now, lock=False)[owner]


def lock_purses(owners: Iterable[str], now: datetime) -> dict[str, Purse]:
    """Lock accounts in the order of their ids, until the transaction ends."""
    return _load(list(set(owners)), now, lock=connection.features.has_select_for_update)


def _load(owners: Sequence[str], now: datetime, *, lock: bool) -> dict[str, Purse]:
    if not owners:
        return {}
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT owner, currency, entry_count, last_entry_at, holds, limits, suspended, excluded_until,"
            " balance, wagered, lost, deposited, remote_wallet, remote_balance FROM wallet_account"
            f" WHERE owner IN ({', '.join(['%s'] * len(owners))}) ORDER BY owner{' FOR UPDATE' if lock else ''}",
            owners,
        )
        return {row[0]: _purse_of(row, now) for row in cursor.fetchall()}


def _purse_of(row: Sequence[Any], now: datetime) -> Purse:
    owner, currency, entry_count, last_entry_at, holds, limits, suspended, excluded_until = row[:8]
    return Purse(
        owner=owner,
        currency=currency,
        totals=Totals(*row[8:12]),
        entry_count=entry_count,
        # SQLite gives times without their zone.
        last_entry_at=last_entry_at and last_entry_at.replace(tzinfo=UTC),
        holds={purpose: Hold(**hold) for purpose, hold in json.loads(holds).items()},
        limits=_parse_limits(limits),
        suspended=bool(suspended),
        excluded_until=excluded_until and excluded_until.replace(tzinfo=UTC),
        now=now,
        remote_wallet=row[12],
        remote_balance=row[13],
    )


@lru_cache(maxsize=4096)
def _parse_limits(stored: str) -> Limits:
    return Limits.from_plain(json.loads(stored))
