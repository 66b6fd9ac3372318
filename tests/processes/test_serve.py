"""Starting and stopping, and HTTP that an ordinary client library would not send."""

import json
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import psutil
import pytest

from games.uptime import BEAT_SECONDS
from tests.support.api import BORN, PASSWORD
from tests.support.children import has_ended, wait_until
from tests.support.metrics import scrape
from tests.support.processes import BIN, Server, environment
from tests.support.streams import Stream


def refusal_of(command, folder, **settings):
    result = subprocess.run(
        command, cwd=folder, env=environment(**settings), capture_output=True, text=True, timeout=120
    )
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    return line


def test_a_busy_port_is_named_and_uses_up_no_credentials(server, tmp_path):
    line = refusal_of([BIN / "casino", "serve", "--port", str(server.port)], tmp_path)
    assert f"Cannot listen on 127.0.0.1:{server.port}" in line
    assert not (tmp_path / "casino-data" / "casino.sqlite3").exists()


def test_celery_without_a_broker_names_the_setting(tmp_path):
    assert "REDIS_URL" in refusal_of([BIN / "celery", "-A", "casino", "worker"], tmp_path)


def last_beat(server):
    with closing(sqlite3.connect(server.folder / "casino-data/casino.sqlite3")) as database:
        return database.execute("SELECT at FROM games_heartbeat").fetchone()[0]


def test_a_stop_ends_streams_and_finishes_the_request_in_progress(server):
    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) == 0

    body = json.dumps({"username": "late", "password": PASSWORD, "date_of_birth": BORN}).encode()
    slow = HTTPConnection("127.0.0.1", server.port, timeout=30)
    headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
    slow.request("POST", "/api/v1/register", body[:10], headers)
    version = server.casino.public.get("/tables/main-floor")["version"]
    with Stream(server.casino, "main-floor", after=version) as stream:
        wait_until(lambda: scrape(server.casino)["casino_open_streams"])
        server.process.send_signal(signal.SIGTERM)
        try:
            assert list(stream) == []
            wait_until(lambda: not is_listening())
            time.sleep(2 * BEAT_SECONDS)
            last = last_beat(server)
            time.sleep(2 * BEAT_SECONDS)
            assert last_beat(server) == last, "no player can connect, so no decision's time may pass"
            slow.send(body[10:])
            assert slow.getresponse().status == 201
        finally:
            status = server.process.wait(60)
            server.start()
    assert status == 0
    assert server.casino.public.post("/login", {"username": "late", "password": PASSWORD})["token"]
    assert server.log.count("Admin password") == 1


def test_senders_that_stall_hold_no_thread(server):
    stalled = [HTTPConnection("127.0.0.1", server.port) for _ in range(40)]
    for connection in stalled:
        connection.request("POST", "/api/v1/hands", b"{", {"Content-Length": "100"})
    assert server.casino.player().play()["status"] == "settled"
    for connection in stalled:
        connection.close()


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_is_read_up_to_its_limit_however_it_is_framed(server, chunked):
    def answer(padding):
        content = b'{"client_seed": "mine"' + b" " * padding + b"}"
        return player.send("POST", "/seeds/rotate", content=iter([content]) if chunked else content)

    player = server.casino.player()
    assert answer(60_000).json()["client_seed"] == "mine"
    assert answer(70_000).json()["code"] == "too_large"


@pytest.mark.parametrize("path", ["/api/v1/tables/%ff", "/api/v1/tables/%00/events", "/%ff", "/static/%00"])
def test_a_path_that_is_not_text_is_not_found(server, path):
    assert server.status_of(path) == 404


def test_downloads_that_stall_hold_up_no_deposit_page_or_other_download(server):
    large = "/static/drf_spectacular_sidecar/redoc/bundles/redoc.standalone.js.map"
    with ExitStack() as stalled:
        for _ in range(8):
            reader = stalled.enter_context(socket.socket())
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            reader.connect(("127.0.0.1", server.port))
            reader.sendall(f"GET {large} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            reader.settimeout(20)
            assert reader.recv(12) == b"HTTP/1.1 200"
        assert server.casino.player(500).wallet["balance"] == 500
        assert [server.status_of(path) for path in ("/admin/login/", "/static/web/main.js")] == [200, 200]
        whole = server.casino.http.get(large)
        assert len(whole.content) == int(whole.headers["Content-Length"])


def test_a_query_that_is_not_escaped_is_read_as_it_was_typed(server):
    server.casino.operator.post(
        "/operator/players", {"username": "zoe", "external_id": "zoë", "date_of_birth": BORN}
    )
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        headers = f"Host: localhost\r\nAuthorization: Bearer {server.operator_key}\r\nConnection: close"
        client.sendall(f"GET /api/v1/operator/players?external_id=zoë HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        assert b'"zoe"' in client.makefile("rb").read()


@pytest.mark.long
def test_the_solver_ends_with_a_server_that_is_killed(tmp_path):
    with Server(tmp_path) as server:
        server.casino.operator.post(
            "/operator/rulesets", {"slug": "mine", "based_on": "ultimate", "paytables": {}}
        )
        (solver,) = wait_until(psutil.Process(server.process.pid).children, explain=lambda: server.log)
        wait_until(lambda: solver.cpu_times().user > 0.5)
        server.kill()
        try:
            wait_until(lambda: has_ended(solver), seconds=5)
        finally:
            with suppress(psutil.NoSuchProcess):
                solver.kill()
