"""The part of a recording that an operator sets up: a currency, brands, a remote wallet, house rules and a beacon."""

from tests.games.engine.house_games import BAD_BEAT_CHANGES
from tests.processes.tables import new_table, wait_for_phase, wait_until_paid
from tests.support.brands import add_brand, launched_player
from tests.support.children import wait_until
from tests.support.receivers import Receiver
from tests.support.wallets import Wallet, play_until_a_win

WHY = {"reason": "recorded"}


def play(casino):
    """Returns the operator's paths whose answers a later release must keep."""
    operator = casino.operator
    with Wallet() as wallet, Receiver() as receiver:
        receiver.subscribe(casino, "hand.settled")
        operator.post("/operator/currencies", {"code": "KWD"})
        add_brand(casino)
        launched = launched_player(casino, currency="KWD", date_of_birth="1990-05-17")
        casino.pay(launched, "deposits", 500_000)
        launched.play("ultimate-solo-kwd")

        wallet.add_brand(casino)
        remote = wallet.launch(casino)
        play_until_a_win(remote)
        operator.post(f"/operator/hands/{remote.deal()['id']}/void", WHY)
        wait_until(lambda: not operator.all("/operator/wallet-calls?state=queued"))

        for player in (launched, remote, play_by_house_rules(casino)):
            player.post("/seeds/rotate")
        play_with_the_beacon(casino)

        # Nothing will listen at its address when the database is opened again.
        wait_until(lambda: receiver.accepted())
        operator.patch(receiver.path, {"status": "paused"})
    return ["/currencies", "/operator/brands/acme", "/operator/wallet-calls", "/rulesets/bad-beat"]


def play_by_house_rules(casino):
    casino.operator.post(
        "/operator/rulesets", {"slug": "bad-beat", "based_on": "ultimate", **BAD_BEAT_CHANGES}
    )
    wait_until(lambda: casino.public.get("/rulesets/bad-beat")["figures"], seconds=300)
    limits = {bet: {"min": 100, "max": 10_000} for bet in ("ante", "bad_beat")}
    casino.add_table("bad-beat", "bad-beat", "solo", limits=limits, max_payout=10**7, max_payout_covers="all")
    player = casino.player()
    player.finish(player.deal("bad-beat", ante=500, bad_beat=100))
    return player


def play_with_the_beacon(casino):
    slug, (player,) = new_table(casino, beacon=True, seed_rounds=1)
    player.bet(slug)
    wait_until_paid(player)
    wait_for_phase(player, slug, "waiting")
    player.delete(f"/tables/{slug}/seat")
    casino.operator.patch(f"/operator/tables/{slug}", {"beacon": False})
