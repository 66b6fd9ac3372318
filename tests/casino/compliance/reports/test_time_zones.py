"""Reports and exports by local days, by table and by brand."""

from collections import Counter
from zoneinfo import ZoneInfo

import pytest

from casino.compliance import audit, daily
from casino.compliance.models import QuarterReturn, QuarterTotal, TotalsProgress
from casino.core.alerts import open_alerts
from casino.journal import sequencer
from games.models import HandSummary
from tests.casino.compliance.exporting import export, read_manifest, read_records, run
from tests.support import bulk
from tests.support.rounds import deal_round, finish_round


def report(casino, query, name="games"):
    return casino.operator.get(f"/operator/reports/{name}?{query}")["results"]


def summed(rows, column):
    sums = Counter()
    for row in rows:
        sums[row["day"]] += row[column]
    return dict(sums)


def catch_up():
    sequencer.drain()
    daily.update()


def forget_the_quarters():
    """Leave the totals as an upgrade does."""
    QuarterTotal.objects.all().delete()
    QuarterReturn.objects.all().delete()
    TotalsProgress.objects.update(quarters_after=TotalsProgress.objects.get().position)


def test_a_months_revenue_equals_a_sum_over_the_raw_hands(casino, clock, monkeypatch):
    clock.to("2077-11-03T12:00:00Z")
    bulk.load(200, days=36)
    hands = list(HandSummary.objects.filter(status="settled"))

    def compare():
        months = set()
        for zone in ("Europe/Berlin", "Asia/Kolkata", "America/Los_Angeles", "Pacific/Chatham", "UTC"):
            raw = Counter()
            for hand in hands:
                if (day := str(hand.ended_at.astimezone(ZoneInfo(zone)).date())).startswith("2077-10"):
                    raw[day] += hand.rake if "cardroom" in hand.ruleset else hand.staked - hand.returned
            query = f"since=2077-10-01&until=2077-11-01&time_zone={zone}"
            assert summed(report(casino, f"{query}&by=day"), "revenue") == dict(raw), zone
            assert summed(report(casino, query), "revenue") == {None: raw.total()}, zone
            months.add(raw.total())
        assert len(months) > 2

    compare()
    forget_the_quarters()
    monkeypatch.setattr(daily, "RECORDS_AT_ONCE", sequencer.head() // 5)
    for is_whole in (False, True):
        daily.update()
        assert (TotalsProgress.objects.get().quarters_after == 0) == is_whole
        compare()
        assert audit.run() == []


@pytest.mark.parametrize(
    ("zone", "day", "first", "end"),
    [
        ("America/Los_Angeles", "2077-12-25", "2077-12-25T08:00", "2077-12-26T08:00"),
        ("Asia/Kathmandu", "2077-12-25", "2077-12-24T18:15", "2077-12-25T18:15"),
        # Days of 23, 25 and 24½ hours, and one that starts at 01:00.
        ("Europe/London", "2077-03-28", "2077-03-28T00:00", "2077-03-28T23:00"),
        ("Europe/Berlin", "2077-10-31", "2077-10-30T22:00", "2077-10-31T23:00"),
        ("Australia/Lord_Howe", "2077-04-04", "2077-04-03T13:00", "2077-04-04T13:30"),
        ("America/Havana", "2077-03-14", "2077-03-14T05:00", "2077-03-15T04:00"),
    ],
)
@pytest.mark.long
def test_a_local_day_has_what_lies_between_its_midnights(
    casino, clock, settings, tmp_path, zone, day, first, end
):
    settings.CASINO_TOKEN_HOURS, settings.CASINO_TIME_ZONE = 10**6, zone
    player, ante = casino.register(), iter((100, 200, 400, 800))
    for midnight in (first, end):
        clock.to(f"{midnight}Z")
        clock.forward(-60)
        for _ in range(2):
            casino.pay(player, "adjustments", amount := next(ante), reason="Test")
            player.play(choose=lambda actions: "check" if "check" in actions else "fold", ante=amount)
            clock.forward(60)
    period = f"since={day}&until={clock.now().astimezone(ZoneInfo(zone)).date()}"
    for _ in range(2):
        for query in ("by=day", f"by=day&player={player.id}", f"by=day&brand=default&{period}"):
            assert summed(report(casino, query), "wagered")[day] == 1200
            assert summed(report(casino, query, "rtp"), "wagered")[day] == 1200
            assert summed(report(casino, query, "liability"), "adjustments")[day] == 600
        assert summed(report(casino, period), "wagered") == {None: 1200}
        catch_up()
    assert [row["at"][:10] for row in report(casino, period, "adjustments")] == [day, day]
    sheet = casino.operator.send("GET", f"/operator/reports/adjustments?{period}&format=csv").text
    assert [line[:10] for line in sheet.splitlines()[1:]] == [day, day]

    settings.CASINO_TIME_ZONE = "UTC"
    options = [word for pair in period.split("&") for word in f"--{pair}".split("=")]
    folder = export(tmp_path / "day", *options, "--time-zone", zone)
    filters = {"since": f"{first}:00.000000Z", "until": f"{end}:00.000000Z", "player": None, "table": None}
    assert read_manifest(folder)["filters"] == filters
    assert read_manifest(folder)["totals"]["FUN"]["adjustment"]["credited"] == 600
    asked = casino.operator.post("/operator/exports", {"since": day, "time_zone": zone})
    assert (asked["since"][:16], asked["time_zone"]) == (first, zone)


def test_a_zone_is_read_as_people_type_it_and_a_bad_filter_is_named(casino):
    for typed, name in ((" europe/berlin", "Europe/Berlin"), ("Etc/GMT+5", "Etc/GMT+5"), ("", "UTC")):
        assert casino.operator.get(f"/operator/reports/games?time_zone={typed}")["time_zone"] == name
    for name, field, value in (
        *(
            ("games", "time_zone", bad)
            for bad in ("Berlin", "Europe", "../UTC", "localtime", "%00", "x" * 999)
        ),
        *(("rtp", field, bad) for field in ("table", "brand") for bad in ("none", "%00")),
        ("liability", "table", "main-floor"),
    ):
        answer = casino.operator.send("GET", f"/operator/reports/{name}?{field}={value}")
        assert (answer.status_code, list(answer.json()["errors"])) == (400, [field]), value
    for body in ({"time_zone": "Mars/Olympus"}, {"brand": "none"}):
        assert casino.operator.refused("POST", "/operator/exports", body) == (400, "invalid")
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):
        assert report(casino, f"since=0002-01-01&until=9999-12-31&by=day&time_zone={zone}") == []


