"""A repeated request gets the first answer, and changes nothing."""

import hashlib
import hmac
import json

import pytest

from casino.core import idempotency
from casino.core.idempotency import Answer
from casino.core.models import RememberedAnswer
from casino.operations import setup
from fairness import vault
from fairness.models import SeedPair
from games.engine.errors import HandOpen
from tests.support.api import GRANT

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}


def refuse():
    raise HandOpen("It is too late now.")


def write_only():
    SeedPair.objects.update(nonce=99)
    return Answer(b"second")


@pytest.mark.parametrize("command", [refuse, write_only, lambda: Answer(b"second")])
def test_a_command_that_reads_nothing_gets_the_first_answer_and_changes_nothing(casino, command):
    casino.player()
    before = list(SeedPair.objects.order_by("owner").values())
    first = Answer(b"first")
    assert idempotency.once("scope", "key", b"request", lambda: first) == (first, False)
    assert idempotency.once("scope", "key", b"request", command) == (first, True)
    assert list(SeedPair.objects.order_by("owner").values()) == before


def test_a_repeated_or_refused_deal_leaves_the_seed_as_it_was(casino):
    player, deal = casino.player(), DEAL | {"client_seed": "first"}
    hand = player.post("/hands", deal, key="k")
    player.finish(hand)
    player.finish(player.post("/hands", DEAL | {"client_seed": "second"}))
    before = SeedPair.objects.values().get(owner=player.id)

    assert player.post("/hands", deal, key="k") == hand
    assert player.refused("POST", "/hands", deal | {"table": "nowhere"}, key="other") == (404, "not_found")
    assert SeedPair.objects.values().get(owner=player.id) == before


@pytest.fixture
def rotate_secret(settings):
    return lambda: setattr(settings, "SECRET_KEY", "another secret, of more than 32 characters")


@pytest.fixture
def send_as_released(settings, monkeypatch):
    """Sends a POST, and leaves its key, fingerprint and answer as release 1 stored them."""

    def send(caller, path, body, key):
        with monkeypatch.context() as patch:
            patch.setattr(idempotency, "key_of", lambda *_, **__: key)
            answer = caller.post(path, body, key=key)
        request = json.dumps(["POST", f"/api/v1{path}", body], sort_keys=True).encode()
        row_id = hashlib.sha256(f"{getattr(caller, 'id', 'operator')}\n{key}".encode()).hexdigest()
        fingerprint = hmac.new(settings.SECRET_KEY.encode(), request, "sha256").hexdigest()
        sealed = vault.seal(json.dumps(answer).encode())
        row = RememberedAnswer.objects.filter(id=row_id[:32])
        assert row.update(id=row_id, fingerprint=fingerprint, sealed_answer=sealed, recipe=None)
        return answer

    return send


def withdrawals(player):
    return f"/operator/players/{player.id}/withdrawals"


def test_the_first_answer_outlives_the_secret_key(casino, rotate_secret):
    player = casino.player()
    first = casino.operator.post(withdrawals(player), {"amount": 500}, key="k")
    rotated = player.post("/seeds/rotate", key="k")
    rotate_secret()
    again = casino.operator.send("POST", withdrawals(player), {"amount": 500}, key="k")
    assert (again.status_code, again.json(), again.headers["Idempotent-Replayed"]) == (201, first, "true")
    assert player.post("/seeds/rotate", key="k") == rotated
    assert casino.operator.refused("POST", withdrawals(player), {"amount": 501}, key="k")[0] == 422
    assert player.wallet["balance"] == GRANT - 500


@pytest.mark.parametrize(("route", "amount"), [("deposits", 5), ("withdrawals", 5), ("adjustments", -5)])
def test_a_released_transfer_outlives_the_secret_key(casino, send_as_released, rotate_secret, route, amount):
    player, other = casino.player(), casino.player()
    path, body = f"/operator/players/{player.id}/{route}", {"amount": amount, "reason": "why"}
    first = send_as_released(casino.operator, path, body, "k")
    rotate_secret()
    assert casino.operator.post(path, body, key="k") == first
    for request in (
        (path, body | {"amount": 6}),
        (path, body | {"reason": "another"}),
        (path.replace(player.id, other.id), body),
        (path.replace(route, "withdrawals" if route == "deposits" else "deposits"), body | {"amount": 5}),
    ):
        assert casino.operator.refused("POST", *request, key="k") == (422, "idempotency_key_reused")
    assert (player.wallet, other.wallet["balance"]) == (first["wallet"], GRANT)


def test_a_released_deal_outlives_the_secret_key(casino, send_as_released, rotate_secret):
    player, deal = casino.player(), DEAL | {"bets": {"ante": 1000, "trips": 100}}
    first = send_as_released(player, "/hands", deal, "k")
    player.finish(first)
    rotate_secret()
    assert player.post("/hands", deal, key="k") == first
    for other in (DEAL, deal | {"client_seed": "another"}, deal | {"table": "holdem-bonus-solo"}):
        assert player.refused("POST", "/hands", other, key="k") == (422, "idempotency_key_reused")


def test_any_released_answer_outlives_a_secret_that_changes_after_the_upgrade(
    casino, send_as_released, rotate_secret
):
    player = casino.player(balance=0)
    first = send_as_released(player, "/seeds/rotate", {}, "k")
    setup.prepare()
    rotate_secret()
    setup.prepare()
    assert player.post("/seeds/rotate", key="k") == first
    assert player.refused("POST", "/seeds/rotate", {"client_seed": "x"}, key="k")[0] == 422


def test_a_released_answer_that_cannot_be_matched_is_not_run_again(casino, send_as_released, rotate_secret):
    player = casino.player()
    first = send_as_released(player, "/seeds/rotate", {}, "k")
    assert player.post("/seeds/rotate", key="k") == first
    rotate_secret()
    refusal = player.send("POST", "/seeds/rotate", key="k")
    assert refusal.status_code == 422
    assert "was carried out" in refusal.json()["detail"]
    assert player.get("/seeds")["server_seed_hash"] == first["server_seed_hash"]


@pytest.mark.parametrize("forms", [("pay-1", '"pay-1"'), (r'a"b\c', r'"a\"b\\c"')])
@pytest.mark.parametrize("first_form", [0, 1])
@pytest.mark.parametrize("released", [False, True])
def test_a_key_is_the_same_in_quotes(casino, send_as_released, forms, first_form, released):
    player = casino.player()
    path, body, key = withdrawals(player), {"amount": 500}, forms[first_form]
    if released:
        first = send_as_released(casino.operator, path, body, key)
    else:
        first = casino.operator.post(path, body, key=key)
    assert first["reference"] == (key if released else forms[0])
    for _ in ("while it is remembered", "and by its reference alone"):
        assert [casino.operator.post(path, body, key=form) for form in forms] == [first, first]
        RememberedAnswer.objects.all().delete()
    assert player.wallet["balance"] == GRANT - 500
