"""A seeded simulation of remote players. Calls to the wallet fail in every way, and the process dies at any statement.

The product's own steps run against the real database and beexar's `WalletServer`. Only the network and the clock are
simulated, so that thousands of orders of events can be tried.
"""

import random
import secrets
from collections import Counter
from concurrent.futures import Future
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial

from beexar import WalletError, WalletServer
from django.db import connection

from casino.accounts import tokens
from casino.accounts.actors import CONSOLE
from casino.core import idempotency
from casino.core.errors import REFUSALS
from casino.integrations import outbound
from casino.integrations.wallets import commands, delivery
from casino.operations import wallets
from games import clock, live, play, queries, rulesets, timekeeping
from games.models import HandSummary, Participation
from games.transactions import run_command
from tests.support.wallets import SECRET
from wallet.models import Account, WalletCall

GAMES = {"ultimate": "trips", "holdem-bonus": "bonus", "casino-holdem": "aa"}
SOLO = {"ultimate-solo": "trips", "holdem-bonus-solo": "bonus", "casino-holdem-solo": "aa"}
CLOCKS = {"betting": 1, "last_call": 1, "decision": 12, "runout": 1, "results": 1}
OPENING_BALANCE = 10**9
RUBBISH = [(200, b"{}"), (200, b"<html>"), (400, b"no"), (200, b'{"balance":"x"}'), (302, b""), (500, b"")]
FATES = {
    "answered": 86,
    "refused": 2,
    "lost before": 2,
    "lost after": 3,
    "rubbish": 2,
    "delayed": 3,
    "late": 2,
}


class Died(BaseException):
    pass


