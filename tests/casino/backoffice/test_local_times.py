"""Staff see the reporting time zone, and can ask for another."""

from casino.compliance.export import job
from casino.compliance.models import Export
from tests.casino.backoffice.staff import logged_in


def test_christmas_evening_in_los_angeles_is_the_25th(casino, clock, settings):
    settings.CASINO_TIME_ZONE = "America/Los_Angeles"
    clock.to("2077-12-26T02:30:00Z")
    operator, player = logged_in("operator"), casino.register()
    player.play(choose=lambda actions: "check" if "check" in actions else "fold", ante=1234)
    casino.pay(player, "adjustments", 1, reason="Test")

    assert "2077-12-25 18:30" in operator.read("hands/")
    assert "Times are PST" in operator.open("hands/").content.decode()
    assert "since=2077-12-25" in operator.open("").content.decode()
    assert "24.68" in operator.read("")
    assert "2077-12-25" in operator.read("reports/?by_day=on&table=ultimate-solo&brand=default")
    assert "Nothing in this period" in operator.read("reports/?table=main-floor")
    assert "2077-12-26 08:00" in operator.read("reports/?report=adjustments&time_zone=asia/kolkata")
    assert "There is no time zone 'Berlin'" in operator.read("reports/?time_zone=Berlin")
    assert "2077-12-25 18:30" in operator.read("reports/?report=adjustments")
    assert player.get("/hands")["results"][0]["dealt_at"].startswith("2077-12-26T02:30")

    page = operator.submit("exports/-/add/", since="2077-12-25", until="2077-12-26", brand="default")
    assert "from 2077-12-25 00:00 PST up to 2077-12-26 00:00 PST" in page
    job.run_pending()
    assert Export.objects.get().manifest["counts"]["event"]["hand_settled"] == 1
