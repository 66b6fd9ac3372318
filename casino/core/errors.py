"""Every refusal that `casino` raises or catches. Those that the engine shares are defined there."""

from dataclasses import dataclass

from games.engine.documents import summarise
from games.engine.errors import Invalid as Invalid
from games.engine.errors import NotFound as NotFound
from games.engine.errors import Refusal as Refusal
from games.engine.errors import TooLarge as TooLarge
from games.engine.errors import Unavailable as Unavailable
from wallet.errors import WalletRefusal

# Each has a `code`, a `status`, a `detail` and `values`.
REFUSALS = (Refusal, WalletRefusal)


@dataclass(eq=False)
class InvalidFields(Refusal):
    """Mistakes in the input, listed by field."""

    code = "invalid"
    status = 400

    errors: dict[str, list[str]]

    def __str__(self) -> str:
        return summarise(self.errors)


class Unauthenticated(Refusal):
    code = "unauthenticated"
    status = 401


class Forbidden(Refusal):
    code = "forbidden"
    status = 403


class MethodNotAllowed(Refusal):
    code = "method_not_allowed"
    status = 405


class NotReady(Refusal):
    code = "not_ready"


class RuleSetUnapproved(Refusal):
    code = "ruleset_unapproved"


@dataclass(eq=False)
class AccountClosed(Refusal):
    code = "account_closed"

    erased: bool

    def __str__(self) -> str:
        return "This player has been erased." if self.erased else "This account is closed. Reopen it first."


@dataclass(eq=False)
class MoneyOpen(Refusal):
    """The player has a `balance`, or with none, a call to their brand's wallet that is not delivered."""

    code = "money_open"

    balance: int

    def __str__(self) -> str:
        if self.balance:
            return "The player's balance must be paid out first."
        return "A call to the brand's wallet is not delivered yet. See Wallet calls in the admin."


class IdempotencyKeyReused(Refusal):
    code = "idempotency_key_reused"
    status = 422


@dataclass(eq=False)
class RateLimited(Refusal):
    """`retry_after` is in whole seconds."""

    code = "rate_limited"
    status = 429

    message: str
    retry_after: int

    def __str__(self) -> str:
        return self.message


class ServerError(Refusal):
    code = "server_error"
    status = 500
