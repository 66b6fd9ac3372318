import io

import pytest
from beexar import WalletServer
from django.core.management import CommandError, call_command

from tests.support.wallets import WalletBooks


def check(account, brand="remote"):
    """Returns the exit status, and the names of the wrong cases or else the message."""
    output = io.StringIO()
    try:
        call_command("check_wallet", brand, "--account", account, stdout=output)
    except CommandError as error:
        wrong = [
            line[7:].partition(":")[0] for line in output.getvalue().splitlines() if line.startswith("WRONG")
        ]
        return error.returncode, wrong or str(error)
    return 0, output.getvalue().splitlines()[-1]


def test_a_right_wallet_passes_and_keeps_its_balance(wallet, player):
    assert check(player.account) == (0, "The wallet gets all 8 cases right.")
    assert wallet.books.balances[player.account] == 1_000_000


class Forgetful(set):
    def __contains__(self, item):
        return False


def test_each_mistake_is_named(wallet, player, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(wallet.books, "_rolled_back", Forgetful())
        assert check(player.account) == (1, ["A rollback before its bet"])
    with monkeypatch.context() as patch:
        patch.setattr(WalletBooks, "_once", lambda books, key, request, do: do(request, request.account_id))
        assert check(player.account) == (1, ["A repeated bet and win"])
    with monkeypatch.context() as patch:
        patch.setattr(f"{WalletServer.__module__}.verify", lambda *_: True)
        assert check(player.account) == (1, ["A bad signature"])


@pytest.mark.parametrize(
    ("brand", "account", "status", "cause"),
    [
        ("default", "poor", 2, "These have: remote"),
        ("remote", "poor", 2, "at least 2.00"),
        ("remote", "x", 1, "code 101"),
    ],
)
def test_it_says_why_it_cannot_start(wallet, player, brand, account, status, cause):
    wallet.books.balances["poor"] = 199
    outcome = check(account, brand)
    assert outcome[0] == status
    assert cause in outcome[1]
