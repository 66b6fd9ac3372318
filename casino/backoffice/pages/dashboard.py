"""The admin's first page: what needs attention, and how the casino is doing."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from casino.backoffice import display
from casino.backoffice.display import Panel, count, money, url
from casino.backoffice.forms import render
from casino.backoffice.model_admin import preview
from casino.backoffice.pages.chart import takings_chart
from casino.compliance import reports
from casino.compliance.totals import start_of
from casino.core.alerts import open_alerts
from casino.core.models import Alert
from casino.core.periods import Period
from games import timekeeping
from games.models import HandSummary, StreamHead, TableSummary

_CHARTED_DAYS = 30
# Solo hands are swept every few seconds, so a clock that is later than this is not being run.
_OVERDUE = timedelta(seconds=15)


def dashboard(request: HttpRequest) -> HttpResponse:
    now, currency = timekeeping.now(), settings.CASINO_CURRENCY
    days = [now.date() - timedelta(days=ago) for ago in reversed(range(_CHARTED_DAYS))]
    takings = {
        row["day"]: row for row in reports.takings(Period(start_of(days[0]))) if row["currency"] == currency
    }
    today = takings.get(days[-1])
    owed = {currency: 0} | {row["currency"]: row["balance"] for row in reports.owed()}
    open_hands = HandSummary.objects.filter(status="open").exclude(status="settled")
    overdue = StreamHead.objects.filter(kind__in=StreamHead.Kind.values, deadline__lt=now - _OVERDUE)
    alert_count, overdue_count = open_alerts().count(), overdue.count()
    tiles = [
        (
            "Turnover today",
            money(today["turnover"] if today else 0, currency),
            url("reports", since=days[-1]),
        ),
        ("Revenue today", money(today["revenue"] if today else 0, currency), url("reports", since=days[-1])),
        *(
            (f"Owed to players, {each}", money(amount, each), url("reports", report="liability"))
            for each, amount in owed.items()
        ),
        ("Open hands", count(open_hands.count()), url("hands", status="open")),
        ("Overdue clocks", _count_of_faults(overdue_count), ""),
        ("Alerts", _count_of_faults(alert_count), url("alerts", status="new")),
    ]
    alerts = preview(Alert, request, "Alerts", 5, without=["Status"], status="new")
    late = _overdue_panel(list(overdue.order_by("deadline")[:5]))
    tables = preview(TableSummary, request, "Live tables", 20, without=["Mode"], mode="live")
    hands = preview(HandSummary, request, "Open hands", without=["Status", "Player's net"], status="open")
    context = {
        "title": "Dashboard",
        "tiles": tiles,
        "urgent": [panel for panel in (alerts, late) if panel.rows],
        "currency": currency,
        "chart": takings_chart(days, takings, currency),
        "panels": [tables, hands],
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
