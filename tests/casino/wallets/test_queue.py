"""Wins that cannot be delivered, and what staff see and do about them."""

import pytest
from beexar import WalletError
from django.core.management import call_command

from casino.accounts.actors import CONSOLE
from casino.compliance import audit
from casino.core.alerts import open_alerts
from casino.integrations.wallets import delivery
from casino.operations import alerts
from tests.casino.backoffice.staff import logged_in
from tests.support.api import Caller
from tests.support.in_process import new_key
from tests.support.metrics import scrape
from tests.support.wallets import honest, loses_answers, play_until_a_win, result_of

REASON = {"reason": "Agreed with the operator."}


@pytest.fixture
def parked(casino, wallet, player):
    """A win that the wallet has refused."""

    def refuse_wins(request):
        if any(getattr(each, "type", "") == "win" for each in getattr(request, "transactions", ())):
            return WalletError.player_disabled()

    wallet.books.refuse = refuse_wins
    hand = play_until_a_win(player)
    wallet.books.refuse = lambda request: None
    (call,) = casino.operator.get("/operator/wallet-calls?state=parked")["results"]
    assert (call["hand"], call["outcome"]) == (hand["id"], "Refused with code 110.")
    return call


def test_a_win_is_tried_with_one_id_until_it_arrives(casino, wallet, player, clock):
    hand = player.deal()
    wallet.behave = loses_answers
    hand = player.finish(hand)
    player.post("/exclusion", {"days": 1})
    for _ in range(8):
        clock.forward(minutes=1, seconds=1)
        delivery.deliver_due()
    delivery.watch()
    assert [alert.subject for alert in open_alerts()] == ["brand:remote"]
    assert scrape(casino)['casino_wallet_undelivered_calls{brand="remote",state="queued"}'] == 1

    wallet.behave = honest
    clock.forward(days=40)
    delivery.deliver_due()
    assert wallet.rounds_of(player) == [result_of(hand)]
    (last,) = casino.operator.get(f"/operator/wallet-calls?hand={hand['id']}&limit=1")["results"]
    assert (last["state"], last["attempts"]) == ("delivered", 10)


def test_a_parked_win_waits_for_staff_to_send_it_again(casino, wallet, player, parked, clock):
    clock.forward(hours=1)
    delivery.deliver_due()
    assert player.wallet["on_its_way"] == parked["transactions"][0]["amount"]
    assert [alert.subject for alert in open_alerts()] == [f"wallet_call:{parked['id']}"]

    path = f"/operator/wallet-calls/{parked['id']}/resend"
    assert Caller(casino.http, new_key("compliance")).refused("POST", path, REASON) == (403, "forbidden")
    assert casino.operator.post(path, REASON)["state"] == "queued"
    assert casino.operator.refused("POST", path, REASON) == (409, "not_parked")
    assert casino.operator.refused("POST", "/operator/wallet-calls/x/resend", REASON) == (404, "not_found")
    delivery.deliver_due()
    assert player.wallet["on_its_way"] == 0
    assert wallet.rounds_of(player)[-1][1:] == (parked["transactions"][0]["amount"], 1)
    assert audit.run() == []


def test_staff_can_record_that_a_parked_win_was_settled(casino, wallet, player, parked):
    staff, page = logged_in("operator"), f"wallet_calls/{parked['id']}/"
    assert "Parked" in staff.read("wallet_calls/?state=parked")
    assert parked["transactions"][0]["id_provider"] in staff.read(page)
    assert "Parked" in staff.read(f"wallet_calls/?q={parked['hand']}")
    assert "recorded as settled" in staff.submit(f"{page}settle/", **REASON)

    wallet.calls.clear()
    delivery.deliver_due()
    assert wallet.calls == []
    assert player.wallet["on_its_way"] == 0
    assert audit.run() == []


def test_a_wrong_secret_raises_one_alert_and_parks_nothing(casino, wallet, player):
    hand = player.deal()
    casino.operator.patch(
        "/operator/brands/remote", {"wallet": {"url": wallet.url, "secret": "another secret, as long"}}
    )
    player.finish(hand)
    assert player.refused("GET", "/wallet") == (503, "wallet_unavailable")
    assert [alert.subject for alert in open_alerts()] == ["brand:remote"]
    assert len(casino.operator.get("/operator/wallet-calls?state=queued")["results"]) == 1


def test_a_call_that_is_parked_again_raises_its_alert_again(casino, wallet, parked):
    alerts.acknowledge(CONSOLE, open_alerts().get().id, **REASON)
    wallet.books.refuse = lambda request: WalletError.player_disabled()
    casino.operator.post(f"/operator/wallet-calls/{parked['id']}/resend", REASON)
    delivery.deliver_due()
    assert [alert.subject for alert in open_alerts()] == [f"wallet_call:{parked['id']}"]


def test_a_restore_refunds_nothing_until_staff_have_looked(casino, wallet, player, clock):
    player.deal()
    player.sit()
    player.bet()
    call_command("replace_seeds", reason="Restored.")
    clock.forward(minutes=1)
    delivery.deliver_due()
    assert wallet.rounds_of(player) == [(3000, 0, 0)] * 2

    for call in casino.operator.get("/operator/wallet-calls?state=parked")["results"]:
        assert open_alerts().filter(subject=f"wallet_call:{call['id']}").exists()
        casino.operator.post(f"/operator/wallet-calls/{call['id']}/resend", REASON)
    delivery.deliver_due()
    assert wallet.rounds_of(player) == [(0, 0, 1)] * 2
    assert audit.run() == []
