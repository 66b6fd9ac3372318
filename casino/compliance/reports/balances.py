"""What the casino owes its players, worked back from today's balances."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from typing import Any

from django.db.models import Count, OuterRef, Subquery, Sum
from typing_extensions import TypedDict

from casino.accounts.brands import players_of
from casino.compliance.reports import play
from casino.compliance.reports.scope import Scope
from casino.compliance.reports.span import LATEST, Span, one_moment
from casino.core.errors import Invalid
from casino.core.periods import Period
from wallet.models import Account, Entry, Transfer

# Sums by kind of entry, for each currency and day.
Flows = defaultdict[tuple[str, date | None], Counter[str]]

_CASHIER_KINDS = ("deposit", "withdrawal", "grant", "adjustment")
_REMOTE_KINDS = ("remote_bet", "remote_rollback", "remote_win")


class Owed(TypedDict):
    """`held` is the part of `balance` that open bets and banks tie up."""

    currency: str
    players: int
    balance: int
    held: int


class LiabilityRow(TypedDict):
    """Amounts are signed as players see them, so `opening` and all that moved add up to `closing`.

    `remote_wallets` is what came from operators' own wallets, less what went back to them.
    """

    day: date | None
    currency: str
    opening: int
    deposits: int
    withdrawals: int
    grants: int
    adjustments: int
    net_winnings: int
    closing: int
    remote_wallets: int


def owed(player: str | None = None, brand: str | None = None) -> list[Owed]:
    accounts = Account.objects.filter(owner=player) if player else Account.objects.all()
    if brand:
        accounts = accounts.filter(owner__in=players_of(brand).values("id"))
    sums = accounts.values_list("currency").annotate(Count("owner"), Sum("balance"), Sum("held"))
    return [
        Owed(currency=currency, players=players, balance=int(balance), held=int(held))
        for currency, players, balance, held in sorted(sums)
    ]


def liability(
    period: Period,
    *,
    player: str | None = None,
    table: str | None = None,
    brand: str | None = None,
    by_day: bool = False,
) -> list[LiabilityRow]:
    """By day, a day on which no money moved is left out."""
    if table:
        raise Invalid("table", "A balance belongs to no table, so this report cannot be for one.")
    span, scope = Span.of(period, by_day=by_day), Scope(player, None, brand)
    with one_moment():
        present = owed(player, brand)
        during = _flows(span, scope)
        later = _flows(replace(span, since=span.until, until=LATEST, by_day=False), scope)
    report = []
    for now in present:
        currency = now["currency"]
        moved = sum(
            flow.total() for flows in (during, later) for key, flow in flows.items() if key[0] == currency
        )
        balance = now["balance"] - moved
        groups: dict[date | None, Counter[str]] = {} if by_day else {None: Counter()}
        for key in sorted(key for key in during if key[0] == currency):
            groups.setdefault(key[1], Counter()).update(during[key])
        for day, flow in groups.items():
            opening, balance = balance, balance + flow.total()
            report.append(
                LiabilityRow(
                    day=day,
                    currency=currency,
                    opening=opening,
                    deposits=flow["deposit"],
                    withdrawals=flow["withdrawal"],
                    grants=flow["grant"],
                    adjustments=flow["adjustment"],
                    net_winnings=flow["stake"] + flow["return"],
                    closing=balance,
                    remote_wallets=sum(flow[kind] for kind in _REMOTE_KINDS),
                )
            )
    return sorted(report, key=lambda row: (row["day"] or date.min, row["currency"]))


def _flows(span: Span, scope: Scope) -> Flows:
    flows: Flows = defaultdict(Counter)
    sums: Any
    if player := scope.player:
        own_currency = Subquery(Account.objects.filter(owner=player).values("currency"))
        entries = Entry.objects.filter(span.covers("at"), account=player)
        sums = entries.values_list(own_currency, *span.day_columns("at"), "kind").annotate(Sum("amount"))
    else:
        # Excluding settlements by name lets the database use its index of the other transfers.
        transfers = Transfer.objects.filter(
            span.covers("at"), kind__in=_CASHIER_KINDS + _REMOTE_KINDS
        ).exclude(kind="settlement")
        entry = Entry.objects.filter(transfer=OuterRef("id"), number__isnull=False)[:1]
        if scope.brand:
            owned = transfers.alias(owner=Subquery(entry.values("account")))
            transfers = owned.filter(owner__in=players_of(scope.brand).values("id"))
        sums = transfers.values_list("currency", *span.day_columns("at"), "kind").annotate(
            total=Sum(Subquery(entry.values("amount")))
        )
        for line, figures in play.ended(span, scope).items():
            if figures.hands:
                # The rake is taken from a bank, which is a player's too.
                flows[line.currency, line.day].update({"stake": figures.from_other_brands - figures.revenue})
    for currency, hour, quarter, kind, total in sums:
        flows[currency, span.day_in(hour, quarter)][kind] += int(total)
    return flows