class Simulation:
    """`seen` counts what has happened. `run` fails with an AssertionError if money goes astray."""

    def __init__(self, casino, wallet, monkeypatch, seed):
        self.random, self.seen = random.Random(seed), Counter()
        self.now = datetime.now(UTC).replace(microsecond=0)
        self.books, self.server = wallet.books, WalletServer(wallet.books, SECRET)
        self.in_flight, self.delayed, self.waiting, self.statements_to_live = [], [], {}, None
        self.requests, self.carried_out = [], Counter()
        monkeypatch.setattr(secrets, "token_hex", lambda size: self.random.randbytes(size).hex())
        monkeypatch.setattr(outbound, "post", self._post)
        for name in ("now", "roughly_now"):
            monkeypatch.setattr(timekeeping, name, self._time)

        wallet.add_brand(casino)
        for game, side_bet in GAMES.items():
            limits = {name: {"min": 100, "max": 10_000} for name in ("ante", side_bet)}
            casino.add_table(f"{game}-table", game, limits=limits, clocks=CLOCKS)
        self.players = [wallet.launch(casino, OPENING_BALANCE) for _ in range(12)]
        for player, game in zip(self.players, [*GAMES, *GAMES, *[None] * 6], strict=True):
            player.game, player.session = game, tokens.find_session(player.token)

    def run(self, hands):
        moves = {self._request: 35, self._repeat: 3, self._network: 57, self._jobs: 3, self._mishap: 2}
        with connection.execute_wrapper(self._mortal):
            ended = 0
            while ended < hands:
                self.seen["steps"] += 1
                try:
                    if self.seen["steps"] % 100 == 0:
                        ended = HandSummary.objects.exclude(status="open").count()
                    self.random.choices(list(moves), list(moves.values()))[0]()
                except Died:
                    self.seen["deaths"] += 1
                    self.waiting.clear()
            self.statements_to_live = None
        self._drain()
        self._check()

    def _time(self):
        self.now += timedelta(microseconds=1)
        return self.now

    def _mortal(self, execute, sql, *arguments):
        if self.statements_to_live is not None and "SAVEPOINT" not in sql and not sql.startswith("BEGIN"):
            self.statements_to_live -= 1
            if self.statements_to_live < 0:
                self.statements_to_live = None
                raise Died
        return execute(sql, *arguments)

    def _post(self, url, body, headers, *, seconds):
        future = Future()
        route = url[url.rindex("/") :]
        self.in_flight.append((future, partial(self.server.dispatch, route, body, headers["X-REQUEST-SIGN"])))
        return future

    def _step(self, steps):
        with suppress(*REFUSALS):
            if future := next(steps, None):
                self.waiting[future] = steps

    def _request(self):
        # Live players mostly wait, so they are asked less often.
        player = self.random.choices(self.players, [1 if each.game else 5 for each in self.players])[0]
        if len(self.in_flight) > 6:
            return
        command = self._choose(player)
        key = secrets.token_hex(8) if self.random.random() < 0.6 else None

        def answer():
            command()
            return idempotency.Answer(b"{}")

        def once():
            if key is None:
                run_command(answer)
            elif not idempotency.once(player.id, key, b"", answer)[1]:
                self.carried_out[key] += 1
            self._check_paid_for(player)

        start = partial(commands.run_with_debit, once, player.session, key)
        if key:
            self.requests = [*self.requests[-5:], start]
        self._step(start())

    def _choose(self, player):
        pick, ante = self.random, 100 * self.random.randint(1, 3)
        if (
            hand_id := Participation.objects.filter(player=player.id, status="open")
            .values_list("hand", flat=True)
            .first()
        ):
            hand = queries.hand(hand_id)
            actions = (
                rulesets.get(hand.deal.ruleset).street(hand.street).actions
                if hand.status == "open"
                else ["fold"]
            )
            return partial(
                play.act, player=player.id, hand_id=hand_id, street=hand.street, action=pick.choice(actions)
            )
        if player.game is None:
            # Mostly the game with one decision, which gives the most rounds for the time.
            table = pick.choices(list(SOLO), [1, 1, 6])[0]
            return partial(
                play.deal,
                player=player.id,
                table=table,
                bets={"ante": ante, SOLO[table]: pick.choice([0, 100])},
            )
        at_table = {"player": player.id, "table": f"{player.game}-table"}
        if not live.seat_of(player.id):
            return partial(live.sit, **at_table)
        bet = partial(
            live.place_bet, **at_table, bets={"ante": ante, GAMES[player.game]: pick.choice([0, 100])}
        )
        return pick.choices(
            [bet, partial(live.withdraw_bet, **at_table), partial(live.leave, **at_table)], [12, 1, 1]
        )[0]

    def _repeat(self):
        if self.requests:
            self._step(self.random.choice(self.requests)())

    def _network(self, fates=None):
        fates = fates or FATES
        if self.delayed and self.random.random() < 0.05:
            body = self.delayed.pop(self.random.randrange(len(self.delayed)))().body
            self.seen["came after its rollback"] += b'"409"' in body
        if not self.in_flight:
            return
        future, arrive = self.in_flight.pop(self.random.randrange(len(self.in_flight)))
        fate = self.random.choices(list(fates), list(fates.values()))[0]
        self.seen[fate] += 1
        answer = outbound.Answer(None, failure="No answer.")
        if fate in ("answered", "refused", "late"):
            self.books.refuse = self._refusal if fate == "refused" else lambda request: None
            answer = outbound.Answer(*arrive()[:2])
            self.books.refuse = lambda request: None
        elif fate == "delayed":
            self.delayed.append(arrive)
        elif fate == "lost after" or (fate == "rubbish" and self.random.random() < 0.5):
            arrive()
        if fate == "rubbish":
            answer = outbound.Answer(*self.random.choice(RUBBISH))
        future.set_result(answer)
        if fate == "late":
            # The process stalls with the answer in its hands, while the others go on.
            self._jobs(16)
        if steps := self.waiting.pop(future, None):
            self._step(steps)

    def _refusal(self, request):
        balance = self.books.money(request.account_id)
        return WalletError.with_api_code(
            self.random.choice(["100", "105", "110", "403", "500"]), "No.", balance
        )

    def _jobs(self, seconds=None):
        self.now += timedelta(seconds=seconds or self.random.choices([4, 16, 90_000], [90, 10, 0.3])[0])
        for kind in ("table", "solo"):
            clock.advance_due(kind)
        delivery.watch()
        for call in delivery.due_rounds(Counter()):
            self._step(delivery.deliver_round(call, seconds=1))

    def _mishap(self):
        kind = self.random.choice(["death", "death", "void", "unpark"])
        if kind == "death":
            self.statements_to_live = self.random.randrange(60)
        elif kind == "unpark":
            self._unpark()
        elif open_hands := list(
            HandSummary.objects.filter(status="open").order_by("id").values_list("id", flat=True)
        ):
            with suppress(*REFUSALS):
                play.void(hand_id=self.random.choice(open_hands), reason="A mishap.")

    def _unpark(self):
        for call in WalletCall.objects.in_state("parked"):
            self.seen["parked"] += 1
            wallets.unpark(CONSOLE, call.id, send_again=True, reason="The wallet is mended.")

    def _drain(self):
        for _ in range(40):
            while self.in_flight:
                self._network({"answered": 1})
            if not WalletCall.objects.filter(is_open=True).exists():
                break
            self._unpark()
            self._jobs(90_000)
        for arrive in self.delayed:
            self.seen["came after its rollback"] += b'"409"' in arrive().body

    def _check_paid_for(self, player):
        """No card is dealt on money that the wallet does not have as a bet."""
        debits = WalletCall.objects.in_state("claimed").filter(account=player.id)
        for debit in debits:
            assert {each["id"] for each in debit.transactions} <= self.books.rounds[debit.round].bets.keys()
        assert Account.objects.get(owner=player.id).held == sum(debit.amount for debit in debits)

    def _check(self):
        assert not WalletCall.objects.filter(is_open=True).exists()
        assert set(Account.objects.values_list("balance", "held")) == {(0, 0)}
        assert max(self.carried_out.values()) == 1
        accounts = {player.id: player.account for player in self.players}
        due, net = {}, Counter()
        for hand_id in HandSummary.objects.values_list("id", flat=True):
            hand = queries.hand(hand_id)
            self.seen[f"{'live' if hand.live else 'solo'} {hand.status}"] += 1
            for spot in hand.spots:
                bets = spot.result.bets.values() if spot.result else ()
                staked, returned = sum(bet.stake for bet in bets), sum(bet.returned for bet in bets)
                due[accounts[spot.player], hand_id] = staked, returned
                net[accounts[spot.player]] += returned - staked
        hand_of = dict(WalletCall.objects.filter(hand__isnull=False).values_list("round", "hand"))
        for round_id, booked in self.books.rounds.items():
            result = due.pop((booked.account, hand_of[round_id])) if round_id in hand_of else (0, 0)
            assert (booked.staked, booked.won, booked.finishes, booked.late) == (*result, 1, 0), round_id
        assert not due
        assert self.books.balances == {
            account: OPENING_BALANCE + net[account] for account in accounts.values()
        }
