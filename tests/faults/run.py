"""The fault run: bots play every game while processes are killed and frozen.

The seed fixes each bot's choices and the order of mishaps, though not the cards or the timing.
"""

import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random

import httpx

from tests.faults import checks, remote_wallet, webhooks
from tests.faults.bots import Cashier, LiveBot, SoloBot
from tests.faults.line import GIVE_UP_SECONDS, Line
from tests.support.receivers import Receiver
from tests.support.wallets import Wallet, honest

CLOCKS = {"betting": 1, "last_call": 0.1, "decision": 1, "runout": 0.05, "results": 0.05}
SOLO_TABLES = ("ultimate-solo", "holdem-bonus-solo", "casino-holdem-solo")
BOTS_BY_LIVE_TABLE = {"main-floor": 3, "holdem-bonus-live": 2, "casino-holdem-live": 2, "card-room": 3}
BALANCE = 10**9


@dataclass
class Outcome:
    problems: list = field(default_factory=list)
    mishaps: Counter = field(default_factory=Counter)
    counts: Counter = field(default_factory=Counter)

    @property
    def kills(self):
        return sum(count for name, count in self.mishaps.items() if name.startswith("kill"))


def hire_bots(casino, clients, random, wallet=None):
    def line(token):
        return Line(clients, token, Random(random.getrandbits(64)))

    def gambler(kind, table, *, remote=False, **options):
        player = wallet.launch(casino, BALANCE) if remote else casino.player(BALANCE)
        player.put("/limits", {"loss": {"day": BALANCE}})
        return kind(line(player.token), player, table, **options)

    gamblers = [gambler(SoloBot, casino.public.get(f"/tables/{slug}")) for slug in SOLO_TABLES]
    for slug, count in BOTS_BY_LIVE_TABLE.items():
        table = casino.operator.patch(f"/operator/tables/{slug}", {"clocks": CLOCKS, "seed_rounds": 5})
        gamblers += [gambler(LiveBot, table, banks="bank" in table and index < 2) for index in range(count)]
    cashiers = [Cashier(line(casino.operator.token), gamblers) for _ in range(2)]
    if wallet is None:
        return gamblers, [], cashiers
    wallet.add_brand(casino)
    remote = [
        gambler(kind, casino.public.get(f"/tables/{slug}"), remote=True)
        for kind, slug in (
            (SoloBot, "ultimate-solo"),
            (SoloBot, "holdem-bonus-solo"),
            (LiveBot, "main-floor"),
        )
    ]
    wallet.behave = remote_wallet.unreliable(Random(random.getrandbits(64)))
    return gamblers + remote, remote, cashiers


@contextmanager
def playing(bots):
    for bot in bots:
        bot.start()
    try:
        yield
    finally:
        for bot in bots:
            bot.stopping.set()
        for bot in bots:
            bot.join(GIVE_UP_SECONDS)


def stalled_tables(line, failed):
    """Those that settle no hand from now on."""

    def last_settled(slug):
        return [
            hand["id"] for hand in line.get(f"/operator/hands?table={slug}&status=settled&limit=1")["results"]
        ]

    waiting = {slug: last_settled(slug) for slug in (*SOLO_TABLES, *BOTS_BY_LIVE_TABLE)}
    give_up = time.monotonic() + GIVE_UP_SECONDS
    while waiting and time.monotonic() < give_up and not failed():
        time.sleep(0.3)
        waiting = {slug: last for slug, last in waiting.items() if last_settled(slug) == last}
    return [] if failed() else list(waiting)


def fault_run(target, urls, mishaps, *, seed, **options):
    """The target must be allowed to call loopback, where the remote players' wallet and a webhook receiver are."""
    with Wallet() as wallet, Receiver(webhooks.unreliable(Random(seed))) as receiver:
        receiver.subscribe(target.casino, "hand.settled")
        outcome = run_with(wallet, target, urls, mishaps, seed=seed, **options)
        if not outcome.problems:
            outcome.problems += webhooks.agreement(receiver, target.casino)
        outcome.counts["webhook calls"] = len(receiver.deliveries)
        return outcome


def run_with(
    wallet, target, urls, mishaps, *, kills, seed, seconds=0, slowness=1, report=lambda outcome: None
):
    """Goes on through whole rounds of `mishaps`, until it has made `kills` kills and lasted `seconds`.

    `slowness` stretches the bots' pauses, which leaves processor time for restarts.
    """
    random, outcome, outages = Random(seed), Outcome(), []
    clients = [httpx.Client(base_url=url, timeout=20, trust_env=False) for url in urls]
    gamblers, remote, cashiers = hire_bots(target.casino, clients, random, wallet)
    bots = [*gamblers, *cashiers]
    for bot in bots:
        bot.slowness = slowness

    def failed():
        return any(bot.failure for bot in bots)

    with playing(bots):
        until = time.monotonic() + seconds
        while (outcome.kills < kills or time.monotonic() < until) and not failed():
            for name, mishap in random.sample(mishaps, len(mishaps)):
                time.sleep(random.uniform(0.2, 1))
                if outage := mishap():
                    outages.append(outage)
                outcome.mishaps[name] += 1
            report(outcome)
            time.sleep(0.2)
        stalled = stalled_tables(Line(clients, target.casino.operator.token, random), failed)

    outcome.problems += [f"{slug} does not play on" for slug in stalled]
    outcome.problems += [f"a bot stopped: {bot.failure!r}" for bot in bots if bot.failure]
    outcome.problems += ["a bot could not leave" for bot in bots if bot.is_alive()]
    events = [
        event for slug in BOTS_BY_LIVE_TABLE for event in target.casino.public.all(f"/tables/{slug}/events")
    ]
    outcome.problems += checks.timeouts(events, outages, CLOCKS["decision"])
    if not outcome.problems:
        wallet.behave = honest
        outcome.problems += remote_wallet.drain(Line(clients, target.casino.operator.token, random))
        outcome.problems += [problem for bot in remote for problem in remote_wallet.books(wallet, bot.player)]
        outcome.problems += [problem for bot in gamblers for problem in checks.books(bot)]
        outcome.problems += checks.records(target, target.folder)
    outcome.counts = sum((bot.line.counts for bot in bots), Counter())
    outcome.counts["restarted clocks"] = sum(event["type"] == "clock_restarted" for event in events)
    outcome.counts["wallet calls"] = len(wallet.calls)
    outcome.counts["hands"] = len({hand for bot in gamblers for hand in bot.nets})
    return outcome
