"""The check that the schema only grows must tell a break from growth."""

from copy import deepcopy

import pytest

from casino.api import (
    openapi,
    urls,  # noqa: F401  (`urls` registers the routes)
)
from tests.compatibility.growth import lost_from_answer, lost_from_schema

HEADER = {"name": "X-New", "in": "header", "schema": {"type": "string"}}
BREAKS = {
    "route": lambda paths, shapes: paths.pop("/api/v1/seeds"),
    "answer's field": lambda paths, shapes: shapes["Wallet"]["properties"].pop("held"),
    "optional answer": lambda paths, shapes: shapes["Wallet"]["required"].remove("held"),
    "type": lambda paths, shapes: shapes["Wallet"]["properties"]["held"].update(type="string"),
    "required input": lambda paths, shapes: shapes["Deal"]["required"].append("terms"),
    "choice": lambda paths, shapes: shapes["Move"]["properties"]["action"]["enum"].pop(),
    "bound": lambda paths, shapes: shapes["ExclusionRequest"]["properties"]["days"].update(maximum=5),
    "header": lambda paths, shapes: paths["/api/v1/me"]["get"]["parameters"].append(
        HEADER | {"required": True}
    ),
}
GROWTH = {
    "route": lambda paths, shapes: paths.update({"/api/v1/new": {}}),
    "fields": lambda paths, shapes: [
        shapes[name]["properties"].update(new={}) for name in ("Deal", "Wallet")
    ],
    "bound": lambda paths, shapes: shapes["ExclusionRequest"]["properties"]["days"].update(maximum=10**6),
    "header": lambda paths, shapes: paths["/api/v1/me"]["get"]["parameters"].append(
        HEADER | {"required": False}
    ),
}


def lost_by(change):
    later = deepcopy(openapi.document())
    change(later["paths"], later["components"]["schemas"])
    return lost_from_schema(openapi.document(), later)


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_is_found(name):
    assert lost_by(BREAKS[name])


@pytest.mark.parametrize("name", GROWTH)
def test_growth_is_allowed(name):
    assert lost_by(GROWTH[name]) == []


def test_an_answer_may_only_gain_fields():
    old = {"net": 5, "seats": [{"result": None}]}
    assert list(lost_from_answer(old, {"net": 5, "seats": [{"result": None, "new": 1}]})) == []
    assert list(lost_from_answer(old, {"net": 6, "seats": [{}]})) == ["/net", "/seats/0/result"]


def test_a_default_may_be_left_out_but_not_changed():
    def schema(**field):
        return {"paths": {"/a": {"requestBody": {"properties": {"size": field}}}}}

    assert lost_from_schema(schema(default=1), schema()) == []
    assert lost_from_schema(schema(default=1), schema(default=2))
