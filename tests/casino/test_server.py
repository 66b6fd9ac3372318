"""The parts of the server that need no process of their own."""

import asyncio
import threading

import httpx
import pytest

from casino.serializers import sse
from casino.server import gateway
from casino.server.pools import RequestClass
from games.models import Event
from tests.support.rounds import seated
from tests.support.streams import events_in

EVENTS = "/tables/main-floor/events"
STREAM = {"Accept": "text/event-stream"}


def test_under_wsgi_a_stream_sends_what_is_waiting_and_ends(casino):
    seated(casino, "main-floor", 3)
    response = casino.public.send("GET", EVENTS, headers=STREAM | {"Last-Event-ID": "2"})
    assert response.text.startswith("retry: ")
    events = list(events_in(response.content.splitlines()))
    assert len(events) == 2
    assert events == casino.public.all(f"{EVENTS}?after=2")


@pytest.mark.parametrize("value", ["-1", "1.5", "x", "9" * 19])
def test_a_bad_last_event_id_is_refused(casino, value):
    assert casino.public.refused("GET", EVENTS, headers=STREAM | {"Last-Event-ID": value}) == (400, "invalid")


@pytest.mark.parametrize("damage", ["{", "[]", '{"player": "nobody"}'])
def test_a_damaged_event_stops_no_stream(casino, damage):
    seated(casino, "main-floor", 2)
    events = list(Event.objects.filter(stream="table:main-floor").order_by("number"))
    events[1].data = damage
    sent = list(events_in(b"".join(sse.frames(events)).splitlines()))
    assert [event["number"] for event in sent] == [1, 2, 3]
    assert sent[2]["data"]["player"]


def test_a_table_that_does_not_exist_has_no_stream(casino):
    assert casino.public.refused("GET", "/tables/nowhere/events", headers=STREAM) == (404, "not_found")


class Site:
    """The gateway round a WSGI application that notes each request, and holds those with `?hold`."""

    def __init__(self):
        self.seen, self.release = [], threading.Event()
        self.gateway = gateway.Gateway(self._answer)
        self.http = httpx.AsyncClient(
            transport=httpx.ASGITransport(self.gateway), base_url="http://testserver"
        )

    def _answer(self, environ, start_response):
        self.seen.append(environ)
        if environ["QUERY_STRING"] == "hold":
            self.release.wait(60)
        start_response("200 OK", [])
        return [b"done"]

    async def hold(self, method, path, headers_of_each):
        held = [
            asyncio.create_task(self.http.request(method, f"{path}?hold", headers=h)) for h in headers_of_each
        ]
        while not self.seen:
            await asyncio.sleep(0.01)
        return held

    def run(self, scenario):
        try:
            return asyncio.run(asyncio.wait_for(scenario(), 30))
        finally:
            self.release.set()


def one_pool(monkeypatch, **limits):
    monkeypatch.setattr(gateway, "REQUEST_CLASSES", {"all": RequestClass("", threads=1, **limits)})
    return Site()


def test_a_request_that_finds_no_thread_is_refused_and_never_runs(monkeypatch):
    site = one_pool(monkeypatch, queue_seconds=0.1)

    async def scenario():
        (first,) = await site.hold("GET", "/first", [{}])
        second = await site.http.get("/second")
        site.release.set()
        return [answer.status_code for answer in (await first, second, await site.http.get("/third"))]

    assert site.run(scenario) == [200, 503, 200]
    assert [environ["PATH_INFO"] for environ in site.seen] == ["/first", "/third"]


def test_a_request_that_hangs_is_answered(monkeypatch):
    site = one_pool(monkeypatch, answer_seconds=0.05)
    assert "same Idempotency-Key" in site.run(lambda: site.http.get("/?hold")).json()["detail"]


TOKENS = [{"Authorization": f"Bearer {number}"} for number in range(60)]


@pytest.mark.parametrize(
    ("stuck", "headers", "other"),
    [
        ("PUT /api/v1/tables/a/bet", TOKENS, "PUT /api/v1/tables/b/bet"),
        ("POST /api/v1/hands/a/actions", TOKENS, "POST /api/v1/hands"),
        ("GET /api/v1/tables/a", TOKENS, "GET /api/v1/wallet"),
        ("POST /api/v1/hands", TOKENS[:1] * 60, "POST /api/v1/hands"),
        ("POST /api/v1/operator/players/a/deposits", TOKENS, "POST /api/v1/operator/players/b/deposits"),
        ("GET /api/v1/operator/exports/1/download", TOKENS, "POST /api/v1/operator/players/b/deposits"),
        ("GET /api/v1/operator/reports/games", TOKENS, "POST /api/v1/operator/players/b/deposits"),
        ("POST /admin/login/", TOKENS, "GET /admin/"),
        (
            "POST /api/v1/login",
            [{"X-Forwarded-For": f"forged{n}, 192.0.2.1"} for n in range(60)],
            "POST /api/v1/login",
        ),
    ],
)
def test_sixty_requests_that_are_stuck_hold_up_no_unrelated_one(settings, stuck, headers, other):
    settings.CASINO_TRUSTED_PROXIES = 1
    site = Site()

    async def scenario():
        held = await site.hold(*stuck.split(), headers)
        answer = await site.http.request(*other.split(), headers={"X-Forwarded-For": "192.0.2.2"})
        still_held = sum(not each.done() for each in held)
        site.release.set()
        await asyncio.gather(*held)
        return answer.status_code, still_held

    assert site.run(scenario) == (200, 60)


def test_a_header_with_an_underscore_cannot_pass_for_another():
    site = Site()
    site.run(lambda: site.http.get("/", headers={"X_Forwarded_For": "192.0.2.1"}))
    assert "HTTP_X_FORWARDED_FOR" not in site.seen[0]


def test_a_body_that_never_arrives_is_refused(monkeypatch):
    async def never():
        yield await asyncio.Event().wait()

    monkeypatch.setattr(gateway, "CLIENT_SECONDS", 0.05)
    site = Site()
    assert "did not arrive" in site.run(lambda: site.http.post("/api/v1/hands", content=never())).text
    assert site.seen == []


def test_a_download_that_stalls_gives_its_thread_back(monkeypatch):
    monkeypatch.setattr(gateway, "CLIENT_SECONDS", 0.05)
    site = one_pool(monkeypatch, downloads=True)
    scope = {
        "type": "http",
        "method": "GET",
        "path": "/",
        "query_string": b"",
        "headers": [],
        "http_version": "1.1",
    }

    async def scenario():
        await site.gateway(scope, None, lambda message: asyncio.Event().wait())
        return await site.http.get("/")

    assert site.run(scenario).text == "done"
