"""Solo play on remote wallets, on the production stack.

python -m tests.benchmarks.wallets [--seconds S] [--rounds N]

First, 32 players of a wallet that answers in 100 ms take turns with the same players when it answers at once. The web
process has one thread for them, so a call that held it would cut the rate to a third. Then, with the usual threads,
other players are measured while 32 players of a second brand have a wallet that works, and one that hangs.
The exit status is 1 if a target is missed.
"""

import argparse
import asyncio
import random
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from tests.benchmarks.gauges import percentile
from tests.benchmarks.solo import play_hand
from tests.benchmarks.wire import Connection, Refused
from tests.support.metrics import scrape
from tests.support.processes import Stack
from tests.support.receivers import HOSTS
from tests.support.wallets import Wallet, honest

PLAYERS, OTHERS, DELAY = 32, 8, 0.1
# Beside the second brand, players pause between requests, so that the two cores are not the limit.
THINK_SECONDS, TROUBLED_THINK_SECONDS = 0.6, 4
CLOCKS = {"betting": 1, "last_call": 0.1, "decision": 1, "runout": 0.05, "results": 0.05}
LATENESS = 'casino_timer_lateness_seconds_bucket{kind="table",le="%s"}'


class Slow:
    """Answers after `DELAY`, and notes the most calls that it has had at once."""

    def __init__(self):
        self.now = self.most = 0
        self._lock = threading.Lock()

    def __call__(self, route, carry_out):
        with self._lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(DELAY)
        with self._lock:
            self.now -= 1
        return carry_out()


async def play(port, players, seconds, think):
    """Returns the time of each request, and a count of the hands and of the calls that they need."""
    latencies, counts, until = [], Counter(), time.perf_counter() + seconds

    async def repeat(number, player):
        connection, chance = await Connection.open(port, player.token), random.Random(number)

        async def call(method, path, body):
            await asyncio.sleep(chance.uniform(0, 2 * think))
            sent = time.perf_counter()
            answer = await connection.call(method, path, body)
            latencies.append(time.perf_counter() - sent)
            counts["needed"] += calls_needed(body, answer)
            return answer

        while time.perf_counter() < until:
            await play_hand(call, chance)
            counts["hands"] += 1
        connection.close()

    await asyncio.gather(*(repeat(*each) for each in enumerate(players)))
    return latencies, counts


def calls_needed(body, hand):
    """A debit for a deal or a dearer raise, and one call to end the round: two, if a fold still returns money."""
    debit = body.get("action", "deal") in ("deal", "bet_4x", "bet_2x")
    if hand["status"] == "open":
        return debit
    returned = any(bet["returned"] for bet in hand["seats"][0]["result"]["bets"].values())
    return debit + 1 + (body["action"] == "fold" and returned)


async def keep_asking(port, player, stop):
    """Deal, and raise the most. While the wallet hangs, both are refused."""
    connection = await Connection.open(port, player.token)
    while not stop.is_set():
        await asyncio.sleep(random.uniform(0, 2 * TROUBLED_THINK_SECONDS))
        try:
            if hands := (await connection.call("GET", "/hands?status=open"))["results"]:
                hand = hands[0]
                move = {"street": hand["street"], "action": hand["seats"][0]["actions"][-1]}
                await connection.call("POST", f"/hands/{hand['id']}/actions", move)
            else:
                await connection.call("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}})
        except Refused as refusal:
            assert "wallet_unavailable" in str(refusal), refusal
    connection.close()


async def keep_clocks_running(port, player, stop):
    """Bet at a live table, and let every decision time out."""
    connection = await Connection.open(port, player.token)
    while not stop.is_set():
        if (await connection.call("GET", "/tables/main-floor"))["phase"] == "waiting":
            await connection.call("PUT", "/tables/main-floor/bet", {"bets": {"ante": 100}})
        await asyncio.sleep(0.3)
    connection.close()


async def beside(port, others, troubled, seated, seconds):
    stop = asyncio.Event()
    background = asyncio.gather(
        keep_clocks_running(port, seated, stop), *(keep_asking(port, p, stop) for p in troubled)
    )
    latencies, _ = await play(port, others, seconds, THINK_SECONDS)
    stop.set()
    await background
    return latencies


def spread(latencies):
    return f"p50 {percentile(latencies, 0.5) * 1000:.0f} ms, p99 {percentile(latencies, 0.99) * 1000:.0f} ms"


def slow_wallet(stack, wallet, options):
    port, slow = stack.webs[0].port, Slow()
    players = [wallet.launch(stack.casino, 10**10) for _ in range(PLAYERS)]
    rates, counts = Counter(), Counter()
    for _ in range(options.rounds):
        for name, behave in (("at once", honest), ("in 100 ms", slow)):
            wallet.behave = behave
            started = time.perf_counter()
            latencies, turn = asyncio.run(play(port, players, options.seconds, think=0))
            rates[name] += len(latencies) / (time.perf_counter() - started) / options.rounds
            counts += turn
    time.sleep(3)
    ratio = rates["in 100 ms"] / rates["at once"]
    print(", ".join(f"{rate:.0f} requests a second when it answers {name}" for name, rate in rates.items()))
    print(f"  {ratio:.2f}× the rate; one web process had up to {slow.most} calls in flight")
    print(f"  {counts['hands']} hands made {len(wallet.calls)} calls, and needed {counts['needed']}")
    return ratio >= 0.8 and len(wallet.calls) == counts["needed"]


def hanging_wallet(stack, wallet, other_wallet, options):
    casino, port = stack.casino, stack.webs[0].port
    wallet.behave = honest
    others = [wallet.launch(casino, 10**10) for _ in range(OTHERS // 2)]
    others += [casino.player(10**10) for _ in range(OTHERS // 2)]
    troubled = [other_wallet.launch(casino, 10**10, "troubled") for _ in range(PLAYERS)]
    casino.operator.patch("/operator/tables/main-floor", {"clocks": CLOCKS})
    seated = casino.player(10**10)
    seated.sit()
    before, latencies = scrape(casino), {"works": [], "hangs": []}
    for _ in range(options.rounds):
        for name, behave in (("works", honest), ("hangs", lambda *_: other_wallet.closing.wait())):
            other_wallet.behave = behave
            latencies[name] += asyncio.run(beside(port, others, troubled, seated, options.seconds))
    after = scrape(casino)
    on_time, clocks = (after[LATENESS % edge] - before.get(LATENESS % edge, 0) for edge in ("0.25", "+Inf"))
    ratio = percentile(latencies["hangs"], 0.99) / percentile(latencies["works"], 0.99)
    for name, each in latencies.items():
        print(f"While another brand's wallet {name}: {spread(each)}, of {len(each)} requests")
    print(f"  {ratio:.2f}× at p99; {clocks - on_time:.0f} of {clocks:.0f} clocks were over 250 ms late")
    return ratio <= 2 and on_time == clocks


@contextmanager
def stack_on(wallet, **settings):
    with TemporaryDirectory() as folder, Stack(folder, webs=1, durable=True, **HOSTS, **settings) as stack:
        wallet.add_brand(stack.casino)
        yield stack


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=20, help="of each turn")
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    with Wallet() as wallet, stack_on(wallet, CASINO_THREADS=1) as stack:
        met = [slow_wallet(stack, wallet, options)]
    with Wallet() as wallet, Wallet() as other_wallet, stack_on(wallet) as stack:
        other_wallet.add_brand(stack.casino, "troubled")
        met.append(hanging_wallet(stack, wallet, other_wallet, options))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