def test_lists_and_exports_narrow_to_a_brand_or_a_table(casino, clock, tmp_path):
    casino.operator.post("/operator/brands", {"slug": "north", "name": "North"})
    ours, theirs = casino.player(brand="north"), casino.player()
    for player in (ours, theirs):
        player.sit("main-floor")
    shared = deal_round(clock, "main-floor", {ours: {"ante": 500}, theirs: {"ante": 700}})
    finish_round(clock, "main-floor", [ours, theirs], ours)
    own, _ = ours.play(), theirs.play()
    casino.pay(ours, "adjustments", 1, reason="Test", hand=own["id"])
    casino.pay(theirs, "adjustments", 2, reason="Test")

    for query, amounts in (
        ("brand=north", [1]),
        ("brand=default", [2]),
        ("table=ultimate-solo", [1]),
        ("table=main-floor", []),
    ):
        assert [row["amount"] for row in report(casino, query, "adjustments")] == amounts
    assert casino.operator.refused("GET", f"/operator/reports/games?brand=north&player={theirs.id}")[0] == 404
    folder = export(tmp_path / "north", "--brand", "north")
    assert {r["hand"] for r in read_records(folder) if r["type"] == "hand_dealt"} == {shared["id"], own["id"]}
    assert not [r for r in read_records(folder) if theirs.id in str(r) and r.get("hand") != shared["id"]]
    assert [line["player"] for line in read_records(folder, "balances.jsonl")] == [ours.id]
    outcome = run("verify", folder)
    assert (outcome.status, "filtered (brand north)" in outcome.text) == (0, True), outcome.text


def test_a_damaged_quarter_raises_an_alert_and_is_rebuilt(casino):
    player = casino.player()
    player.play()
    catch_up()
    QuarterTotal.objects.update(hands=-1)
    daily.check_quarters()
    assert open_alerts().first().subject.startswith("compliance_quartertotal")
    assert {mismatch.subject.split()[0] for mismatch in audit.run()} == {"compliance_quartertotal"}
    assert run("rebuild").status == 0
    assert summed(report(casino, "brand=default"), "hands") == {None: 1}
