"""Honest exports of play that a block, a void or a clock cut across."""

import pytest

from casino.compliance import audit
from casino.compliance.audit import recent
from casino.core.alerts import open_alerts
from tests.casino.compliance.exporting import export, run
from tests.support.rounds import deal_round, finish_round, seated


def assert_all_verify(folder, *views):
    for number, options in enumerate([[], ["--since", "2020-01-01", "--format", "csv"], *views]):
        outcome = run("verify", export(folder / str(number), *options))
        assert outcome.status == 0, (options, outcome.text)


def test_hands_that_end_after_a_block_verify(casino, clock, tmp_path):
    ada, bob, eve = (casino.register(name) for name in ("ada", "bob", "eve"))
    raised, waiting, voided = ada.deal(), bob.deal(), eve.deal()
    for player in (ada, bob, eve):
        player.post("/exclusion", {"days": 1})
        casino.operator.post(f"/operator/players/{player.id}/seeds/rotate", {"reason": "dispute"})
    ada.finish(raised, lambda actions: actions[-1])
    casino.operator.post(f"/operator/hands/{voided['id']}/void", {"reason": "fault"})
    banker, player = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": 1_500_000})
    deal_round(clock, "card-room", {player: {"ante": 1000}})
    for each in (banker, player):
        each.post("/exclusion", {"days": 1})
    finish_round(clock, "card-room", [player], player)
    clock.to(waiting["deadline"])
    assert casino.operator.get(f"/operator/hands/{waiting['id']}")["status"] == "settled"
    assert_all_verify(tmp_path, ["--player", "ada"], ["--table", "card-room"])


@pytest.mark.parametrize("is_overdue", [False, True])
def test_a_block_between_a_live_bet_and_its_deal_verifies(casino, clock, tmp_path, is_overdue):
    casino.add_table("live")
    player, _ = seated(casino, "live", 2)
    player.put("/tables/live/bet", {"bets": {"ante": 500}})
    if is_overdue:
        clock.forward(60)
    player.post("/exclusion", {"days": 1})
    clock.forward(60)
    player.table("live")
    assert_all_verify(tmp_path, ["--table", "live"])


def test_play_is_clean_when_the_clock_steps_back(casino, clock, tmp_path):
    ada = casino.register("ada")
    ada.play()
    hand = ada.deal()
    clock.forward(-600)
    ada.finish(hand)
    ada.post("/seeds/rotate")
    clock.forward(-600)
    ada.play()
    recent.audit_what_is_new()
    assert audit.run() == [] and not open_alerts()
    assert_all_verify(tmp_path, ["--player", "ada"])
