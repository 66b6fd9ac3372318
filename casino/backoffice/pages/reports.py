"""The compliance reports, as a page and as the same JSON and CSV that the API gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from pydantic_core import to_json

from casino.backoffice import display, refusals
from casino.backoffice.display import Names, Panel, url
from casino.backoffice.forms import (
    MoneyField,
    render,
)
from casino.backoffice.pages.periods import PeriodForm
from casino.compliance import reports
from casino.compliance.reports.amounts import as_decimals, of_currency
from casino.core.currencies import large_win_thresholds
from casino.core.errors import NotFound, Refusal
from casino.core.money import MAX_EXACT, format_money
from casino.core.periods import day_of, find_zone, parse_period
from games import rulesets, timekeeping

_MOST_ROWS = 1000
_SHARED_FIELDS = ("since", "until", "time_zone", "brand", "table", "player", "currency")

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Report:
    title: str
    make: Callable[..., Sequence[Row]]
    row_type: type
    note: str
    lists_events: bool = False


REPORTS = {
    "games": Report(
        "Games",
        reports.games,
        reports.GamesRow,
        "Revenue is what the house won. Open hands and stakes are as the period or the day ended.",
    ),
    "liability": Report(
        "Owed to players",
        reports.liability,
        reports.LiabilityRow,
        "Players' balances at each end of the period, and what moved them.",
    ),
    "rtp": Report(
        "Return to player",
        reports.rtp,
        reports.RtpRow,
        "The band is what luck explains, and is compared with the return before caps."
        " Poor play lowers the main game's return, so a low one there raises no alert.",
    ),
    "large-wins": Report(
        "Large wins",
        reports.large_wins,
        reports.LargeWinRow,
        "Each hand in which a player won this much or more: by default, their currency's large win.",
        lists_events=True,
    ),
    "adjustments": Report(
        "Adjustments", reports.adjustments, reports.AdjustmentRow, "In either direction.", lists_events=True
    ),
    "dropped-rounds": Report(
        "Dropped rounds",
        reports.dropped_rounds,
        reports.DroppedRoundRow,
        "Each live round whose bets went back because the beacon's round did not arrive.",
        lists_events=True,
    ),
}

_HEADINGS = {
    "at": "Time",
    "ruleset": "Rule set",
    "actual_rtp": "Actual",
    "uncut_rtp": "Before caps",
    "exact_rtp": "Exact",
    "band_low": "Band from",
    "band_high": "Band to",
}
# Any other whole number is money, and any other fraction is a return.
_SHOWN_AS: dict[str, Callable[[Any], str]] = {
    "at": display.when,
    "day": lambda day: display.number(str(day)),
    "ruleset": display.ruleset_link,
    "table": display.table_link,
    "hand": display.hand_link,
    "transfer": lambda key: display.link(display.short_id(key), url("transfers_detail", key)),
    "status": display.badge,
    "beacon_round": lambda number: display.number(str(number)),
    **dict.fromkeys(("hands", "voids", "open_hands"), display.count),
}


class ReportForm(PeriodForm):
    by_day = forms.BooleanField(required=False, label="Day by day")


def report_page(request: HttpRequest) -> HttpResponse:
    query = request.GET.copy()
    name, wanted_format = query.get("report", "games"), query.pop("format", [""])[0]
    if name not in REPORTS:
        raise NotFound("There is no such report.")
    report = REPORTS[name]
    query.setdefault("since", f"{day_of(timekeeping.now(), find_zone()):%Y-%m}-01")
    form = ReportForm(query, label_suffix="")
    if report.lists_events:
        del form.fields["by_day"]
    if name == "liability":
        del form.fields["table"]
    _add_money_fields(form, name)
    answer = _answer(report, form) if form.is_valid() else None
    if answer and wanted_format in ("csv", "json"):
        return _download(report, answer, f"{name}.{wanted_format}", decimal=query.get("amounts") == "decimal")
    shared = {field: query.get(field, "") for field in _SHARED_FIELDS}
    downloads = [
        (f"Download {kind.upper()}", f"?{query.urlencode()}&format={kind}", False) for kind in ("csv", "json")
    ]
    downloads.append(("CSV with decimals", f"?{query.urlencode()}&format=csv&amounts=decimal", False))
    tabs = [(each.title, url("reports", report=key, **shared), key == name) for key, each in REPORTS.items()]
    context = {"title": "Reports", "form": form, "report": name, "tabs": tabs}
    if answer:
        # Until the end of this request.
        timezone.activate(answer["time_zone"])
        context |= {"buttons": downloads, "panels": [_panel(report, answer["results"])]}
    return render(request, "backoffice/reports.html", context)


def _add_money_fields(form: ReportForm, report: str) -> None:
    """Add the choice of a currency, and the least amount of a report that lists amounts."""
    thresholds = large_win_thresholds()
    codes = sorted(thresholds)
    form.fields["currency"] = forms.ChoiceField(
        choices=[("", "All"), *zip(codes, codes, strict=True)],
        required=False,
    )
    if report not in ("large-wins", "adjustments"):
        return
    if (currency := codes[0] if len(codes) == 1 else form.data.get("currency")) in thresholds:
        least = thresholds[currency] if report == "large-wins" else 1
        form.fields["at_least"] = MoneyField(currency, min_value=least, max_value=MAX_EXACT, required=False)
        form.fields["at_least"].widget.attrs["placeholder"] = format_money(least, currency)
    else:
        form.fields["at_least"] = forms.CharField(
            required=False, empty_value=None, validators=[_need_currency]
        )


def _need_currency(_: str) -> None:
    raise forms.ValidationError("Choose the currency that this amount is in.")


def _answer(report: Report, form: ReportForm) -> dict[str, Any] | None:
    options = dict(form.cleaned_data)
    try:
        period = parse_period(options.pop("since"), options.pop("until"), find_zone(options.pop("time_zone")))
        currency = options.pop("currency") or None
        if "at_least" in options:
            options["currency"] = currency
        rows = of_currency(report.make(period, **options), currency)
    except Refusal as refusal:
        form.add_error(None, refusals.describe(refusal, settings.CASINO_CURRENCY))
        return None
    filters = {name: options.get(name) for name in ("player", "table", "brand")}
    return {
        "since": period.since,
        "until": period.until,
        "time_zone": str(period.zone),
        **filters,
        "results": rows,
    }


def _download(report: Report, answer: dict[str, Any], filename: str, *, decimal: bool) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{filename}"'}
    if filename.endswith(".json"):
        return HttpResponse(to_json(answer), "application/json", headers=headers)
    sheet = reports.as_csv(report.row_type, as_decimals(answer["results"]) if decimal else answer["results"])
    return HttpResponse(sheet, "text/csv; charset=utf-8", headers=headers)


def _panel(report: Report, rows: Sequence[Row]) -> Panel:
    shown, note = (
        rows[:_MOST_ROWS],
        f"{report.note} Downloads count in minor units, such as cents, except CSV with decimals.",
    )
    if len(rows) > len(shown):
        note += f" These are the first {len(shown):,} of {len(rows):,} rows; a download has them all."
    left_out = {"game", "alert"} | (set() if any(row.get("day") for row in shown) else {"day"})
    columns = [column for column in report.row_type.__annotations__ if column not in left_out]
    names = Names(row["player"] for row in shown if "player" in row)

    def cell(column: str, row: Row) -> object:
        value = row[column]
        if column == "player":
            return names.link(value)
        if column == "bet":
            labels = {bet.name: bet.label for bet in rulesets.get(row["ruleset"]).bets}
            return labels.get(value) or display.words(value)
        if column in _SHOWN_AS:
            return _SHOWN_AS[column](value)
        if isinstance(value, str):
            return value
        return (
            display.money(value, row["currency"])
            if isinstance(value, int)
            else display.percent(value, decimals=2)
        )

    headings = [_HEADINGS.get(column, display.words(column)) for column in columns]
    cells = [[cell(column, row) for column in columns] for row in shown]
    return Panel(report.title, cells, headings, "Nothing in this period.", note)
