"""An operator's wallet, behind beexar's `WalletServer`, on loopback."""

import threading
import uuid
from collections import defaultdict
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from beexar import Money, WalletError, WalletServer, types

from tests.support.brands import launched_player

SECRET = "a secret of the operator's wallet"


@dataclass
class Round:
    account: str = ""
    bets: dict = field(default_factory=dict)
    won: int = 0
    finishes: int = 0
    # Money that moved once it was finished.
    late: int = 0

    @property
    def staked(self):
        return sum(self.bets.values())


class WalletBooks:
    """The four methods that `WalletServer` calls. Amounts are kept in minor units.

    `refuse(request)` may return a `WalletError` for a call that has not been carried out before.
    """

    def __init__(self, exponent=2):
        self.exponent = exponent
        self.balances = {}
        self.rounds = defaultdict(Round)
        self.refuse = lambda request: None
        self._first_answers, self._rolled_back = {}, set()

    def money(self, account):
        if account not in self.balances:
            raise WalletError.invalid_player()
        return Money.from_minor_units(self.balances[account], self.exponent)

    def balance(self, request, _):
        return types.BalanceResult(self.money(request.account_id))

    def bet_win(self, request, _):
        if any(each.id_provider in self._rolled_back for each in request.transactions):
            raise WalletError.already_rolled_back()
        return self._once(request.transactions[0].id_provider, request, self._bet_win)

    def rollback(self, request, _):
        return self._once(request.transactions[0].id_provider, request, self._rollback)

    def finish(self, request, _):
        return self._once(request.round_id, request, self._finish)

    def _once(self, key, request, carry_out):
        self.money(request.account_id)
        if key not in self._first_answers:
            if refusal := self.refuse(request):
                raise refusal
            self._first_answers[key] = carry_out(request, request.account_id)
        return self._first_answers[key]

    def _bet_win(self, request, account):
        amounts = [Decimal(str(each.amount)).scaleb(self.exponent) for each in request.transactions]
        assert all(amount % 1 == 0 for amount in amounts)
        sent = list(zip(request.transactions, map(int, amounts), strict=True))
        bets = {each.id_provider: amount for each, amount in sent if each.type == "bet"}
        won = sum(amount for each, amount in sent if each.type == "win")
        if sum(bets.values()) > self.balances[account]:
            raise WalletError.insufficient_funds(self.money(account))
        round_ = self._move(request.round_id, account, won - sum(bets.values()), request.finished)
        round_.bets |= bets
        round_.won += won
        results = [
            types.BetWinTransactionResult(each.id_provider, f"w-{each.id_provider}") for each, _ in sent
        ]
        return types.BetWinResult(request.round_id, self.money(account), results)

    def _rollback(self, request, account):
        originals = [each.original_id_provider for each in request.transactions]
        self._rolled_back.update(originals)
        bets = self.rounds[request.round_id_provider].bets
        self._move(
            request.round_id_provider, account, sum(bets.pop(id, 0) for id in originals), request.finished
        )
        results = [
            types.RollbackTransactionResult(t.id_provider, f"w-{t.id_provider}") for t in request.transactions
        ]
        return types.RollbackResult(self.money(account), request.round_id_provider, results)

    def _finish(self, request, account):
        self._move(request.round_id, account, 0, True)
        return types.FinishResult(self.money(account))

    def _move(self, round_id, account, amount, finished):
        round_ = self.rounds[round_id]
        round_.account = account
        round_.late += abs(amount) if round_.finishes else 0
        round_.finishes += finished
        self.balances[account] += amount
        return round_


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, *_):
        """A caller that has given up is no error."""


class Wallet(AbstractContextManager):
    """`behave(route, carry_out)` gives the status and the body, and can be changed at any time.

    `calls` has the route and status of each call that reached `WalletServer`.
    """

    def __init__(self, exponent=2, secret=SECRET):
        self.books, self.calls = WalletBooks(exponent), []
        self.behave, self.closing = honest, threading.Event()
        protocol, lock, wallet = WalletServer(self.books, secret), threading.Lock(), self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def do_POST(self):
                route, body = (
                    self.path.rpartition("/")[2],
                    self.rfile.read(int(self.headers["Content-Length"])),
                )
                signature = self.headers["X-REQUEST-SIGN"]

                def carry_out():
                    with lock:
                        status, content, _ = protocol.dispatch(f"/{route}", body, signature)
                        wallet.calls.append((route, status))
                    return status, content

                status, content = wallet.behave(route, carry_out)
                self.send_response(status)
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/wallet"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def add_brand(self, casino, slug="remote", **fields):
        body = {"slug": slug, "name": slug, "wallet": {"url": self.url, "secret": SECRET}, **fields}
        return casino.operator.post("/operator/brands", body)

    def launch(self, casino, balance=1_000_000, brand="remote", currency="FUN", **fields):
        """A new player of a brand on this wallet. Their `account` is their id here."""
        account = f"account-{uuid.uuid4().hex[:12]}"
        self.books.balances[account] = balance
        player = launched_player(casino, brand=brand, external_id=account, currency=currency, **fields)
        player.account = account
        return player

    def rounds_of(self, player):
        """What was staked and won in each of a player's rounds, and how often it was finished."""
        rounds = [each for each in list(self.books.rounds.values()) if each.account == player.account]
        assert not any(each.late for each in rounds)
        return [(each.staked, each.won, each.finishes) for each in rounds]

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


def honest(route, carry_out):
    return carry_out()


def is_down(route, carry_out):
    return 503, b""


def loses_answers(route, carry_out):
    carry_out()
    return 502, b"<html>Bad gateway</html>"


def result_of(hand):
    """The round that a wallet must have for a settled hand, as `Wallet.rounds_of` gives it."""
    bets = [bet for seat in hand["seats"] if seat["you"] for bet in seat["result"]["bets"].values()]
    return sum(bet["stake"] for bet in bets), sum(bet["returned"] for bet in bets), 1


def play_until_a_win(player):
    while not result_of(hand := player.play(choose=lambda actions: actions[-1]))[1]:
        pass
    return hand
