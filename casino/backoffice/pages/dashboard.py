"""The admin's first page: what needs attention, and how the casino is doing."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse

from casino.backoffice import display
from casino.backoffice.display import Panel, count, money, url
from casino.backoffice.forms import render
from casino.backoffice.model_admin import preview
from casino.backoffice.pages.chart import takings_chart
from casino.compliance import reports
from casino.core.alerts import open_alerts
from casino.core.currencies import exponents, known_or_default
from casino.core.models import Alert
from casino.core.periods import Period, day_of, find_zone, start_of
from games import timekeeping
from games.models import HandSummary, StreamHead, TableSummary

_CHARTED_DAYS = 30
# Solo hands are swept every few seconds, so a clock that is later than this is not being run.
_OVERDUE = timedelta(seconds=15)


def dashboard(request: HttpRequest) -> HttpResponse:
    now, currency = timekeeping.now(), known_or_default(request.GET.get("currency") or None)
    zone = find_zone()
    days = [day_of(now, zone) - timedelta(days=ago) for ago in reversed(range(_CHARTED_DAYS))]
    takings = reports.takings(Period(start_of(days[0], zone), zone=zone))
    today = {row["currency"]: row for row in takings if row["day"] == days[-1]}
    owed = {row["currency"]: row["balance"] for row in reports.owed()}
    codes = sorted({currency, *exponents(), *owed})

    def figures(code: str) -> list[str]:
        played = (today[code]["turnover"], today[code]["revenue"]) if code in today else (0, 0)
        return [money(amount, code) for amount in (*played, owed.get(code, 0))]

    turnover, revenue, balances = figures(currency)
    suffix = f", {currency}" if len(codes) > 1 else ""
    open_hands = HandSummary.objects.filter(status="open").exclude(status="settled")
    overdue = StreamHead.objects.filter(kind__in=StreamHead.Kind.values, deadline__lt=now - _OVERDUE)
    alert_count, overdue_count = open_alerts().count(), overdue.count()
    tiles = [
        (f"Turnover today{suffix}", turnover, url("reports", since=days[-1])),
        (f"Revenue today{suffix}", revenue, url("reports", since=days[-1])),
        (f"Owed to players, {currency}", balances, url("reports", report="liability")),
        ("Open hands", count(open_hands.count()), url("hands", status="open")),
        ("Overdue clocks", _count_of_faults(overdue_count), ""),
        ("Alerts", _count_of_faults(alert_count), url("alerts", status="new")),
    ]
    alerts = preview(Alert, request, "Alerts", 5, without=["Status"], status="new")
    late = _overdue_panel(list(overdue.order_by("deadline")[:5]))
    tables = preview(TableSummary, request, "Live tables", 20, without=["Mode"], mode="live")
    hands = preview(HandSummary, request, "Open hands", without=["Status", "Player's net"], status="open")
    by_currency = Panel(
        "Each currency",
        [[display.link(code, url("index", currency=code)), *figures(code)] for code in codes],
        ["Currency", "Turnover today", "Revenue today", "Owed to players"],
        note="Choose one to see it in the chart.",
    )
    charted = {row["day"]: row for row in takings if row["currency"] == currency}
    context = {
        "title": "Dashboard",
        "tiles": tiles,
        "urgent": [panel for panel in (alerts, late) if panel.rows],
        "currency": currency,
        "chart": takings_chart(days, charted, currency),
        "panels": [by_currency, tables, hands] if len(codes) > 1 else [tables, hands],
    }
    return render(request, "backoffice/dashboard.html", context)


def _count_of_faults(value: int) -> str:
    return display.number(f"{value:,}", negative=value > 0)


def _overdue_panel(streams: list[StreamHead]) -> Panel:
    def link(stream: StreamHead) -> str:
        is_solo = stream.kind == StreamHead.Kind.SOLO
        return (
            display.hand_link(stream.id) if is_solo else display.table_link(stream.id.removeprefix("table:"))
        )

    note = "These should have moved on by themselves. Check that the worker, beat and Redis are running."
    rows = [[link(stream), display.when(stream.deadline)] for stream in streams]
    return Panel("Overdue clocks", rows, ["Table or hand", "Due since"], note=note)
