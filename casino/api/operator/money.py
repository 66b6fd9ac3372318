from typing import Annotated, Literal

from pydantic import Field

from casino.accounts import references
from casino.accounts.users import find_player
from casino.api.inputs import Amount, Id, ReasonOptional, ReasonRequired
from casino.api.paging import Page
from casino.api.player.wallet import StatementQuery, statement
from casino.api.routes import Call, route
from casino.core import idempotency
from casino.core.errors import Invalid
from casino.operations import players
from casino.serializers.accounts import StatementEntry, Wallet, serialize_entry, wallet_of
from wallet.cashier import MAX_TRANSFER
from wallet.models import Transfer


class Payment(ReasonOptional):
    """A deposit or a withdrawal. The player sees the `reason` on their statement."""

    amount: Amount


class Adjustment(ReasonRequired):
    """A correction by a signed `amount`. The player sees the `reason` on their statement."""

    amount: Annotated[int, Field(ge=-MAX_TRANSFER, le=MAX_TRANSFER)]
    hand: Id | None = None


class TransferResult(StatementEntry):
    wallet: Wallet


@route(
    "POST",
    "/operator/players/{player_id}/deposits",
    "manage",
    status=201,
    key_required=True,
    key_is_reference=True,
    logs_refusal_as="deposit_refused",
)
def deposit(call: Call, player_id: str, body: Payment) -> TransferResult:
    """Credit money that the player has paid in."""
    return _move(call, player_id, "deposit", body)


@route(
    "POST",
    "/operator/players/{player_id}/withdrawals",
    "manage",
    status=201,
    key_required=True,
    key_is_reference=True,
)
def withdraw(call: Call, player_id: str, body: Payment) -> TransferResult:
    """Debit money that you pay out. Held money cannot be withdrawn."""
    return _move(call, player_id, "withdrawal", body)


@route(
    "POST",
    "/operator/players/{player_id}/adjustments",
    "manage",
    status=201,
    key_required=True,
    key_is_reference=True,
)
def adjust(call: Call, player_id: str, body: Adjustment) -> TransferResult:
    """Correct a balance with a new transfer from or to the house."""
    if not body.amount:
        raise Invalid("amount", "An adjustment cannot be 0.")
    return _move(call, player_id, "adjustment", body)


@route("GET", "/operator/players/{player_id}/entries", "read")
def list_player_entries(call: Call, player_id: str, query: StatementQuery) -> Page[StatementEntry]:
    """A player's statement, newest first."""
    return statement(call, find_player(player_id).id, query)


def _move(
    call: Call, player: str, kind: Literal["deposit", "withdrawal", "adjustment"], body: Payment | Adjustment
) -> TransferResult:
    assert call.idempotency_key is not None
    forms = idempotency.stored_forms(call.idempotency_key)
    earlier = Transfer.objects.filter(reference__in=forms, brand=references.brand_of(player))
    reference = earlier.values_list("reference", flat=True).first() or call.idempotency_key
    entry, _ = players.move_money(call.actor, player, kind, reference=reference, **dict(body))
    return TransferResult(**serialize_entry(entry), wallet=wallet_of(player))
