"""No request is a server error, and every answer fits the OpenAPI schema."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from casino.accounts import tokens
from casino.api import urls
from casino.api.routes import PREFIX, ROUTES
from casino.wsgi import application
from tests.support.rounds import deal_round, finish_round, seated

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = 12


@pytest.fixture
def schema(casino):
    return schemathesis.openapi.from_wsgi("/api/schema", application)


@pytest.mark.parametrize("module", urls.ROUTE_MODULES)
@pytest.mark.long
def test_generated_requests(casino, schema, module):
    player = casino.register()
    settled = player.play(ante=1000, trips=100)
    player.sit()
    real = {
        "player_id": [player.id],
        "hand_id": [settled["id"], player.deal()["id"]],
        "slug": ["main-floor", "card-room", "ultimate-solo", "ultimate"],
    }
    routes = [route for route in ROUTES if route.handler.__module__ == f"casino.api.{module}"]
    assert routes
    for route in routes:
        for mode in GenerationMode:
            send_generated(
                schema[PREFIX + route.path][route.method], mode, real, bearer(casino, player, route)
            )


def bearer(casino, player, route):
    # A new token each time, since one of the routes logs out.
    if route.path.startswith("/operator"):
        return lambda: casino.operator.token
    return lambda: tokens.issue(player.id)[0]


def send_generated(operation, mode, real, token):
    @seed(1)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode), st.data())
    def send(case, data):
        # Made-up ids alone would meet nothing but 404.
        for name, made_up in (case.path_parameters or {}).items():
            case.path_parameters[name] = data.draw(st.sampled_from([*real.get(name, []), made_up]))
        case.call_and_validate(headers={"Authorization": f"Bearer {token()}"}, checks=CHECKS)

    has_input = operation.body or operation.path_parameters or operation.query
    if has_input or mode == GenerationMode.POSITIVE:
        send()


def test_the_answers_of_real_play(casino, clock, schema):
    """These reach states that generated requests do not."""
    checked = set()

    def check(response):
        response.read()
        operation = schema.find_operation_by_path(response.request.method, response.request.url.path)
        assert operation.is_valid_response(response), operation.validate_response(response)
        checked.add(operation.label)

    casino.http.event_hooks["response"] = [check]
    banker, player = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": 1_500_000})
    spot = {"seat": 3, "bets": {"ante": 500, "play": 500}}
    dealt = deal_round(
        clock, "card-room", {player: {"bets": {"ante": 500, "pocket": 100}, "extra_spots": [spot]}}
    )
    player.get(f"/hands/{dealt['id']}/proof")
    live = finish_round(clock, "card-room", [player], banker)
    casino.operator.post("/operator/tables/card-room/seeds/rotate", {"reason": "test"})
    hands = [live, *(player.play(f"{game}-solo") for game in ("ultimate", "holdem-bonus", "casino-holdem"))]
    hands.append(casino.operator.post(f"/operator/hands/{player.deal()['id']}/void", {"reason": "test"}))
    player.post("/seeds/rotate")
    for hand in hands:
        player.get(f"/hands/{hand['id']}/events")
        assert casino.public.post("/verify", player.get(f"/hands/{hand['id']}/proof"))["valid"]
    player.put("/limits", {"loss": {"day": 5000}})
    player.put("/limits", {"loss": {"day": 9000}})
    for path in ("/hands", "/tables", "/rulesets", "/tables/card-room/events", "/wallet/entries"):
        player.all(path)
    casino.operator.all("/operator/journal")
    assert len(checked) > 20
