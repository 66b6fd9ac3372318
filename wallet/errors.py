"""The ways in which the wallet refuses to move money. Amounts are in minor units."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar


class WalletRefusal(Exception):
    """Money that may not move. It has the interface of the engine's `Refusal`, which the wallet cannot import."""

    code: ClassVar[str]
    status: ClassVar[int] = 409

    @property
    def detail(self) -> str:
        return str(self)

    @property
    def values(self) -> dict[str, Any]:
        return dict(vars(self))


class Restricted(WalletRefusal):
    """Refused for the player's protection."""

    status = 403


class Suspended(Restricted):
    code = "suspended"

    def __str__(self) -> str:
        return "This account is suspended. Contact the casino."


@dataclass(eq=False)
class Excluded(Restricted):
    code = "excluded"

    resets_at: datetime

    def __str__(self) -> str:
        return f"This account is excluded until {self.resets_at:%Y-%m-%d %H:%M} UTC."


@dataclass(eq=False)
class LimitReached(Restricted):
    """`needed` is the deposit, or the most that the bet could lose. `available` is what the limit has left.

    `resets_at` is when it would fit, if nothing else moves; None if waiting would not help.
    """

    code = "limit_reached"

    kind: str
    period: str
    limit: int
    needed: int
    available: int
    resets_at: datetime | None

    def __str__(self) -> str:
        what = "This deposit is" if self.kind == "deposit" else "This bet could lose"
        limit = f"the {self.kind} limit for the {self.period}"
        return f"{what} {self.needed} minor units, but {limit} has {self.available} left."


@dataclass(eq=False)
class InsufficientFunds(WalletRefusal):
    code = "insufficient_funds"

    needed: int
    available: int

    def __str__(self) -> str:
        return f"This needs {self.needed} minor units, and {self.available} are available."


@dataclass(eq=False)
class CurrencyMismatch(WalletRefusal):
    code = "currency_mismatch"

    account_currency: str
    currency: str

    def __str__(self) -> str:
        return f"The account is in {self.account_currency}, and the bet in {self.currency}."


class NothingPending(WalletRefusal):
    code = "nothing_pending"

    def __str__(self) -> str:
        return "No looser limit is waiting to be confirmed."


@dataclass(eq=False)
class StillCoolingOff(WalletRefusal):
    code = "too_soon"

    resets_at: datetime

    def __str__(self) -> str:
        return f"A looser limit can be confirmed from {self.resets_at:%Y-%m-%d %H:%M} UTC."


class ReferenceReused(WalletRefusal):
    code = "idempotency_key_reused"
    status = 422

    def __str__(self) -> str:
        return "This key is the reference of a different transfer."


@dataclass(eq=False)
class OutOfRange(WalletRefusal):
    code = "invalid"
    status = 400

    maximum: int


class AmountOutOfRange(OutOfRange):
    def __str__(self) -> str:
        return f"The amount must be from 1 to {self.maximum} minor units."


class BalanceTooHigh(OutOfRange):
    def __str__(self) -> str:
        return f"A balance cannot be raised above {self.maximum} minor units."


class AccountFull(WalletRefusal):
    code = "account_full"

    def __str__(self) -> str:
        return (
            "This account's totals are near the largest number that JSON holds exactly. It can only withdraw."
        )


class ExclusionOutOfRange(OutOfRange):
    def __str__(self) -> str:
        return f"An exclusion lasts 1 to {self.maximum} days."


class WalletUnavailable(WalletRefusal):
    code = "wallet_unavailable"
    status = 503

    def __str__(self) -> str:
        return (
            f"The operator's wallet is unavailable. {self.args[0]} Try again with the same Idempotency-Key."
        )


class OverWalletLimit(Restricted):
    code = "limit_reached"

    def __str__(self) -> str:
        return "This bet is over a limit that is set in the operator's wallet."


@dataclass(eq=False)
class RefusedByWallet(Restricted):
    code = "wallet_refused"

    api_code: str

    def __str__(self) -> str:
        return f"The operator's wallet refuses this account (code {self.api_code}). Contact the casino."


class NeedsBuiltInWallet(WalletRefusal):
    code = "remote_wallet"

    def __str__(self) -> str:
        return f"This player's money is in the operator's own wallet, so they cannot {self.args[0]}."


class NotParked(WalletRefusal):
    code = "not_parked"

    def __str__(self) -> str:
        return "This call is not parked. Only one that the wallet has refused waits for staff."
