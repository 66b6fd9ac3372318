"""Each sign of harm is raised with its evidence, play that only looks like one is not, and nobody is blocked."""

import pytest
from django.db import connection

from casino.compliance import harm
from casino.core.alerts import open_alerts
from casino.operations.alerts import watch_for_harm
from tests.casino.backoffice.staff import logged_in
from tests.casino.compliance.audit.tampering import run_sql
from tests.support.api import fold


def signs():
    watch_for_harm()
    return {alert.subject.removeprefix("player:"): alert.detail for alert in open_alerts()}


def lose(player, ante):
    return player.play(choose=fold, ante=ante)["id"]


def test_a_sharp_rise_in_stakes_after_losses_is_shown_to_compliance_hand_by_hand(casino, clock):
    chaser, steady, rested, raiser = (casino.player() for _ in range(4))
    for _ in range(5):
        lose(rested, 100)
    clock.forward(minutes=31)
    hands = [lose(chaser, 100) for _ in range(5)]
    for _ in range(5):
        lose(steady, 100)
        lose(raiser, 100)
    assert signs() == {}
    hands.append(lose(chaser, 400))
    lose(steady, 300)
    lose(rested, 400)
    raiser.play(choose=lambda actions: actions[-1], ante=200)
    found = signs()
    assert found.keys() == {f"{chaser.id}:stakes"}
    assert "from a usual 2.00 to 8.00 FUN, after losing 10.00 in 5 hands" in found[f"{chaser.id}:stakes"]

    officer, alert = logged_in("compliance"), open_alerts().get().id
    page = officer.open(f"alerts/{alert}/").text
    assert all(f"/admin/hands/{hand}/" in page for hand in hands) and f"/players/{chaser.id}/" in page
    assert "Stakes rose sharply" in officer.read(f"players/{chaser.id}/")
    assert "Stakes rose sharply" not in officer.read(f"alerts/?player={steady.id}")
    officer.submit(f"alerts/{alert}/review/", reason="Called them")
    lose(chaser, 1000)
    assert signs() == {}


def test_players_who_are_read_together_keep_their_own_hands(casino, monkeypatch):
    monkeypatch.setattr(harm, "PLAYERS_AT_ONCE", 2)
    players = [casino.player() for _ in range(5)]
    for ante in (100, 100, 100, 100, 100, 400):
        hands = [lose(player, ante) for player in players]
    found = signs()
    evidence = [found[f"{player.id}:stakes"] for player in players]
    assert [[hand for hand in hands if hand in text] for text in evidence] == [[hand] for hand in hands]


def test_a_damaged_row_is_logged_and_hides_no_other_players_sign(casino, caplog):
    damaged, chaser = casino.player(), casino.player()
    lose(damaged, 100)
    for ante in (100, 100, 100, 100, 100, 400):
        lose(chaser, ante)
    no_time = "infinity" if connection.vendor == "postgresql" else "9999-99-99 00:00:00"
    run_sql(f"UPDATE wallet_entry SET at = '{no_time}' WHERE account = %s", damaged.id)
    assert signs().keys() == {f"{chaser.id}:stakes"}
    assert f"Could not look for harm to {damaged.id}" in caplog.text


@pytest.mark.parametrize("watched", [True, False], ids=["on time", "after an outage"])
def test_four_hours_without_a_break_is_a_long_session(casino, clock, watched):
    tireless, sensible = casino.player(), casino.player()
    signs()
    for step in range(10):
        assert not watched or signs() == {}
        clock.forward(minutes=28)
        lose(tireless, 100)
        if step != 4:
            lose(sensible, 100)
    clock.forward(hours=0 if watched else 3)
    found = signs()
    assert found.keys() == {f"{tireless.id}:session"}
    assert "4 h 12 min" in found[f"{tireless.id}:session"]
    assert "10 hands; staked 20.00, net -20.00 FUN" in found[f"{tireless.id}:session"]


def test_the_third_loosening_within_thirty_days_is_a_sign(casino, clock):
    player = casino.player()
    player.put("/limits", {"loss": {"day": 1000}})

    def loosen(amount):
        player.put("/limits", {"loss": {"day": amount}})
        wait(days=1)
        player.post("/limits/confirm")
        return signs()

    def wait(days):
        clock.forward(days=days)
        player.token = casino.operator.post(f"/operator/players/{player.id}/tokens")["token"]

    assert loosen(2000) == {}
    wait(days=30)
    assert loosen(3000) == loosen(4000) == {}
    summary, *evidence = loosen(None)[f"{player.id}:limits"].splitlines()
    assert summary == "Limits were loosened 3 times within 30 days."
    assert [line.partition("by the player: ")[2] for line in evidence] == [
        "loss a day from 20.00 to 30.00",
        "loss a day from 30.00 to 40.00",
        "loss a day from 40.00 to no limit",
    ]
    player.play()
