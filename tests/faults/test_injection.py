"""A failure at any statement or commit of a command or a job leaves the books right, and a retry acts once.

The short form samples the points of play. INJECTED_FAILURES=10000 fails every point, in the other commands and jobs
too, with new seeds until there have been that many.
"""

import os
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count

import httpx
from beexar import WalletError
from django.utils.module_loading import import_string

from casino.api.routes import ROUTES
from casino.compliance import audit
from casino.integrations.wallets import delivery
from casino.periodic import JOBS
from fairness.models import SeedPair
from games.models import HandSummary
from tests.faults.injection import FailingTransport, Injector
from tests.support.api import GRANT, Casino, own_seat
from tests.support.brands import add_brand, launch
from tests.support.database import start_afresh
from tests.support.in_process import new_key
from tests.support.receivers import Receiver, accepts
from tests.support.rounds import deal_round, seated
from tests.support.wallets import Wallet, result_of

AT_LEAST = int(os.environ.get("INJECTED_FAILURES", 0))
WHY = {"reason": "A test"}


def test_the_books_are_right_after_each_failure(transactional_db, clock, settings, monkeypatch, caplog):
    settings.CASINO_TOKEN_HOURS, settings.CASINO_OUTBOUND_HOSTS = 24 * 365, ["127.0.0.1"]
    caplog.set_level("CRITICAL")
    # Time stands still, so that no clock runs out while a command is tried again and again.
    start, ticks = datetime.now(UTC), count()
    for name in ("games.timekeeping.now", "games.timekeeping.roughly_now", "django.utils.timezone.now"):
        monkeypatch.setattr(name, lambda: start + clock.ahead + timedelta(microseconds=next(ticks)))
    monkeypatch.setattr(clock, "now", import_string("games.timekeeping.now"))

    failures = Counter()
    for seed in count():
        injector = Injector(random.Random(seed), stride=1 if AT_LEAST else 12)
        http = httpx.Client(transport=FailingTransport(injector), base_url="http://testserver")
        casino = Casino(http, new_key("operator"))
        with Receiver(accepts) as receiver:
            receiver.subscribe(casino, "hand.voided")
            play(casino, clock, injector)
            if AT_LEAST:
                manage(casino, receiver)
                play_on_a_remote_wallet(casino, clock, injector)
                clear_a_damaged_table(casino, injector)
        failures += injector.failures
        if failures.total() >= AT_LEAST:
            break
        start_afresh()

    commands = {f"{route.method} {route.path}" for route in ROUTES if route.is_command}
    print(f"{failures.total():,} failures in {len(failures)} commands and jobs, with {seed + 1} seeds.")
    assert commands <= failures.keys() if AT_LEAST else len(failures) >= 20


def play(casino, clock, injector):
    operator, chance = casino.operator, injector.chance

    def run_jobs(*names):
        for job in JOBS:
            # The solver runs in a process of its own, and moves no money.
            if job.name in names or (not names and job.name != "solve_rulesets"):
                injector.sweep(job.name, import_string(job.function))

    ada = casino.player()
    path = f"/operator/players/{ada.id}"
    casino.pay(ada, "withdrawals", 300)
    casino.pay(ada, "adjustments", 7, **WHY)
    for amount in (10**7, 10**8):
        ada.put("/limits", {"loss": {"day": amount}})
        operator.put(f"{path}/limits", {"wager": {"day": amount}})
    ada.play(chance.choice(["ultimate-solo", "holdem-bonus-solo", "casino-holdem-solo"]), chance.choice)
    ada.post("/seeds/rotate")
    operator.post(f"/operator/hands/{ada.deal()['id']}/void", WHY)
    ada.deal()
    operator.post(f"{path}/seeds/rotate", WHY)

    banker, bob = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": 1_500_000})
    bob.bet("card-room")
    bob.delete("/tables/card-room/bet")
    clock.to(bob.bet("card-room")["deadline"])
    run_jobs("tick")
    hand = bob.table("card-room")["hand"]
    bob.act(hand, chance.choice(own_seat(hand)["actions"]))
    operator.post("/operator/tables/card-room/seeds/rotate", WHY)
    while (table := bob.table("card-room"))["phase"] != "waiting":
        clock.to(table["deadline"])
        run_jobs("tick")
    bob.bet("card-room")
    banker.post("/exclusion", {"days": 1})
    banker.delete("/tables/card-room/bank")
    bob.delete("/tables/card-room/seat")

    casino.add_table("live")
    bob.sit("live")
    hand = deal_round(clock, "live", {bob: {"ante": 500}})
    bob.post(f"/hands/{hand['id']}/show", {"cards": own_seat(hand)["cards"]})
    operator.patch("/operator/tables/live", {"status": "closed"})
    operator.post(f"/operator/hands/{hand['id']}/void", WHY)
    operator.post(f"/operator/hands/{hand['id']}/reveal", WHY)
    operator.post("/operator/exports")

    clock.forward(hours=25)
    ada.post("/limits/confirm")
    operator.post(f"{path}/limits/confirm")
    run_jobs() if AT_LEAST else run_jobs("abandon_solo_hands", "journal", "totals")
    operator.patch(path, {"status": "suspended", **WHY})
    operator.post(f"{path}/exclusion", {"days": 1})

    assert audit.run() == []
    assert sorted(HandSummary.objects.values_list("status", flat=True)) == 3 * ["settled"] + 2 * ["void"]
    assert not SeedPair.objects.filter(in_use=True).exists()
    for player, paid in ((ada, GRANT - 300 + 7), (bob, GRANT), (banker, GRANT)):
        lines = player.all("/wallet/entries")
        assert sum(line["amount"] for line in lines if line["kind"] not in ("stake", "return")) == paid
        assert (player.wallet["balance"], player.wallet["held"]) == (sum(e["amount"] for e in lines), 0)


