"""The launcher, called by the `beexar` package's own client over HTTP."""

import threading
from wsgiref.simple_server import WSGIRequestHandler, make_server

import pytest
from beexar import ApiError, Client, sign
from django.db import connection

from casino.accounts.actors import CONSOLE
from casino.accounts.models import StaffAction, Token, User
from casino.operations import personal_data
from casino.wsgi import application
from tests.support.brands import add_brand, enter

SECRET = "the wallet's secret"
ACCOUNT = {"id": "42", "currency": "FUN"}
CLOSED = ACCOUNT | {"id": "closed"}
REAL = {"game": "ultimate-solo", "account": ACCOUNT}


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def base_url(casino, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    settings.CASINO_OUTBOUND_HOSTS = ["127.0.0.1"]

    def serve():
        http.serve_forever(poll_interval=0.01)
        connection.close()

    with make_server("127.0.0.1", 0, application, handler_class=Quiet) as http:
        url = f"http://127.0.0.1:{http.server_port}"
        # No test here calls the wallet.
        add_brand(casino, wallet={"url": f"{url}/wallet", "secret": SECRET})
        thread = threading.Thread(target=serve)
        thread.start()
        yield url
        http.shutdown()
        thread.join()


def test_a_real_launch_opens_the_tables_copy_in_the_players_currency(casino, base_url):
    casino.operator.post("/operator/currencies", {"code": "JPY"})
    client = Client("acme", SECRET, base_url=base_url)
    account = {
        "currency": "JPY",
        "nickname": "Zoë " * 20,
        "date_of_birth": "1999-12-31T15:30:00Z",
        "gender": "f",
    }
    request = {
        "game": "ultimate-solo",
        "account": ACCOUNT | account,
        "locale": "de_at",
        "session_id": "6f1c2a9e-5d1b-4f6e-9a57-0c3b8d7e4f21",
        "urls": {"return_url": "app://lobby", "deposit_url": "https://acme.example/pay"},
        "client_type": "mobile",
    }
    player = enter(casino, client.launch_real(request))
    assert Token.objects.get(player=player.id).launch == {
        "session_id": request["session_id"],
        "table": "ultimate-solo-jpy",
        "locale": "de-AT",
        "lobby_url": "app://lobby",
        "cashier_url": "https://acme.example/pay",
    }
    (record,) = casino.operator.all("/operator/players?brand=acme&external_id=42")
    assert (record["date_of_birth"], record["display_name"]) == ("1999-12-31", ("Zoë " * 16).strip())
    assert StaffAction.objects.latest("id").actor == "brand:acme"

    named_by_id = enter(
        casino, client.launch_real(REAL | {"account": ACCOUNT | {"id": "7", "nickname": "7"}})
    )
    assert User.objects.get(id=named_by_id.id).display_name is None


def test_a_demo_plays_without_the_wallet(casino, base_url):
    url = Client("acme", SECRET, base_url=base_url).launch_demo({"game": "ultimate-solo", "currency": "USD"})
    assert enter(casino, url).play()["status"] == "settled"


def test_refusals_have_the_protocols_form_and_change_nothing(casino, base_url):
    casino.operator.post("/operator/currencies", {"code": "JPY"})
    Client("acme", SECRET, base_url=base_url).launch_real(REAL)
    closed = enter(casino, Client("acme", SECRET, base_url=base_url).launch_real(REAL | {"account": CLOSED}))
    personal_data.close(CONSOLE, closed.id, reason="a test")
    counts = User.objects.count(), Token.objects.count()
    for brand, secret, changes, status, api_code in (
        ("acme", "a guess", {}, 403, "403"),
        ("acme", SECRET, {"account": CLOSED}, 400, "110"),
        ("nobody", SECRET, {}, 400, "404"),
        ("default", SECRET, {}, 400, "420"),
        ("acme", SECRET, {"game": "nowhere", "account": ACCOUNT | {"id": "new"}}, 400, "405"),
        ("acme", SECRET, {"account": ACCOUNT | {"currency": "XYZ"}}, 400, "154"),
        ("acme", SECRET, {"account": ACCOUNT | {"currency": "JPY"}}, 400, "154"),
        ("acme", SECRET, {"account": ACCOUNT | {"date_of_birth": "2024-01-01T00:00:00Z"}}, 400, "101"),
        ("acme", SECRET, {"account": ACCOUNT | {"date_of_birth": "long ago"}}, 400, "400"),
        ("acme", SECRET, {"account": {"id": 42}}, 400, "400"),
        ("acme", SECRET, {"urls": {"return_url": "javascript:alert(1)"}}, 400, "400"),
    ):
        with pytest.raises(ApiError) as refusal:
            Client(brand, secret, base_url=base_url).launch_real(REAL | changes)
        error = refusal.value
        assert (error.http_status, error.code, error.api_code) == (status, "invalid_argument", api_code), (
            changes
        )

    body = b'{"casino_id": "acme", "game": "ultimate-solo"}'
    for content, signature, api_code in (
        (body, "0" * 64, "403"),
        (body + b" ", sign(body, SECRET), "403"),
        (b"{", sign(b"{", SECRET), "400"),
        (bytes(70_000), "", "400"),
    ):
        headers = {"X-REQUEST-SIGN": signature}
        answer = casino.public.send("POST", "/softswiss/launcher/demo", content=content, headers=headers)
        assert answer.json()["meta"]["api_code"] == api_code
    assert (User.objects.count(), Token.objects.count()) == counts
