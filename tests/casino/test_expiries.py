"""What waits or ends by the clock does so at its time, and not a minute earlier."""

from datetime import datetime, timedelta

from django.contrib.sessions.models import Session

from casino.compliance.export import job
from casino.operations import access
from tests.casino.backoffice.staff import Visitor, add_staff

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}


def just_before(clock, **period):
    clock.forward(timedelta(**period).total_seconds() - 60)


def with_new_token(casino, player):
    player.token = casino.operator.post(f"/operator/players/{player.id}/tokens")["token"]


def test_a_looser_limit_can_be_confirmed_after_24_hours(casino, clock):
    player = casino.player()
    for limit in (100, 100_000):
        player.put("/limits", {"wager": {"week": limit}})
    just_before(clock, hours=24)
    with_new_token(casino, player)
    assert player.refused("POST", "/limits/confirm") == (409, "too_soon")
    clock.forward(minutes=1)
    assert player.refused("POST", "/hands", DEAL) == (403, "limit_reached")
    player.post("/limits/confirm")
    assert player.post("/hands", DEAL)["status"] == "open"


def test_an_exclusion_ends_on_its_day(casino, clock):
    player = casino.player()
    deposit = f"/operator/players/{player.id}/deposits", {"amount": 100}
    until = datetime.fromisoformat(player.post("/exclusion", {"days": 7})["until"])
    just_before(clock, days=7)
    with_new_token(casino, player)
    assert timedelta() < until - clock.now() <= timedelta(minutes=1)
    assert player.refused("POST", "/hands", DEAL) == (403, "excluded")
    assert casino.operator.refused("POST", *deposit, key="early") == (403, "excluded")
    clock.forward(minutes=1)
    assert player.post("/hands", DEAL)["status"] == "open"
    assert casino.operator.post(*deposit, key="in time")["amount"] == 100


def test_a_staff_session_ends_after_12_hours_however_busy_it_is(casino, clock):
    add_staff("support")
    visitor = Visitor()
    visitor.log_in("support")
    just_before(clock, hours=12)
    access.delete_expired_sessions()
    visitor.submit(f"players/{casino.player().id}/suspend/", reason="checks")
    assert visitor.is_in
    clock.forward(minutes=1)
    assert not visitor.is_in
    access.delete_expired_sessions()
    assert not Session.objects.exists()


def test_an_export_can_be_downloaded_for_seven_days(casino, clock):
    download = f"/operator/exports/{casino.operator.post('/operator/exports')['id']}/download"
    job.run_pending()
    just_before(clock, days=7)
    job.expire()
    assert casino.operator.send("GET", download).content.startswith(b"PK")
    clock.forward(minutes=1)
    job.expire()
    assert casino.operator.refused("GET", download) == (409, "not_ready")
