from urllib.parse import urlsplit

import pytest

from casino.accounts.models import PlayerActivity, StaffAction, Token, User
from tests.support.brands import add_brand, enter, launch, launch_body, launched_player
from tests.support.races import at_once

EXTERNAL_ID = "customer-90210"


@pytest.fixture(autouse=True)
def acme(casino):
    return add_brand(casino, lobby_url="https://acme.example/", cashier_url="https://acme.example/pay")


def test_a_launch_creates_its_player_once_and_its_code_works_once(casino):
    details = {"table": "ultimate-solo", "cashier_url": "https://acme.example/pay?s=1", "session_id": "s-1"}
    first = launch(casino, locale="de_ch", **details)
    assert first["player"] == casino.operator.get(f"/operator/players/{first['player']['id']}")
    assert (first["player"]["brand"], first["player"]["external_id"]) == ("acme", "42")
    assert launch(casino)["player"] == first["player"]
    assert launch(casino, brand="default")["player"]["id"] != first["player"]["id"]

    url = urlsplit(first["launch_url"])
    assert url.fragment.startswith("code=launch_") and "launch_" not in url.path + url.query
    player = enter(casino, first["launch_url"])
    assert casino.public.refused("POST", "/login", {"code": url.fragment[5:]})[0] == 401
    kept = details | {"locale": "de-CH", "lobby_url": None}
    assert Token.objects.get(player=player.id, kind="bearer").launch == player.get("/me")["launch"] == kept


def test_parallel_first_launches_make_one_player(casino):
    launch(casino, external_id="the first, who locks the brand")
    answers = at_once(*[lambda: launch(casino)] * 6)
    assert len({answer["player"]["id"] for answer in answers}) == 1
    assert len({answer["launch_url"] for answer in answers}) == 6
    assert User.objects.filter(brand="acme").count() == 2


def test_others_see_a_display_name_and_no_fact_holds_it_or_the_external_id(casino):
    player = launched_player(casino, external_id=EXTERNAL_ID, session_id=f"{EXTERNAL_ID}-1")
    player.sit()
    assert casino.public.get("/tables/main-floor")["seats"][0]["player"] == player.username
    launch(casino, external_id=EXTERNAL_ID, display_name=" Zoë K ")
    seen = [casino.public.get(f"/tables/main-floor{path}") for path in ("", "/events")]
    assert all("'Zoë K'" in str(answer) and EXTERNAL_ID not in str(answer) for answer in seen)
    facts = str([*StaffAction.objects.values(), *PlayerActivity.objects.values()])
    assert "player_launched" in facts and EXTERNAL_ID not in facts and "Zoë" not in facts


def test_a_demo_makes_a_new_guest_with_play_money_whatever_the_currency(casino):
    casino.operator.post("/operator/currencies", {"code": "EUR"})
    demo = {"demo": True, "external_id": None, "table": "ultimate-solo-eur"}
    first, second = launch(casino, currency=None, **demo), launch(casino, currency="EUR", **demo)
    assert first["player"]["id"] != second["player"]["id"]
    guest = enter(casino, second["launch_url"])
    assert (guest.get("/me")["brand"], guest.wallet["currency"]) == ("acme", "FUN")
    assert guest.play(guest.get("/me")["launch"]["table"])["status"] == "settled"


def test_a_refused_launch_changes_nothing(casino):
    casino.operator.post("/operator/currencies", {"code": "JPY"})
    launch(casino, external_id="known")
    counts = [model.objects.count() for model in (User, Token, StaffAction)]
    for field, value in (
        ("brand", "nobody"),
        ("currency", "XYZ"),
        ("currency", None),
        ("external_id", None),
        ("external_id", " "),
        ("table", "nowhere"),
        ("table", "ultimate-solo-jpy"),
        ("locale", "<b>"),
        ("display_name", "\u202eAnn"),
        ("display_name", "\u200b"),
        ("display_name", "x" * 65),
        ("date_of_birth", "2024-01-01"),
        ("lobby_url", "javascript:alert(1)"),
        ("cashier_url", "pay"),
    ):
        response = casino.operator.send("POST", "/operator/launches", launch_body(**{field: value}))
        assert (response.status_code, list(response.json()["errors"])) == (400, [field]), value
    other = casino.operator.send(
        "POST", "/operator/launches", launch_body(external_id="known", currency="JPY")
    )
    assert (other.status_code, other.json()["account_currency"]) == (409, "FUN")
    assert [model.objects.count() for model in (User, Token, StaffAction)] == counts
