"""Transfers, as an operator reconciles them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from typing_extensions import TypedDict

from casino.accounts.models import User
from wallet.models import HOUSE_ACCOUNTS, Entry, Transfer


class TransferSide(TypedDict):
    """One entry. `account` is a player's id, or an account of the house, which has no `balance`."""

    account: str
    kind: str
    amount: int
    balance: int | None


class TransferDetails(TypedDict):
    """A movement of money. `amount` is what players gained by it, so a withdrawal's is negative.

    `player`, `brand` and `external_id` are null for a hand that several players shared.
    """

    id: str
    kind: str
    at: datetime
    currency: str
    amount: int
    player: str | None
    brand: str | None
    external_id: str | None
    reference: str | None
    hand: str | None
    reason: str
    entries: list[TransferSide]


def serialize_transfers(transfers: Sequence[Transfer]) -> list[TransferDetails]:
    sides: defaultdict[str, list[TransferSide]] = defaultdict(list)
    for entry in Entry.objects.filter(transfer__in=[transfer.id for transfer in transfers]).order_by("id"):
        side = TransferSide(
            account=entry.account, kind=entry.kind, amount=entry.amount, balance=entry.balance
        )
        sides[entry.transfer_id].append(side)
    users = User.objects.in_bulk({side["account"] for entries in sides.values() for side in entries})
    return [_serialize(transfer, sides[transfer.id], users) for transfer in transfers]


def _serialize(transfer: Transfer, entries: list[TransferSide], users: dict[str, User]) -> TransferDetails:
    of_players = [entry for entry in entries if entry["account"] not in HOUSE_ACCOUNTS]
    players = {entry["account"] for entry in of_players}
    user = users.get(players.pop()) if len(players) == 1 else None
    return TransferDetails(
        id=transfer.id,
        kind=transfer.kind,
        at=transfer.at,
        currency=transfer.currency,
        amount=sum(entry["amount"] for entry in of_players),
        player=user.id if user else None,
        brand=user.brand_id if user else None,
        external_id=user.external_id if user else None,
        reference=transfer.reference,
        hand=transfer.hand,
        reason=transfer.reason,
        entries=entries,
    )
