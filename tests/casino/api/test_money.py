import pytest
from django.db import IntegrityError, transaction

from casino.accounts.models import StaffAction
from casino.core import idempotency
from casino.core.models import RememberedAnswer
from tests.support.api import Caller
from tests.support.in_process import new_key
from wallet.models import Account

DEAL = {"table": "ultimate-solo", "bets": {"ante": 1000}}


def test_money_moves_with_a_reference_and_a_record(casino):
    player = casino.player(balance=0)
    path = f"/operator/players/{player.id}"
    assert (
        casino.operator.post(f"{path}/deposits", {"amount": 10_000}, key="psp-1")["wallet"]["balance"]
        == 10_000
    )
    casino.operator.post(f"{path}/withdrawals", {"amount": 2500}, key="psp-2")
    casino.operator.post(f"{path}/adjustments", {"amount": -1, "reason": "=1+1"}, key="ticket 7")

    entries = player.all("/wallet/entries")
    assert [(e["kind"], e["amount"], e["balance"], e["reference"]) for e in entries] == [
        ("adjustment", -1, 7499, "ticket 7"),
        ("withdrawal", -2500, 7500, "psp-2"),
        ("deposit", 10_000, 10_000, "psp-1"),
    ]
    assert casino.operator.all(f"{path}/entries") == entries
    record = StaffAction.objects.get(action="adjustment")
    assert (record.reason, record.before["balance"], record.after["balance"]) == ("=1+1", 7500, 7499)


@pytest.mark.parametrize("route", ["deposits", "withdrawals", "adjustments"])
def test_a_transfer_needs_a_key(casino, route):
    path = f"/operator/players/{casino.player().id}/{route}"
    response = casino.operator.send("POST", path, {"amount": 100, "reason": "why"})
    assert (response.status_code, list(response.json()["errors"])) == (400, ["Idempotency-Key"])


def test_held_money_cannot_be_taken(casino):
    player = casino.player(balance=5000)
    player.deal(ante=1000)
    for route, body in (("withdrawals", {"amount": 2001}), ("adjustments", {"amount": -2001, "reason": "x"})):
        path = f"/operator/players/{player.id}/{route}"
        assert casino.operator.refused("POST", path, body, key=route) == (409, "insufficient_funds")
    assert casino.pay(player, "withdrawals", 2000)["wallet"]["available"] == 0


@pytest.mark.parametrize("held", [-1, 101])
def test_the_database_refuses_an_impossible_hold(casino, held):
    player = casino.player(balance=100)
    with pytest.raises(IntegrityError), transaction.atomic():
        Account.objects.filter(owner=player.id).update(held=held)


def test_an_adjustment_can_name_one_of_the_players_own_hands(casino):
    player, other = casino.player(), casino.player()
    hand = player.play()["id"]
    assert casino.pay(player, "adjustments", 50, reason="Dispute", hand=hand)["hand"] == hand
    body = {"amount": 50, "reason": "Dispute", "hand": hand}
    assert (
        casino.operator.refused("POST", f"/operator/players/{other.id}/adjustments", body, key="k")[0] == 400
    )


def test_the_same_request_gets_the_first_answer_however_it_is_written(casino):
    player = casino.player()
    first = player.send("POST", "/hands", DEAL, key="k")
    player.finish(first.json())
    again = player.send("POST", "/hands", content='{"bets":{"ante":1000},  "table":"ultimate-solo"}', key="k")
    assert (again.status_code, again.content, again.headers["Idempotent-Replayed"]) == (
        201,
        first.content,
        "true",
    )
    assert len(player.all("/hands")) == 1


def test_a_key_cannot_serve_another_request_but_can_serve_another_player(casino):
    player = casino.player()
    hand = player.post("/hands", DEAL, key="k")
    assert player.refused("POST", "/hands", {**DEAL, "bets": {"ante": 200}}, key="k") == (
        422,
        "idempotency_key_reused",
    )
    assert player.refused("POST", "/seeds/rotate", key="k") == (422, "idempotency_key_reused")
    assert casino.player().post("/hands", DEAL, key="k")["id"] != hand["id"]


def test_a_refusal_is_not_remembered(casino):
    player = casino.player(balance=0)
    assert player.refused("POST", "/hands", DEAL, key="k") == (409, "insufficient_funds")
    casino.pay(player, "deposits", 3000)
    assert player.post("/hands", DEAL, key="k")["status"] == "open"


def test_all_of_the_operators_keys_share_one_scope(casino):
    player = casino.player(balance=0)
    for operator in (casino.operator, Caller(casino.http, new_key("operator"))):
        operator.post(f"/operator/players/{player.id}/deposits", {"amount": 100}, key="psp-1")
    assert player.wallet["balance"] == 100


def test_a_reference_pays_once_even_after_its_answer_is_forgotten(casino, clock):
    player, other = casino.player(balance=0), casino.player(balance=0)
    path = f"/operator/players/{player.id}/deposits"
    first = casino.operator.post(path, {"amount": 100}, key="psp-1")
    clock.forward(days=30)
    idempotency.delete_expired()
    assert RememberedAnswer.objects.exists()
    clock.forward(days=2)
    idempotency.delete_expired()
    assert not RememberedAnswer.objects.exists()

    reused = (422, "idempotency_key_reused")
    assert casino.operator.refused("POST", path, {"amount": 101}, key="psp-1") == reused
    assert (
        casino.operator.refused("POST", path.replace(player.id, other.id), {"amount": 100}, key="psp-1")
        == reused
    )
    assert casino.operator.post(path, {"amount": 100}, key="psp-1") == first
