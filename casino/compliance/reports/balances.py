"""What the casino owes its players, worked back from today's balances."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date

from django.db.models import Count, Sum
from typing_extensions import TypedDict

from casino.compliance.reports import play
from casino.compliance.reports.span import LATEST, Span, one_moment, sql_day
from casino.core.periods import Period
from wallet import sql
from wallet.models import Account

# Sums by kind of entry, for each currency and day.
Flows = defaultdict[tuple[str, date], Counter[str]]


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
    if player:
        columns = f"a.currency, {sql_day('e.at')}"
        source = "wallet_entry AS e JOIN wallet_account AS a ON a.owner = e.account"
        where, parameters = "e.account = %s AND e.at >= %s AND e.at < %s", [player, span.since, span.until]
        query = f"SELECT {columns}, e.kind, SUM(e.amount) FROM {source} WHERE {where} GROUP BY 1, 2, 3"
    else:
        amount = "(SELECT SUM(amount) FROM wallet_entry WHERE transfer_id = t.id AND number IS NOT NULL)"
        query = (
            f"SELECT t.currency, {sql_day('t.at')}, t.kind, SUM({amount}) FROM wallet_transfer AS t"
            " WHERE NOT (t.kind = 'settlement') AND t.kind IN ('deposit', 'withdrawal', 'grant', 'adjustment')"
            " AND t.at >= %s AND t.at < %s GROUP BY 1, 2, 3"
        )
        parameters = [span.since, span.until]
        for line, figures in play.ended(span, None).items():
            if figures.hands:
                # The rake is taken from a bank, which is a player's too.
                flows[line.currency, line.day].update({"stake": -figures.revenue})
    for currency, day, kind, total in sql.query(query, parameters):
        flows[currency, date.fromisoformat(day)][kind] += int(total)
    return flows
