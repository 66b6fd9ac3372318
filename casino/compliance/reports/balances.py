"""What the casino owes its players, worked back from today's balances."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from typing import Any

from django.db.models import Count, OuterRef, Subquery, Sum
from django.db.models.functions import TruncDate
from typing_extensions import TypedDict

from casino.compliance.reports import play
from casino.compliance.reports.span import LATEST, Span, one_moment
from casino.core.periods import Period
from wallet.models import Account, Entry, Transfer

# Sums by kind of entry, for each currency and day.
Flows = defaultdict[tuple[str, date], Counter[str]]

_CASHIER_KINDS = ("deposit", "withdrawal", "grant", "adjustment")


class Owed(TypedDict):
    """`held` is the part of `balance` that open bets and banks tie up."""

    currency: str
    players: int
    balance: int
    held: int


class LiabilityRow(TypedDict):
    """Amounts are signed as players see them, so `opening` and the five after it add up to `closing`."""

    day: date | None
    currency: str
    opening: int
    deposits: int
    withdrawals: int
    grants: int
    adjustments: int
    net_winnings: int
    closing: int


def owed(player: str | None = None) -> list[Owed]:
    accounts = Account.objects.filter(owner=player) if player else Account.objects.all()
    sums = accounts.values_list("currency").annotate(Count("owner"), Sum("balance"), Sum("held"))
    return [
        Owed(currency=currency, players=players, balance=int(balance), held=int(held))
        for currency, players, balance, held in sorted(sums)
    ]


def liability(period: Period, *, player: str | None = None, by_day: bool = False) -> list[LiabilityRow]:
    """By day, a day on which no money moved is left out."""
    span = Span.of(period)
    with one_moment():
        present = owed(player)
        during, later = _flows(span, player), _flows(replace(span, since=span.until, until=LATEST), player)
    report = []
    for now in present:
        currency = now["currency"]
        moved = sum(
            flow.total() for flows in (during, later) for key, flow in flows.items() if key[0] == currency
        )
        balance = now["balance"] - moved
        groups: dict[date | None, Counter[str]] = {} if by_day else {None: Counter()}
        for key in sorted(key for key in during if key[0] == currency):
            groups.setdefault(key[1] if by_day else None, Counter()).update(during[key])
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
                )
            )
    return sorted(report, key=lambda row: (row["day"] or date.min, row["currency"]))


def _flows(span: Span, player: str | None) -> Flows:
    flows: Flows = defaultdict(Counter)
    sums: Any
    if player:
        own_currency = Subquery(Account.objects.filter(owner=player).values("currency"))
        entries = Entry.objects.filter(span.covers("at"), account=player)
        sums = entries.values_list(own_currency, TruncDate("at"), "kind").annotate(Sum("amount"))
    else:
        # Excluding settlements by name lets the database use its index of the other transfers.
        transfers = Transfer.objects.filter(span.covers("at"), kind__in=_CASHIER_KINDS).exclude(
            kind="settlement"
        )
        amount = Entry.objects.filter(transfer=OuterRef("id"), number__isnull=False).values("amount")[:1]
        sums = transfers.values_list("currency", TruncDate("at"), "kind").annotate(
            total=Sum(Subquery(amount))
        )
        for line, figures in play.ended(span, None).items():
            if figures.hands:
                # The rake is taken from a bank, which is a player's too.
                flows[line.currency, line.day].update({"stake": -figures.revenue})
    for currency, day, kind, total in sums:
        flows[currency, day][kind] += int(total)
    return flows
