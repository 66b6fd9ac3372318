from datetime import datetime
from typing import Literal

from typing_extensions import TypedDict

from casino.accounts.users import match_player
from casino.api.inputs import Id, PageSize, PlayerFilter, Query, QueryNumber, ReasonRequired
from casino.api.paging import Page, next_url
from casino.api.routes import Call, route
from casino.operations import wallets
from wallet.models import WalletCall

CallState = Literal[
    "intended",
    "claimed",
    "refused",
    "abandoned",
    "closed",
    "queued",
    "delivered",
    "parked",
    "settled_otherwise",
]


class SentTransaction(TypedDict):
    id_provider: str
    remote_id: str | None
    type: str
    amount: int
    original_id_provider: str | None


class WalletCallDetails(TypedDict):
    """A call to a brand's own wallet. `outcome` says what came of its last attempt."""

    id: int
    brand: str
    player: str
    currency: str
    table: str
    hand: str | None
    round: str
    route: str
    transactions: list[SentTransaction]
    finished: bool
    state: str
    attempts: int
    outcome: str
    created_at: datetime


class WalletCallsQuery(Query):
    brand: Id | None = None
    player: PlayerFilter | None = None
    hand: Id | None = None
    state: CallState | None = None
    cursor: QueryNumber | None = None
    limit: PageSize = 100


@route("GET", "/operator/wallet-calls", "read")
def list_wallet_calls(call: Call, query: WalletCallsQuery) -> Page[WalletCallDetails]:
    """Calls to the brands' own wallets, newest first."""
    rows = WalletCall.objects.in_state(query.state) if query.state else WalletCall.objects.all()
    if query.player:
        rows = rows.of_account(match_player(query.player, query.brand) or "")
    lookups = {"wallet": query.brand, "hand": query.hand, "id__lt": query.cursor}
    rows = rows.filter(**{name: value for name, value in lookups.items() if value is not None})
    found = list(rows.order_by("-id")[: query.limit + 1])
    return Page(
        results=[_serialize(each) for each in found[: query.limit]],
        next=next_url(call, [each.id for each in found], query.limit),
    )


@route("POST", "/operator/wallet-calls/{call_id}/resend", "manage")
def resend_wallet_call(call: Call, call_id: str, body: ReasonRequired) -> WalletCallDetails:
    """Queue a parked call again, with the same ids."""
    return _serialize(wallets.unpark(call.actor, call_id, send_again=True, reason=body.reason))


@route("POST", "/operator/wallet-calls/{call_id}/settle", "manage")
def settle_wallet_call(call: Call, call_id: str, body: ReasonRequired) -> WalletCallDetails:
    """Record that a parked call was settled by other means. It is never sent again."""
    return _serialize(wallets.unpark(call.actor, call_id, send_again=False, reason=body.reason))


def _serialize(row: WalletCall) -> WalletCallDetails:
    return WalletCallDetails(
        id=row.id,
        brand=row.wallet,
        player=row.account,
        currency=row.currency,
        table=row.table,
        hand=row.hand,
        round=row.round,
        route=row.route,
        transactions=[
            SentTransaction(
                id_provider=each["id"],
                remote_id=each.get("remote_id") or None,
                type=each["type"],
                amount=each["amount"],
                original_id_provider=each.get("original"),
            )
            for each in row.transactions
        ],
        finished=row.finished,
        state=row.state,
        attempts=row.attempts,
        outcome=row.outcome,
        created_at=row.created_at,
    )
