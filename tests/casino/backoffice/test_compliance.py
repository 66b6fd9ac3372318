import io
import zipfile
from datetime import date
from functools import partial

import pytest

from casino.backoffice.pages.chart import takings_chart
from casino.backoffice.pages.reports import REPORTS
from casino.compliance.export import job
from casino.compliance.models import Export
from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.core.money import format_money
from tests.casino.backoffice.staff import logged_in
from tests.support.api import GRANT, own_seat

in_units = partial(format_money, currency="FUN")


def test_the_dashboard_shows_todays_play_and_what_needs_attention(casino, operator, clock):
    clock.to(f"{clock.now():%Y-%m-%d}T23:59:59.999+00:00")
    player = casino.player()
    result = own_seat(player.play())["result"]
    player.deal()
    player.sit()
    player.bet()
    clock.forward(minutes=5)
    raise_alert(Alert.Kind.AUDIT, "account 7", "The balance differs.")
    page = logged_in("support").read("")
    assert f"Turnover today {in_units(result['staked'])} Revenue today {in_units(-result['net'])}" in page
    assert f"FUN {in_units(GRANT + result['net'])} Open hands 1 Overdue clocks 1 Alerts 1" in page
    assert "The balance differs." in page and "Open Betting 1 of 5" in page

    boss = logged_in("operator", "boss")
    boss.submit(f"alerts/{Alert.objects.get().id}/acknowledge/", reason="restored")
    assert "Alerts 0" in boss.read("")


def test_bars_are_in_proportion_and_a_loss_hangs_below_the_axis():
    days = [date(2026, 5, 1), date(2026, 5, 2)]
    takings = {
        days[0]: {"turnover": 80_000, "revenue": 20_000},
        days[1]: {"turnover": 40_000, "revenue": -20_000},
    }
    chart = takings_chart(days, takings, "FUN")
    axis = next(line["y"] for line in chart["lines"] if line["text"] == "0")
    tallest, *_, loss = chart["bars"]
    assert [bar["height"] / tallest["height"] for bar in chart["bars"]] == pytest.approx(
        [1, 0.25, 0.5, 0.25], abs=0.01
    )
    assert tallest["y"] + tallest["height"] == pytest.approx(axis)
    assert (loss["kind"], loss["y"]) == ("loss", axis)


def test_each_report_downloads_as_the_api_gives_it(casino, operator):
    player = casino.player()
    player.play(ante=1000, trips=500)
    casino.pay(player, "adjustments", -1250, reason="=1+1")
    for name in REPORTS:
        page = f"reports/?report={name}&since=2020-01-01&player={player.username}&by_day=on"
        by_day = "" if REPORTS[name].lists_events else "&by=day"
        route = f"/operator/reports/{name}?since=2020-01-01&player={player.id}{by_day}"
        assert REPORTS[name].note in operator.read(page)
        assert operator.open(f"{page}&format=json").json() | {"next": None} == casino.operator.get(route)
        assert (
            operator.open(f"{page}&format=csv").content
            == casino.operator.send("GET", f"{route}&format=csv").content
        )
    assert "FUN -12.50 – =1+1" in operator.read("reports/?report=adjustments&since=")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"since": "05/01/2026"}, "ambiguous"),
        ({"since": "2026-05-02", "until": "2026-05-01"}, "reversed"),
        ({"player": "nobody"}, "There is no player"),
    ],
)
def test_a_bad_filter_is_refused_by_name(operator, typed, message):
    assert message in operator.submit("exports/-/add/", **typed)
    assert not Export.objects.exists()
    assert message in operator.get("/admin/reports/", typed | {"format": "csv"}).text


def test_an_export_is_asked_for_waited_for_and_downloaded(casino):
    player, officer = casino.player(), logged_in("compliance")
    player.play()
    assert "being made" in officer.submit("exports/-/add/", format="csv", player=player.username)
    page = f"exports/{Export.objects.get(player=player.id).id}/"
    assert officer.get(f"/admin/{page}download/").status_code == 409
    job.run_pending()
    assert casino.public.get("/public-key")["public_key"] in officer.read(page)
    assert (
        "manifest.json" in zipfile.ZipFile(io.BytesIO(officer.open(f"{page}download/").getvalue())).namelist()
    )
