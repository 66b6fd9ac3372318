from io import StringIO

import pytest
from django.core.management import call_command

from casino.operations import setup
from casino.operations.models import KeyInUse
from fairness.errors import WrongKey
from fairness.models import SeedPair
from tests.support.api import BORN, PASSWORD
from tests.support.stored import everything_stored

NEW_KEY = "a new key, of thirty-two characters or more"
DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}


def test_with_a_wrong_key_nothing_is_dealt_and_the_error_names_the_setting(casino, settings):
    player = casino.player()
    player.sit()
    before = everything_stored()
    settings.CASINO_ENCRYPTION_KEYS = [NEW_KEY]
    for caller, *request in (
        (player, "POST", "/hands", DEAL),
        (player, "PUT", "/tables/main-floor/bet", {"bets": {"ante": 1000}}),
        (player, "POST", "/seeds/rotate"),
        (
            casino.public,
            "POST",
            "/register",
            {"username": "ada", "password": PASSWORD, "date_of_birth": BORN},
        ),
    ):
        response = caller.send(*request)
        assert (response.status_code, response.json()["code"]) == (503, "unavailable")
        assert "CASINO_ENCRYPTION_KEYS" in response.json()["detail"]
    assert everything_stored() == before


def test_a_key_is_replaced_in_the_middle_of_a_hand(casino, settings):
    player = casino.player()
    hand = player.post("/hands", DEAL, key="k")
    settings.CASINO_ENCRYPTION_KEYS = [NEW_KEY, *settings.CASINO_ENCRYPTION_KEYS]
    call_command("reseal", stdout=StringIO())
    settings.CASINO_ENCRYPTION_KEYS = [NEW_KEY]

    assert player.post("/hands", DEAL, key="k") == player.get(f"/hands/{hand['id']}") == hand
    player.finish(hand)
    assert player.post("/seeds/rotate")["revealed"]["hands"] == 1
    assert player.play()["status"] == "settled"


@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "upgraded"])
@pytest.mark.parametrize("kept", [0, 1])
def test_a_process_that_lacks_one_of_two_keys_in_use_neither_starts_nor_is_healthy(
    casino, settings, kept, recorded
):
    setup.prepare()
    both = settings.CASINO_ENCRYPTION_KEYS = [NEW_KEY, *settings.CASINO_ENCRYPTION_KEYS]
    setup.prepare()
    casino.player().deal()
    if not recorded:
        KeyInUse.objects.all().delete()
    settings.CASINO_ENCRYPTION_KEYS = [both[kept]]
    before = everything_stored()
    for command in (["setup"], ["replace_seeds", "--reason", "restored"]):
        with pytest.raises(WrongKey):
            call_command(*command)
    assert "CASINO_ENCRYPTION_KEYS" in casino.http.get("/healthz").json()["detail"]
    assert everything_stored() == before

    settings.CASINO_ENCRYPTION_KEYS = both
    assert casino.http.get("/healthz").status_code == 200
    call_command("reseal", stdout=StringIO())
    settings.CASINO_ENCRYPTION_KEYS = [NEW_KEY]
    assert casino.http.get("/healthz").status_code == 200


def test_one_damaged_seed_is_not_taken_for_a_missing_key(casino):
    SeedPair.objects.filter(owner=SeedPair.objects.first().owner).update(sealed_seed="damaged")
    setup.prepare()
    assert casino.http.get("/healthz").status_code == 200