def manage(casino, receiver):
    """The commands that move no stakes."""
    operator = casino.operator
    operator.post("/operator/rulesets", {"slug": "lean", "based_on": "ultimate"})
    operator.post("/operator/currencies", {"code": "JPY"})
    operator.patch("/operator/currencies/JPY", {"large_win": 100_000})
    add_brand(casino)
    operator.patch("/operator/brands/acme", {"name": "Renamed"})
    launch(casino)
    player = casino.player(balance=0)
    player.put("/reality-check", {"minutes": 30})
    player.post("/wallet/top-up")
    # A retry of a logout that was carried out has no token left.
    assert player.send("POST", "/logout").status_code in (200, 401)
    operator.post(f"/operator/players/{player.id}/password-reset", WHY)
    operator.delete(f"/operator/players/{player.id}/tokens", WHY)
    leaver = f"/operator/players/{casino.player(balance=0).id}"
    operator.post(f"{leaver}/closure", WHY)
    operator.delete(f"{leaver}/closure", WHY)
    operator.post(f"{leaver}/erasure", WHY)
    operator.patch(receiver.path, {"types": ["hand.settled"]})
    message = operator.post(f"{receiver.path}/test")
    operator.post(f"{receiver.path}/resend", {"message": message["id"]})
    operator.post(f"{receiver.path}/replay", {"after": 0})
    operator.post(f"{receiver.path}/secret")
    assert operator.send("DELETE", receiver.path).is_success
    assert audit.run() == []


def play_on_a_remote_wallet(casino, clock, injector):
    """One hand is played out. Two are voided while the wallet refuses, and staff see to their rollbacks."""

    def later(job):
        # A call that a failed attempt had taken is not due again at once.
        clock.forward(minutes=2)
        job()

    def run_jobs():
        injector.sweep("watch_wallets", partial(later, delivery.watch))
        injector.sweep("wallet_calls", partial(later, delivery.deliver_due))

    with Wallet() as wallet:
        wallet.add_brand(casino)
        player = wallet.launch(casino, balance=GRANT)
        staked, won, _ = result_of(player.play(choose=injector.chance.choice))
        run_jobs()
        for remedy in ("resend", "settle"):
            hand = player.deal()
            run_jobs()
            wallet.books.refuse = lambda request: WalletError.player_disabled()
            casino.operator.post(f"/operator/hands/{hand['id']}/void", WHY)
            run_jobs()
            wallet.books.refuse = lambda request: None
            (parked,) = casino.operator.all("/operator/wallet-calls?state=parked")
            casino.operator.post(f"/operator/wallet-calls/{parked['id']}/{remedy}", WHY)
            run_jobs()
        # The wallet still has the stake that staff said was returned by other means.
        kept = sum(transaction["amount"] for transaction in parked["transactions"])
        assert wallet.books.balances[player.account] == GRANT - staked + won - kept
    assert audit.run() == []


def clear_a_damaged_table(casino, injector):
    (player,) = seated(casino, "main-floor", 1)
    player.bet()
    SeedPair.objects.filter(owner="table:main-floor").update(sealed_seed="damaged")
    injector.known_findings = audit.run()
    casino.operator.post("/operator/tables/main-floor/clear", WHY)
    assert (player.wallet["balance"], player.wallet["held"]) == (GRANT, 0)
