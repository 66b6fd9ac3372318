"""`python -m tests.compatibility.record NAME` plays every game, and keeps what this release stored."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.compatibility import operators_play, release
from tests.faults.run import CLOCKS, SOLO_TABLES
from tests.support.api import own_seat
from tests.support.children import wait_until
from tests.support.processes import environment
from tests.support.receivers import HOSTS
from tests.support.relays import Relay

SIDE_BETS = {
    "main-floor": "trips",
    "holdem-bonus-live": "bonus",
    "casino-holdem-live": "aa",
    "card-room": "pocket",
}
WHY = {"reason": "recorded"}


def play_solo(casino, player):
    variant = {"slug": "thin-blind", "based_on": "ultimate", "paytables": {"blind": {"royal_flush": "200:1"}}}
    casino.operator.post("/operator/rulesets", variant)
    wait_until(lambda: casino.public.get("/rulesets/thin-blind")["figures"], seconds=300)
    for ruleset in ("thin-blind", "holdem-bonus-flush"):
        casino.add_table(ruleset, ruleset, "solo")
    for slug in (*SOLO_TABLES, "thin-blind", "holdem-bonus-flush"):
        player.play(slug)
        player.finish(player.deal(slug, client_seed='=1+1, "é"'), lambda actions: actions[-1])
    casino.operator.post(f"/operator/hands/{player.deal(ante=500, trips=100)['id']}/void", WHY)
    player.post("/seeds/rotate")


def play_live(casino, slug, player, sleeper):
    """The sleeper banks, or lets each decision time out."""
    casino.operator.patch(f"/operator/tables/{slug}", {"clocks": CLOCKS | {"betting": 10, "decision": 2}})
    bet = {"bets": {"ante": 500, SIDE_BETS[slug]: 100}}
    sleeper.sit(slug)
    player.sit(slug)
    if slug == "card-room":
        sleeper.put(f"/tables/{slug}/bank", {"amount": 1_500_000})
        bet["extra_spots"] = [{"seat": 3, "bets": {"ante": 500, "play": 500}}]
    else:
        sleeper.bet(slug)
        sleeper.delete(f"/tables/{slug}/bet")
        sleeper.bet(slug)
    player.put(f"/tables/{slug}/bet", bet)
    hand = wait_until(lambda: player.table(slug)["hand"])
    if slug == "main-floor":
        player.post(f"/hands/{hand['id']}/show", {"cards": own_seat(hand)["cards"][:1]})
    wait_until(lambda: player.finish(player.table(slug)["hand"])["status"] == "settled")
    wait_until(lambda: player.table(slug)["phase"] == "waiting")
    for seated in (player, sleeper):
        seated.delete(f"/tables/{slug}/seat")
    casino.operator.post(f"/operator/tables/{slug}/seeds/rotate", WHY)


def leave_a_round_open(casino):
    """A live round on the flop, in which one player has raised and the other has still to decide."""
    slug = "main-floor"
    casino.operator.patch(f"/operator/tables/{slug}", {"clocks": CLOCKS | {"betting": 10, "decision": 300}})
    raiser, thinker = casino.register("raiser"), casino.register("thinker")
    for seated in (raiser, thinker):
        seated.sit(slug)
    for seated in (raiser, thinker):
        seated.bet(slug)
    wait_until(lambda: raiser.table(slug)["phase"] == "playing")
    hand = raiser.table(slug)["hand"]
    raiser.act(hand, "bet_4x")
    thinker.act(hand, "check")
    return wait_until(lambda: (seen := thinker.table(slug)["hand"])["street"] == "flop" and seen)


def remembered_answer(player):
    request = {"table": "ultimate-solo", "bets": {"ante": 700}}
    answer = player.post("/hands", request, key="remembered deal")
    player.finish(answer)
    player.post("/seeds/rotate")
    return {"request": request, "key": "remembered deal", "answer": answer}


def play(casino):
    """Returns the facts that a later release is checked against."""
    player, sleeper, absent = (casino.register(name) for name in ("regular", "sleeper", "absent"))
    deposit = f"/operator/players/{player.id}/deposits"
    casino.operator.post(deposit, {"amount": 12_345}, key="first deposit")
    casino.pay(player, "withdrawals", 45)
    casino.pay(player, "adjustments", -300, **WHY)
    player.put("/limits", {"loss": {"day": 1_000_000}})
    player.put("/limits", {"loss": {"day": 2_000_000}})
    play_solo(casino, player)
    for slug in SIDE_BETS:
        play_live(casino, slug, player, sleeper)
    sleeper.post("/exclusion", {"days": 36_500})
    assert (
        sleeper.refused("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 100}})[1] == "excluded"
    )

    paths = operators_play.play(casino)
    remembered = remembered_answer(casino.register("repeater"))
    hands = [f"/operator/hands/{hand['id']}" for hand in casino.operator.all("/operator/hands")]
    paths += [f"{hand}{part}" for hand in hands for part in ("", "/events", "/proof", "/proof?version=2")]
    paths += [f"/operator/players/{who.id}{part}" for who in (player, sleeper) for part in ("", "/entries")]
    paths.append("/rulesets/thin-blind")
    return {
        "operator_key": casino.operator.token,
        "deposit": deposit,
        "answers": {path: casino.operator.get(path) for path in paths},
        "remembered": remembered,
        "open_hand": absent.deal(),
        "open_round": leave_a_round_open(casino),
    }


def record(folder):
    folder.mkdir(parents=True)
    for database in release.DATABASES:
        with tempfile.TemporaryDirectory() as scratch, release.server_on(database, Path(scratch)) as server:
            with Relay() as relay:
                server.environment |= environment(**HOSTS, **relay.settings(server.folder))
                with server:
                    known = play(server.casino) | {"beacon_chain": relay.chain.info()}
                    release.write(folder / "openapi.json.gz", server.casino.http.get("/api/schema").text)
                    server.stop()
            export_format = {"sqlite": "jsonl", "postgresql": "csv"}[database]
            server.run("export", "--out", "export", "--format", export_format).check_returncode()
            shutil.make_archive(folder / f"{database}-export", "zip", server.folder / "export")
            known["public_key"] = server.run("public_key").stdout.strip()
            release.write(folder / f"{database}-known.json.gz", json.dumps(known))
            release.write(folder / f"{database}.sql.gz", release.dump(server))


if __name__ == "__main__":
    record(release.RELEASES / sys.argv[1])
