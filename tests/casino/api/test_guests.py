import pytest
from django.core.cache import caches

from casino.accounts import guests, throttling
from tests.support.api import GRANT, PASSWORD, Player
from tests.support.stored import everything_stored
from wallet.models import Account


@pytest.fixture(autouse=True)
def forget_rates():
    yield
    throttling.shared_cache().clear()
    caches["local"].clear()


def join(casino):
    answer = casino.public.post("/guests")
    return Player(casino.http, answer["token"], answer["player"])


def test_a_guest_plays_solo_and_live_with_play_money(casino):
    assert casino.public.get("/casino")["guests"]
    guest = join(casino)
    assert (guest.wallet["currency"], guest.wallet["balance"]) == ("FUN", GRANT)
    assert guest.play()["status"] == "settled"
    assert [seat["player"] for seat in guest.sit()["seats"]] == [guest.username]
    assert (guest.get("/me")["guest"], casino.register().get("/me")["guest"]) == (True, False)


def test_a_guest_cannot_get_a_password(casino):
    guest = join(casino)
    change = {"old_password": "anything", "new_password": PASSWORD}
    assert guest.refused("POST", "/password", change) == (403, "forbidden")
    path = f"/operator/players/{guest.id}/password-reset"
    assert casino.operator.refused("POST", path, {"reason": "asked"}) == (403, "forbidden")


@pytest.mark.parametrize("setting", ["CASINO_PLAY_MONEY", "CASINO_REGISTRATION"])
def test_no_guest_is_admitted_with_real_money_or_closed_registration(casino, settings, setting):
    setattr(settings, setting, False)
    assert not casino.public.get("/casino")["guests"]
    before = everything_stored()
    assert casino.public.refused("POST", "/guests") == (403, "forbidden")
    assert everything_stored() == before


def test_a_guest_that_the_operator_creates_never_has_the_casinos_real_currency(casino, settings):
    settings.CASINO_CURRENCY, settings.CASINO_PLAY_MONEY = "EUR", False
    account = Account.objects.get(owner=guests.create_guest(by="operator").id)
    assert (account.currency, account.balance) == ("FUN", GRANT)


def test_guests_are_bounded_for_each_address_and_in_all(casino, settings, monkeypatch):
    settings.REST_FRAMEWORK = {**settings.REST_FRAMEWORK, "NUM_PROXIES": 1}
    monkeypatch.setattr(guests, "HOURLY_PER_ADDRESS", 2)
    monkeypatch.setattr(guests, "HOURLY_IN_ALL", 3)
    answers = [
        casino.public.send("POST", "/guests", headers={"X-Forwarded-For": f"192.0.2.{host}"})
        for host in (1, 1, 1, 2, 3)
    ]
    assert [answer.status_code for answer in answers] == [201, 201, 429, 201, 429]
    assert 0 < int(answers[2].headers["Retry-After"]) <= 3600
