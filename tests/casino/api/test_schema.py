from casino.api.routes import ROUTES


def test_the_schema_describes_every_route_and_event_type(casino):
    schema = casino.http.get("/api/schema").json()
    operations = [operation for path in schema["paths"].values() for operation in path.values()]
    assert len({operation["operationId"] for operation in operations}) == len(ROUTES)
    assert all(operation["summary"] for operation in operations)
    event_types = {option["title"] for option in schema["components"]["schemas"]["PublicEvent"]["oneOf"]}
    assert {"hand_dealt", "bet_placed", "hand_settled"} <= event_types


def test_the_docs_page_loads_only_files_from_this_server(casino):
    page = casino.http.get("/api/docs").text
    assets = [part.split('"')[0] for part in page.split('="/static')[1:]]
    assert len(assets) == 3
    assert "//" not in page
    assert all(casino.http.get(f"/static{asset}").status_code == 200 for asset in assets)
