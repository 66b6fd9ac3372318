"""The intent to debit, which is committed before the wallet is called, and then claimed or given up."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from wallet.errors import WalletUnavailable
from wallet.ids import new_id
from wallet.models import Account, WalletCall
from wallet.remote.calls import Route, State, changing

ABANDON_AFTER = timedelta(seconds=15)


@dataclass(eq=False)
class DebitNeeded(Exception):
    """A command needs money from a remote wallet. Roll it back, debit this, and run it again.

    `round` and `purpose` are empty if the debit opens a round.
    """

    wallet: str
    owner: str
    currency: str
    table: str
    round: str
    purpose: str
    stake: int
    reserve: int

    def is_met_by(self, intent: WalletCall) -> bool:
        same_place = intent.round == self.round if self.round else not intent.purpose
        amounts = [bet["amount"] for bet in intent.transactions]
        return same_place and intent.table == self.table and amounts == self.amounts

    @property
    def amounts(self) -> list[int]:
        return [self.stake, self.reserve] if self.reserve else [self.stake]


@dataclass
class Request:
    """What a player's request and the books tell each other, past the game code between them."""

    player: str | None
    # The debit that the wallet has accepted for this request, with the wallet's ids and its balance afterwards.
    debit: int | None = None
    remote_ids: dict[str, str] = field(default_factory=dict)
    balance: int = 0
    # Whether the command touched the player's remote money, and so may have queued calls.
    is_remote: bool = False


current_request: ContextVar[Request | None] = ContextVar("current_request", default=None)


@contextmanager
def serving(request: Request) -> Iterator[None]:
    token = current_request.set(request)
    try:
        yield
    finally:
        current_request.reset(token)


def intend(need: DebitNeeded, *, session: str, request_key: str | None, now: datetime) -> WalletCall | None:
    """Commit the intent, and return the call to make. Return None if the command must be judged again first."""
    with changing(need.owner, now) as calls:
        # A blocked player opens no round, as the command will say. An erased one has no id to be debited by.
        if not need.round and Account.objects.filter(owner=need.owner, suspended=True).exists():
            return None
        if need.round and not calls.find(round=need.round, state=State.CLAIMED):
            return None
        for earlier in calls.find(request_key=request_key) if request_key else ():
            if earlier.state == State.INTENDED and need.is_met_by(earlier):
                earlier.attempts, earlier.due_at = earlier.attempts + 1, now + ABANDON_AFTER
                calls.record(earlier, State.INTENDED)
                return earlier
            if earlier.state == State.CLAIMED:
                # A twin has just carried the request out.
                return None
            raise WalletUnavailable("An earlier debit for this request is still to be rolled back.")
        intent = WalletCall(
            wallet=need.wallet,
            account=need.owner,
            currency=need.currency,
            table=need.table,
            session=session,
            round=need.round or new_id(now),
            purpose=need.purpose,
            route=Route.BETWIN,
            transactions=[
                {"id": new_id(now), "type": "bet", "amount": amount, "reserve": bool(index)}
                for index, amount in enumerate(need.amounts)
            ],
            request_key=request_key,
            state=State.INTENDED,
            attempts=1,
            created_at=now,
            due_at=now + ABANDON_AFTER,
        )
        calls.add(intent)
        return intent


def give_up(owner: str, call_id: int, outcome: str, now: datetime, *, refused: bool = False) -> None:
    """End an intent, unless it has been claimed or given up already."""
    with changing(owner, now) as calls:
        for intent in calls.find(id=call_id, state=State.INTENDED):
            intent.outcome = outcome
            # If it was sent twice, the wallet may have taken the other one.
            if refused and intent.attempts == 1:
                calls.change(intent, State.REFUSED)
            else:
                calls.abandon(intent)


def expired(now: datetime) -> list[WalletCall]:
    """Return the intents whose request has died."""
    return list(WalletCall.objects.filter(due_at__lte=now, state=State.INTENDED)[:100])
