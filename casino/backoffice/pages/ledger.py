"""Transfers, their entries, and holds."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.http import HttpRequest

from casino.backoffice import display
from casino.backoffice.by_brand import ByBrandAdmin
from casino.backoffice.columns import CURRENCY, column, money_column, name_column, time_column
from casino.backoffice.display import excerpt, url
from casino.backoffice.filters import Filter, IdFilter, by
from casino.backoffice.model_admin import preview
from wallet.models import Account, Entry, HoldChange, Transfer

_SETTLEMENT = Transfer.Kind.SETTLEMENT


def _transfers_of(hand: str) -> list[str]:
    """Return the ids of a hand's transfers. Settlements and corrections each have a partial index of their own."""
    transfers = Transfer.objects.filter(hand=hand).values_list("id", flat=True)
    return list(transfers.filter(kind=_SETTLEMENT).union(transfers.exclude(kind=_SETTLEMENT), all=True))


class KindFilter(Filter):
    title = parameter_name = "kind"
    values = Transfer.Kind.values

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        queryset = queryset.filter(kind=value)
        return queryset if value == _SETTLEMENT else queryset.exclude(kind=_SETTLEMENT).order_by("-at")


class HandFilter(IdFilter):
    title = parameter_name = "hand"

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        if queryset.model is Entry:
            return queryset.filter(transfer__in=_transfers_of(value)).order_by("id")
        return queryset.filter(id__in=_transfers_of(value))


class TransferAdmin(ByBrandAdmin):
    slug, title, noun = "transfers", "Transfers", "Transfer"
    note = "Every movement of money. A transfer's entries sum to zero."
    list_display = (
        time_column(),
        "kind",
        column("players", str),
        CURRENCY,
        money_column("amount", "To players", signed=True),
        column("hand", display.hand_link),
        column("reference", excerpt),
        column("reason", excerpt),
    )
    detail_display = ("reason", "currency", "reference", column("id", display.code))
    list_filter = (KindFilter, HandFilter, by("reference"))

    def of_players(self, rows: QuerySet[Any], players: QuerySet[Any]) -> QuerySet[Any]:
        return rows.filter(
            Exists(Entry.objects.filter(transfer=OuterRef("id"), account__in=players.values("id")))
        )

    def players_in(self, rows: Sequence[Any]) -> list[tuple[Any, str]]:
        return list(Entry.objects.filter(transfer__in=rows).values_list("transfer", "account"))

    def prefetch(self, rows: Sequence[Any]) -> None:
        sides: dict[str, list[tuple[str, int]]] = {row.id: [] for row in rows}
        entries = Entry.objects.filter(transfer__in=sides, number__isnull=False)
        for transfer, account, amount in entries.values_list("transfer", "account", "amount"):
            sides[transfer].append((account, amount))
        names = display.Names(account for side in sides.values() for account, _ in side)
        for row in rows:
            row.amount = sum(amount for _, amount in sides[row.id])
            row.player_ids = sorted({account for account, _ in sides[row.id]})
            row.players = names.links(row.player_ids)

    def get_player_ids(self, row: Any) -> list[str]:
        return list(row.player_ids)

    def get_title(self, row: Any) -> str:
        return f"{display.words(row.kind)} {row.id[: display.SHORT_ID_LENGTH]}"

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        entries = preview(Entry, request, "Entries", 1000, without=["Hand", "Reason"], transfer=row.id)
        return {"panels": [*super().get_detail_context(request, row)["panels"], entries]}


def _transfer_link(transfer: str) -> str:
    return display.link(display.code(transfer), url("transfers_detail", transfer))


class EntryAdmin(ByBrandAdmin):
    slug, title, noun = "entries", "Ledger entries", "Entry"
    player_field = "account"
    note = "A player's entries are their statement. The house's carry no running balance."
    list_display = (
        time_column(),
        name_column("account"),
        "kind",
        "bet",
        CURRENCY,
        money_column("amount", signed=True),
        money_column("balance"),
        column("transfer.hand", display.hand_link),
        column("transfer.reason", excerpt),
    )
    detail_display = (
        column("transfer.reason", str),
        "seat",
        column("transfer_id", _transfer_link, "Transfer"),
    )
    list_filter = (by("player", "account", ordering="-number"), HandFilter, by("transfer", ordering="id"))
    name_fields = ("account",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return Entry.objects.select_related("transfer").annotate(currency=F("transfer__currency"))


def currency_of(player_field: str) -> QuerySet[Any, Any]:
    """A subquery for the currency of the player whose id is in this field."""
    return Account.objects.filter(owner=OuterRef(player_field)).values("currency")


class HoldAdmin(ByBrandAdmin):
    slug, title, noun = "holds", "Holds", "Hold change"
    player_field = "account"
    note = "Money that is set aside for a bet or a bank, at each change. Exposure is the most that it could lose."
    list_display = (
        time_column(),
        name_column("account", "Player"),
        column("kind", display.words, "Change"),
        CURRENCY,
        money_column("amount"),
        money_column("exposure"),
        column("hand", display.hand_link),
        column("hold", display.short_id),
    )
    detail_display = (column("hold", display.code), "purpose")
    list_filter = (by("player", "account"),)
    name_fields = ("account",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return HoldChange.objects.annotate(currency=currency_of("account"))
