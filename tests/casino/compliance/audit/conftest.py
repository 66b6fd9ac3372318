from types import SimpleNamespace

import pytest

from casino.compliance import daily
from casino.journal import sequencer
from tests.support.rounds import deal_round, finish_round, seated


@pytest.fixture
def played(casino, clock):
    """A little of everything: ended, void and open hands, solo and live, with an undealt bet and a bank."""
    solo = casino.player()
    solo.put("/limits", {"loss": {"day": 900_000}})
    settled = solo.play(ante=1000, trips=500)
    solo.post("/seeds/rotate")
    casino.operator.post(f"/operator/hands/{solo.deal()['id']}/void", {"reason": "Test"})
    casino.pay(solo, "withdrawals", 100)
    open_hand = solo.act(solo.deal(), "check")

    bank, guest = seated(casino, "card-room", 2)
    bank.put("/tables/card-room/bank", {"amount": 1_500_000})
    deal_round(clock, "card-room", {guest: {"ante": 1000}})
    live = finish_round(clock, "card-room", [guest], guest)
    guest.bet("card-room")
    return SimpleNamespace(solo=solo, bank=bank, guest=guest, settled=settled, open=open_hand, live=live)


@pytest.fixture
def journalled(played):
    sequencer.drain()
    daily.update()
    return played
