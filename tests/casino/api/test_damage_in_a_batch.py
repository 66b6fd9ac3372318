"""A damaged seed or table is logged, and the periodic jobs still serve the others."""

import pytest

from casino.core.alerts import open_alerts
from fairness.models import SeedPair
from games import damage, housekeeping, live
from games.models import StreamHead, TableSummary
from tests.support.api import GRANT
from tests.support.rounds import is_proven, seated


@pytest.mark.parametrize("damaged", [0, 1])
def test_a_seed_that_cannot_be_opened_does_not_keep_another_hidden(casino, clock, caplog, damaged):
    players = [casino.player(), casino.player()]
    hands = [player.play() for player in players]
    SeedPair.objects.filter(owner=players[damaged].id).update(sealed_seed="damaged")
    clock.forward(hours=25)
    housekeeping.rotate_aged_seeds()

    assert is_proven(casino, hands[1 - damaged])
    assert f"Could not rotate the seed of {players[damaged].id}" in caplog.text


def test_a_table_that_cannot_be_replayed_does_not_keep_another_without_a_bank(casino, monkeypatch):
    monkeypatch.setattr(damage, "REPORT_EVERY_SECONDS", 0)
    first, second = seated(casino, "card-room", 2)
    for player in (first, second):
        player.put("/tables/card-room/bank", {"amount": GRANT})
    hand = second.deal(ante=100)
    first.delete("/tables/card-room/bank")
    casino.operator.post(f"/operator/hands/{hand['id']}/void", {"reason": "Frees the hold"})
    TableSummary.objects.update(needs_bank=True)
    StreamHead.objects.exclude(id="table:card-room").update(version=10**6)
    live.review_banks()

    assert first.table("card-room")["bank"] == {"seat": 2, "amount": GRANT}
    assert "table:main-floor" in [alert.subject for alert in open_alerts()]
