"""An operator's filter is applied or refused, and never ignored."""

import re
from urllib.parse import quote

import pytest

from casino.api.routes import ROUTES
from tests.support.api import BORN
from tests.support.stored import everything_stored


def test_every_operator_route_refuses_an_unknown_parameter_by_name(casino):
    before = everything_stored()
    for route in ROUTES:
        if route.path.startswith("/operator"):
            path = re.sub(r"{\w+}", "x", route.path) + "?externalId=CRM-2&_cache=1"
            response = casino.operator.send(route.method, path, key="k")
            assert (response.status_code, list(response.json()["errors"])) == (400, ["externalId"]), path
    assert everything_stored() == before


def test_a_filter_takes_one_value_and_player_routes_stay_lenient(casino):
    assert casino.operator.refused("GET", "/operator/hands?table=a&table=b") == (400, "invalid")
    assert casino.operator.get("/operator/hands?table=a&table=a&_=1")["results"] == []
    assert casino.public.get("/tables?utm_source=mail")["results"]


def open_account(casino, username, external_id):
    body = {"username": username, "external_id": external_id, "date_of_birth": BORN}
    return casino.operator.post("/operator/players", body)["id"]


def players_named(casino, name):
    """The player that a report and an export each take the name for."""
    report = casino.operator.get(f"/operator/reports/games?player={quote(name)}")
    return [report["player"], casino.operator.post("/operator/exports", {"player": name})["player"]]


def test_a_player_is_given_by_id_username_or_external_id(casino):
    player = casino.player(username="Zoë")
    hand = player.play()
    casino.player().play()
    for name in (player.id, "Zoë", "ZOE\u0308 "):
        assert players_named(casino, name) == [player.id] * 2
        assert [h["id"] for h in casino.operator.all(f"/operator/hands?player={quote(name)}")] == [hand["id"]]
    known_outside = open_account(casino, "bob", "CRM/2 é")
    assert players_named(casino, "CRM/2 é") == [known_outside] * 2


@pytest.mark.parametrize("path", ["/operator/hands", "/operator/reports/liability"])
def test_a_name_of_two_players_is_refused(casino, path):
    ids = open_account(casino, "ada", "1"), open_account(casino, "bob", "ada")
    (message,) = casino.operator.send("GET", f"{path}?player=ada").json()["errors"]["player"]
    assert all(each in message for each in ids)


def test_an_unknown_player_matches_nobody(casino):
    casino.player().play()
    assert casino.operator.all("/operator/hands?player=nobody") == []
    assert casino.operator.refused("GET", "/operator/reports/games?player=nobody") == (404, "not_found")
