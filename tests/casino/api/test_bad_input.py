import json
import re

import pytest

from casino.api.routes import ROUTES
from tests.support.api import Caller
from tests.support.in_process import new_key
from tests.support.stored import everything_stored

STAKES = [
    "0",
    "-100",
    "99",
    "10001",
    "100.5",
    "1000.0",
    "1e3",
    '"1000"',
    "true",
    "null",
    "[]",
    "9" * 30,
    "9" * 5000,
    "NaN",
]
DEALS = [
    *(f'{{"table": "ultimate-solo", "bets": {{"ante": {stake}}}}}' for stake in STAKES),
    *(
        f'{{"table": "ultimate-solo", "bets": {{"ante": 1000, {more}}}}}'
        for more in (
            '"blind": 999',
            '"play": 1000',
            '"bonus": 100',
            '"trips": -1',
            '"ante": 100',
            '"\\u0000": 1',
        )
    ),
    *(
        f'{{"table": "ultimate-solo", "bets": {{"ante": 1000}}, "client_seed": {seed}}}'
        for seed in ('""', '"a\\u0000"', '"a\\n"', '"\\ud800"', "7", json.dumps("x" * 65))
    ),
    '{"table": "ultimate-solo", "bets": {"ante": 1000}, "tip": 1}',
    '{"table": "ultimate-solo", "bets": {}}',
    '{"table": "ultimate-solo\\u0000", "bets": {"ante": 1000}}',
    '{"bets": {"ante": 1000}}',
    "",
]
BROKEN = {
    b"{": 400,
    b"[]": 400,
    b"null": 400,
    b"a=1&b=2": 400,
    b"\xff\xfe{\x00}\x00": 400,
    b'{"\\ud800": "\\udfff"}': 400,
    b'{"unknown": 1}': 400,
    b'{"a":' * 33 + b"1" + b"}" * 33: 413,
    b"[" * 33 + b"]" * 33: 413,
    b"[" * 20_000: 413,
    b'{"a": "' + b"x" * 65_536 + b'"}': 413,
}


@pytest.fixture
def scene(casino):
    """A seated player with an open hand, and a way to call any route about them."""
    player = casino.player()
    player.sit()
    values = {"hand_id": player.deal()["id"], "slug": "main-floor", "player_id": player.id}

    def send(route, caller=None, query="", ids=values, **options):
        caller = caller or (casino.operator if route.path.startswith("/operator") else player)
        path = re.sub(r"{(\w+)}", lambda name: ids.get(name[1], "unknown"), route.path)
        return caller.send(route.method, path + query, key="k", **options)

    casino.public.get("/casino")
    return player, send


def test_a_bad_deal_is_invalid_and_changes_nothing(casino):
    player = casino.player()
    before = everything_stored()
    for deal in DEALS:
        response = player.send("POST", "/hands", content=deal, key="k")
        assert (response.status_code, response.json()["code"]) == (400, "invalid"), deal
        assert response.json()["errors"], deal
    assert everything_stored() == before


def test_every_mistake_in_a_body_is_listed(casino):
    errors = casino.player().send("POST", "/hands", {"bets": {"ante": 1.5}, "tip": 1}).json()["errors"]
    assert set(errors) == {"table", "bets.ante", "tip"}


def test_every_route_refuses_a_broken_body_and_changes_nothing(scene):
    _, send = scene
    before = everything_stored()
    for route in ROUTES:
        for body, status in BROKEN.items() if route.method != "GET" else ():
            response = send(route, content=body)
            assert response.status_code == status, (route.path, body[:30])
            assert response.headers["Content-Type"] == "application/problem+json"
    assert everything_stored() == before


def test_every_field_refuses_nul(scene):
    _, send = scene
    for route in ROUTES:
        for field in (
            route.hints["body"].model_fields if "body" in route.hints and route.path != "/verify" else ()
        ):
            assert field in send(route, body={field: "a\x00bcdefghi"}).json()["errors"], (route.path, field)


def test_every_query_parameter_refuses_nul_and_survives_a_huge_number(scene):
    _, send = scene
    for route in ROUTES:
        for name in route.hints["query"].model_fields if "query" in route.hints else ():
            assert send(route, query=f"?{name}=%00").status_code == 400, (route.path, name)
            assert send(route, query=f"?{name}={'9' * 40}").status_code < 500, (route.path, name)


@pytest.mark.parametrize("unknown", ["unknown", "%00", "%C3%A9", "x" * 300, "a%0A"])
def test_an_unknown_id_is_not_found(scene, unknown):
    _, send = scene
    for route in ROUTES:
        if route.method == "GET" and "{" in route.path:
            response = send(route, ids=dict.fromkeys(re.findall(r"{(\w+)}", route.path), unknown))
            assert (response.status_code, response.json()["code"]) == (404, "not_found"), route.path


def test_an_unknown_route_or_method_is_a_problem_document(casino):
    assert casino.public.refused("POST", "/tables/") == (404, "not_found")
    assert casino.public.refused("DELETE", "/tables") == (405, "method_not_allowed")


@pytest.mark.parametrize("key", ["", "k" * 256, "a\tb"])
def test_a_bad_idempotency_key_is_refused(casino, key):
    assert casino.player().refused("POST", "/seeds/rotate", headers={"Idempotency-Key": key}) == (
        400,
        "invalid",
    )


def test_every_route_asks_for_the_right_credential(casino, scene):
    player, send = scene
    compliance, stranger = Caller(casino.http, new_key("compliance")), Caller(casino.http, "player_guess")
    before = everything_stored()
    for route in ROUTES:
        if route.access in ("anonymous", "public"):
            assert not route.path.startswith("/operator") or route.method == "GET"
            continue
        for_staff = route.path.startswith("/operator")
        assert send(route, casino.public).status_code == send(route, stranger).status_code == 401, route.path
        assert send(route, player if for_staff else casino.operator).status_code == 403, route.path
        if (
            for_staff
            and route.method != "GET"
            and not route.path.endswith(("/exports", "/rotate", "/reveal"))
        ):
            assert send(route, compliance).status_code == 403, route.path
    assert everything_stored() == before
    for route in ROUTES:
        if route.path.startswith("/operator") and route.method == "GET":
            assert send(route, compliance).status_code in (200, 404), route.path


@pytest.mark.parametrize(
    "media_type", ["application/x-www-form-urlencoded", "multipart/form-data", "text/html"]
)
def test_json_is_read_and_answered_whatever_the_headers_say(casino, media_type):
    headers = {"Content-Type": media_type, "Accept": media_type}
    limits = casino.player().put("/limits?format=xml", {"loss": {"day": 500}}, headers=headers)
    assert limits["loss"]["day"] == 500
