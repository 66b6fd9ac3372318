import json
import re

from casino.api.routes import ROUTES
from games.engine.codec import EVENT_CLASSES


def test_the_schema_describes_every_route_and_event_type(casino):
    schema = casino.http.get("/api/schema").json()
    operations = [operation for path in schema["paths"].values() for operation in path.values()]
    assert len({operation["operationId"] for operation in operations}) == len(ROUTES)
    assert all(operation["summary"] for operation in operations)
    named = schema["components"]["schemas"]
    options = [named[option["$ref"].rpartition("/")[2]] for option in named["PublicEvent"]["oneOf"]]
    assert {option["properties"]["type"]["const"] for option in options} == set(EVENT_CLASSES)


def test_titles_are_unique_and_nothing_defaults_to_null(casino):
    answer = casino.http.get("/api/schema")
    named = answer.json()["components"]["schemas"]
    assert re.findall(r'"title": "(\w+)"', json.dumps(named)) == list(named)
    assert '"default": null' not in json.dumps(answer.json())


def test_a_refusals_values_are_in_the_problem_schema(casino):
    described = casino.http.get("/api/schema").json()["components"]["schemas"]["Problem"]["properties"]
    deal = {"table": "ultimate-solo", "bets": {"ante": 1000}}
    refusal = casino.player(balance=100).send("POST", "/hands", deal).json()
    assert {"needed", "available"} < set(refusal) < set(described)
    assert described["needed"]["type"] == "integer"
    assert {"type": "string", "format": "date-time"} in described["resets_at"]["anyOf"]


def test_the_docs_page_loads_only_files_from_this_server(casino):
    page = casino.http.get("/api/docs").text
    assets = [part.split('"')[0] for part in page.split('="/static')[1:]]
    assert len(assets) == 3
    assert "//" not in page
    assert all(casino.http.get(f"/static{asset}").status_code == 200 for asset in assets)
