"""The examples in docs/clients.md, run as one program."""

import re
from pathlib import Path

from tests.browser.playing import CLOCKS
from tests.support.api import GRANT, Caller

GUIDE = Path(__file__).parents[2] / "docs/clients.md"
RESULTS = "return { token, soloNet, liveNet, asPromised, valid, secondsToBet, refusal, session };"


def test_the_examples_run_from_an_allowed_origin(page, server, console):
    console.allow("status of 403")
    # The page that stands in for a client has no icon.
    console.allow("status of 404")
    server.casino.operator.patch("/operator/tables/main-floor", {"clocks": CLOCKS})
    program = "\n".join(re.findall(r"```js\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL))
    program = program.replace("http://127.0.0.1:8000", server.url)
    # `evaluate` has no time limit of its own.
    give_up = "new Promise((_, fail) => setTimeout(() => fail(new Error('The examples hang')), 120_000))"
    # A proxy's error ends an EventSource for good, so the first stream gets one.
    console.allow("status of 502")
    page.route(re.compile(r"/events\?after="), lambda route: route.fulfill(status=502), times=1)
    page.goto(f"http://localhost:{server.port}/healthz")

    ran = page.evaluate(f"Promise.race([(async () => {{ {program}\n{RESULTS} }})(), {give_up}])")

    assert (ran["asPromised"], ran["valid"], ran["refusal"]) == (True, True, "limit_reached")
    assert ran["secondsToBet"] <= CLOCKS["betting"]
    net = ran["soloNet"] + ran["liveNet"]
    assert ran["session"]["net"] == net
    assert Caller(server.casino.http, ran["token"]).get("/wallet")["balance"] == GRANT + net


def test_other_origins_and_operator_routes_get_no_cors(server):
    def allowed(origin, path):
        asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        answer = server.casino.http.options(f"/api/v1{path}", headers=asking)
        return answer.headers.get("Access-Control-Allow-Origin")

    listed = f"http://localhost:{server.port}"
    assert allowed(listed, "/hands") == listed
    assert allowed("http://elsewhere.test", "/hands") is None
    assert allowed(listed, "/operator/players") is None
