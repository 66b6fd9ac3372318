"""Running a player's command with the debit that it needs, and asking for their balance."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from django.db import InterfaceError, OperationalError

from casino.accounts.models import Token
from casino.accounts.tokens import Session
from casino.core.waiting import Steps
from casino.integrations.wallets import delivery, protocol
from casino.integrations.wallets.protocol import Accepted, Refused, RemoteAccount
from games import timekeeping
from games.models import TableSummary
from wallet.errors import (
    InsufficientFunds,
    OverWalletLimit,
    RefusedByWallet,
    WalletRefusal,
    WalletUnavailable,
)
from wallet.models import Account
from wallet.remote import calls, intents
from wallet.remote.intents import DebitNeeded

T = TypeVar("T")

CALL_SECONDS = 5
# The need changes only if another request of the same player gets in between.
_MAX_DEBITS = 3


def run_with_debit(command: Callable[[], T], session: Session | None, request_key: str | None) -> Steps[T]:
    """Run a command, which is one transaction. For a player on the built-in wallet, that is all that happens."""
    request = intents.Request(session.player if session else None)
    try:
        result = yield from _run(command, request, session, request_key)
    except Exception:
        yield from _tidy_up(request)
        raise
    yield from _tidy_up(request)
    return result


def refresh_balance(session: Session) -> Steps[None]:
    """If the player's wallet is remote, ask it for their balance and keep the answer."""
    account = Account.objects.filter(owner=session.player, remote_wallet__isnull=False).first()
    if account is None:
        return
    remote, (session_id, table) = RemoteAccount.of_player(account.owner), _launch_of(session)
    _require_room(remote.brand)
    table = table or TableSummary.objects.order_by("slug").values_list("slug", flat=True)[0]
    outcome = yield from remote.balance(
        currency=account.currency, table=table, session=session_id, seconds=CALL_SECONDS
    )
    if not isinstance(outcome, Accepted):
        raise _refusal_for(outcome, remote.brand, needed=0)
    calls.note_balance(account.owner, outcome.balance)


def _run(
    command: Callable[[], T], request: intents.Request, session: Session | None, request_key: str | None
) -> Steps[T]:
    for debits_left in range(_MAX_DEBITS, -1, -1):
        try:
            with intents.serving(request):
                return command()
        except DebitNeeded as raised:
            need = raised
        assert session is not None
        yield from _tidy_up(request)
        if debits_left:
            yield from _debit(need, request, session, request_key)
    raise WalletUnavailable("Other requests of yours kept changing this bet.")


def _debit(
    need: DebitNeeded, request: intents.Request, session: Session, request_key: str | None
) -> Steps[None]:
    _require_room(need.wallet)
    session_id, _ = _launch_of(session)
    intent = intents.intend(need, session=session_id, request_key=request_key, now=timekeeping.now())
    if intent is None:
        return
    # Only now: the player's external id cannot change while a call is open.
    remote = RemoteAccount.of_player(need.owner)
    outcome = yield from remote.send(intent, seconds=CALL_SECONDS)
    if isinstance(outcome, Accepted):
        request.debit, request.remote_ids, request.balance = intent.id, outcome.remote_ids, outcome.balance
        return
    refused = isinstance(outcome, Refused)
    intents.give_up(need.owner, intent.id, str(outcome), timekeeping.now(), refused=refused)
    if isinstance(outcome, Refused) and outcome.balance is not None:
        calls.note_balance(need.owner, outcome.balance)
    # The wallet has just failed or refused, so the player is not kept waiting for the rollback.
    request.is_remote = False
    raise _refusal_for(outcome, need.wallet, needed=intent.amount)


def _tidy_up(request: intents.Request) -> Steps[None]:
    """Abandon a debit that was not claimed, and deliver what was queued. The periodic jobs back this up."""
    if request.player is None or not (request.is_remote or request.debit):
        return
    if request.debit:
        with suppress(OperationalError, InterfaceError):
            intents.give_up(request.player, request.debit, "Its command did not use it.", timekeeping.now())
        request.debit = None
    yield from delivery.deliver_now(request.player)


def _require_room(brand: str) -> None:
    if protocol.is_busy(brand):
        raise WalletUnavailable("Too many calls to it are waiting for an answer.")


def _launch_of(session: Session) -> tuple[str, str | None]:
    """Return the session id and the table that the operator launched with. Without an id, each token has its own."""
    launch = Token.objects.filter(digest=session.digest).values_list("launch", flat=True).first() or {}
    session_id = launch.get("session_id") or str(uuid.uuid5(uuid.NAMESPACE_OID, session.digest))
    return session_id, launch.get("table")


def _refusal_for(outcome: protocol.Refused | protocol.Unknown, brand: str, *, needed: int) -> WalletRefusal:
    code = outcome.api_code if isinstance(outcome, Refused) else None
    if isinstance(outcome, Refused) and code == protocol.TOO_LITTLE_MONEY:
        return InsufficientFunds(needed, outcome.balance or 0)
    if code in protocol.OVER_A_LIMIT:
        return OverWalletLimit()
    if code == protocol.BAD_SIGNATURE:
        delivery.alert_on_signature(brand)
    if code in (None, protocol.BAD_SIGNATURE, protocol.ALREADY_ROLLED_BACK):
        return WalletUnavailable("It gave no usable answer.")
    return RefusedByWallet(str(code))
