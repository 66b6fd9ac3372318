"""Remote wallets under `casino serve`, and on the production stack."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from beexar import Client, WalletError

from tests.faults.mishaps import kill_and_restart
from tests.support.brands import enter
from tests.support.children import wait_until
from tests.support.wallets import SECRET, Wallet, play_until_a_win, result_of

PLAYERS = 32
SESSION = str(uuid.uuid4())


@pytest.fixture
def wallet(deployment):
    with Wallet() as wallet:
        wallet.brand = wallet.add_brand(deployment.casino, f"own-{uuid.uuid4().hex[:8]}")["slug"]
        yield wallet


def test_beexar_launches_a_game_and_its_wallet_accepts_every_call(deployment, wallet, monkeypatch):
    wallet.books.balances["42"], seen = 1_000_000, []
    wallet.books.refuse = seen.append
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    client = Client(wallet.brand, SECRET, base_url=str(deployment.casino.http.base_url))
    launch = {"game": "ultimate-solo", "account": {"id": "42", "currency": "FUN"}, "session_id": SESSION}
    player = enter(deployment.casino, client.launch_real(launch))
    player.account = "42"
    hands = [player.play(choose=lambda actions, index=index: actions[index]) for index in (0, -1)]

    wait_until(lambda: wallet.rounds_of(player) == [result_of(hand) for hand in hands])
    assert player.wallet["available"] == wallet.books.balances["42"]
    assert {status for _, status in wallet.calls} == {200}
    assert {request.session_id for request in seen} == {SESSION}


def test_waiting_for_a_wallet_holds_no_thread(deployment, wallet):
    players = [wallet.launch(deployment.casino, brand=wallet.brand) for _ in range(PLAYERS)]
    everyone = threading.Barrier(PLAYERS)

    def once_all_have_called(route, carry_out):
        everyone.wait(timeout=30)
        return carry_out()

    wallet.behave = once_all_have_called
    with ThreadPoolExecutor(PLAYERS) as pool:
        answers = list(
            pool.map(lambda each: each.send("GET", "/wallet", headers={"X-Request-ID": each.id}), players)
        )
    assert [(each.status_code, each.headers["X-Request-ID"]) for each in answers] == [
        (200, p.id) for p in players
    ]
    assert deployment.log.count(f'"request_id": "{players[0].id}"') == 1


def test_a_win_arrives_after_a_restart_though_its_player_is_excluded_and_logged_out(deployment, wallet):
    player = wallet.launch(deployment.casino, brand=wallet.brand)

    def fail_wins(request):
        if getattr(request, "finished", False):
            return WalletError.service_unavailable()

    wallet.books.refuse = fail_wins
    hand = play_until_a_win(player)
    player.post("/exclusion", {"days": 1})
    deployment.casino.operator.delete(f"/operator/players/{player.id}/tokens", {"reason": "A test."})
    assert wallet.rounds_of(player)[-1][1:] == (0, 0)

    kill_and_restart(getattr(deployment, "worker", deployment))
    wallet.books.refuse = lambda request: None
    wait_until(lambda: wallet.rounds_of(player)[-1] == result_of(hand))
