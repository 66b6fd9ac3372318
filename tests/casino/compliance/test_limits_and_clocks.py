"""The checker agrees with the wallet to the cent, and honest changes of limits, tables and clocks pass it."""

import random
from dataclasses import replace

from casino.accounts import tokens
from casino.compliance import audit
from casino.compliance.audit import recent
from casino.compliance.checker import state
from casino.core.alerts import open_alerts
from games import housekeeping, live, tables, timekeeping, uptime
from tests.casino.compliance.exporting import export, forge, read_records, run
from tests.casino.compliance.test_verify_blocks import assert_all_verify
from tests.support.rounds import deal_round, finish_round, seated
from wallet.limits import KINDS, PERIODS
from wallet.purse import read_purse

ANTE = {"ante": 1000}
# The Ante, the Blind and the largest raise.
EXPOSURE = 6000
PLENTY = 10**9


def test_a_bet_that_just_fits_passes_and_one_cent_less_of_limit_fails(casino, clock, tmp_path, monkeypatch):
    monkeypatch.setattr(state, "BYTES_BETWEEN_SPILLS", 5000)
    chance, ada, tight = random.Random(1), casino.player(username="ada"), []

    def wait(**length):
        clock.forward(**length)
        ada.token = tokens.issue(ada.id)[0]

    for kind, period in [(kind, period) for period in PERIODS for kind in KINDS]:
        for _ in range(2):
            wait(minutes=chance.randrange(20, 900))
            casino.pay(ada, "deposits", chance.randrange(1, 5000))
            ada.play(ante=chance.randrange(1000, 5000), choose=lambda actions: actions[-1])
        ada.put("/limits", {kind: {period: PLENTY}})
        tight.append(PLENTY - read_purse(ada.id, timekeeping.now()).remaining()[kind, period] + EXPOSURE)
        ada.put("/limits", {kind: {period: tight[-1]}})
        casino.pay(ada, "deposits", EXPOSURE) if kind == "deposit" else ada.play()
        ada.put("/limits", {kind: {period: None}})
        wait(hours=chance.randrange(24, 50 if period == "day" else 250))
        ada.post("/limits/confirm")
        recent.audit_what_is_new()

    assert audit.run() == [] and not open_alerts()
    middle = (timekeeping.now() - PERIODS["month"]).date()
    assert_all_verify(tmp_path, ["--player", "ada"], ["--since", middle], ["--table", "ultimate-solo"])
    monkeypatch.setattr(state, "BYTES_BETWEEN_SPILLS", PLENTY)
    folder = tmp_path / "0"
    honest = read_records(folder)
    limited = [r for r in honest if r["kind"] == "protection" and r["limits"]["active"]]
    for amount, record in zip(tight, limited[1::3], strict=True):
        (limit,) = record["limits"]["active"]
        limit["amount"] -= 1
        forge(folder, honest)
        assert f"to {amount}, over their {limit['kind']} limit" in run("verify", folder).text
        limit["amount"] += 1


def test_changed_tables_and_a_deal_that_raced_a_change_pass(casino, clock, tmp_path, monkeypatch):
    casino.add_table("solo", mode="solo")
    casino.add_table("live")
    (player,) = seated(casino, "live", 1)
    hand = player.deal("solo")
    player.bet("live")
    before = tables.config_of("solo")
    slower = {"betting": 60, "last_call": 30, "decision": 90}
    for slug in ("solo", "live"):
        changes = {"limits": {"ante": {"min": 100, "max": 500}}, "clocks": slower}
        casino.operator.patch(f"/operator/tables/{slug}", changes)
    player.finish(hand)
    with monkeypatch.context() as patch:
        patch.setattr(tables, "config_of", lambda _: replace(before))
        player.play("solo")
    finish_round(clock, "live", [], player)
    deal_round(clock, "live", {player: {"ante": 500}})
    finish_round(clock, "live", [], player)
    clock.forward(601)
    assert player.table("live")["seats"] == []
    assert audit.run() == []
    assert_all_verify(tmp_path, ["--table", "solo"])


def test_clocks_that_an_outage_or_a_step_back_changed_pass(casino, clock, tmp_path):
    (player,), pulse = seated(casino, "main-floor", 1), uptime.Pulse()

    def step_back():
        pulse.beat()
        clock.forward(-100)
        pulse.beat()
        live.follow_step_back()

    def serve(seconds):
        for _ in range(seconds):
            pulse.beat()
            clock.forward(1)
        housekeeping.advance_tables()

    solo = player.deal()
    player.bet()
    step_back()
    serve(6)
    step_back()
    serve(15)
    clock.forward(4)
    serve(3)
    serve(19)
    casino.operator.post(f"/operator/hands/{player.table()['hand']['id']}/void", {"reason": "Test"})
    clock.to(solo["deadline"])
    casino.operator.get(f"/operator/hands/{solo['id']}")
    serve(0)

    assert audit.run() == []
    records = read_records(export(tmp_path / "all"))
    assert sum(record["type"] == "clock_restarted" for record in records) == 3
    assert any(record["type"] == "decision_made" and record["data"]["timed_out"] for record in records)
    assert_all_verify(tmp_path, ["--table", "main-floor"])
