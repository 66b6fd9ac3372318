from typing import Literal

from django.db.models import Exists, OuterRef, QuerySet

from casino.accounts.brands import find_brand, players_of
from casino.accounts.users import match_player
from casino.api.inputs import Id, Line, Moment, PlayerFilter
from casino.api.paging import CursorQuery, Page, next_url
from casino.api.routes import Call, route
from casino.core import idempotency
from casino.core.currencies import CurrencyCode, known_or_default
from casino.core.errors import NotFound
from casino.core.periods import parse_period
from casino.serializers.transfers import TransferDetails, serialize_transfers
from wallet.models import Entry, Transfer

TransferKind = Literal[
    "grant",
    "deposit",
    "withdrawal",
    "adjustment",
    "settlement",
    "remote_bet",
    "remote_rollback",
    "remote_win",
]


class TransfersQuery(CursorQuery):
    reference: Line | None = None
    brand: Id | None = None
    player: PlayerFilter | None = None
    kind: TransferKind | None = None
    currency: CurrencyCode | None = None
    since: Moment | None = None
    until: Moment | None = None


@route("GET", "/operator/transfers", "read")
def list_transfers(call: Call, query: TransfersQuery) -> Page[TransferDetails]:
    """Movements of money, newest first. A `reference` finds at most one payment in each brand."""
    rows = _matching(query)
    if call.request.GET.get("reference") == "":
        # A reference that the caller failed to fill in must not pass for one that was paid.
        rows = rows.none()
    found = list(rows.order_by("-id")[: query.limit + 1])
    return Page(
        results=serialize_transfers(found[: query.limit]),
        next=next_url(call, [transfer.id for transfer in found], query.limit),
    )


@route("GET", "/operator/transfers/{transfer_id}", "read")
def get_transfer(call: Call, transfer_id: str) -> TransferDetails:
    """One movement of money, with its entries."""
    for transfer in serialize_transfers(list(Transfer.objects.filter(id=transfer_id))):
        return transfer
    raise NotFound("There is no such transfer.")


def _matching(query: TransfersQuery) -> QuerySet[Transfer]:
    period = parse_period(query.since, query.until)
    filters = {
        "id__lt": query.cursor,
        "reference__in": query.reference and idempotency.stored_forms(query.reference),
        "kind": query.kind,
        "currency": query.currency and known_or_default(query.currency),
        "at__gte": period.since,
        "at__lt": period.until,
    }
    rows = Transfer.objects.filter(**{field: value for field, value in filters.items() if value})
    if query.kind and query.kind != "settlement":
        # Excluding settlements by name lets the database use its index of the other transfers.
        rows = rows.exclude(kind="settlement")
    if query.brand:
        players = players_of(find_brand(query.brand).slug).values("id")
        rows = rows.filter(Exists(Entry.objects.filter(transfer=OuterRef("id"), account__in=players)))
    if query.player:
        player = match_player(query.player, query.brand)
        rows = rows.filter(id__in=Entry.objects.filter(account=player).values("transfer"))
    return rows
