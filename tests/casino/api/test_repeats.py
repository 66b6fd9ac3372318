"""A repeated request gets the first answer, and changes nothing."""

import pytest

from casino.core import idempotency
from fairness.models import SeedPair
from games.engine.errors import HandOpen

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}


def refuse():
    raise HandOpen("It is too late now.")


def write_only():
    SeedPair.objects.update(nonce=99)
    return b"second"


@pytest.mark.parametrize("command", [refuse, write_only, lambda: b"second"])
def test_a_command_that_reads_nothing_gets_the_first_answer_and_changes_nothing(casino, command):
    casino.player()
    before = list(SeedPair.objects.order_by("owner").values())
    assert idempotency.once("scope", "key", "request", lambda: b"first") == (b"first", False)
    assert idempotency.once("scope", "key", "request", command) == (b"first", True)
    assert list(SeedPair.objects.order_by("owner").values()) == before


def test_a_repeated_or_refused_deal_leaves_the_seed_as_it_was(casino):
    player, deal = casino.player(), DEAL | {"client_seed": "first"}
    hand = player.post("/hands", deal, key="k")
    player.finish(hand)
    player.finish(player.post("/hands", DEAL | {"client_seed": "second"}))
    before = SeedPair.objects.values().get(owner=player.id)

    assert player.post("/hands", deal, key="k") == hand
    assert player.refused("POST", "/hands", deal | {"table": "nowhere"}, key="other") == (404, "not_found")
    assert SeedPair.objects.values().get(owner=player.id) == before
