"""Compliance follows up a complaint about a hand."""

import csv
import io
import json
import zipfile

from games.engine.proof import read_proof, verify_proof
from games.receipts import own_trust
from tests.casino.backoffice.floor import MARKUP
from tests.casino.backoffice.staff import logged_in
from tests.support.api import Caller, own_seat
from tests.support.in_process import new_key
from tests.support.rounds import deal_round, finish_round, seated


def files_in(response):
    assert response.status_code == 200
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_compliance_has_the_seed_revealed_and_gets_a_file_that_proves_the_hand(casino):
    officer, player = Caller(casino.http, new_key("compliance")), casino.player()
    hand = player.finish(player.deal(client_seed=MARKUP))
    casino.pay(player, "adjustments", 250, reason="=goodwill", hand=hand["id"])
    address = f"/operator/hands/{hand['id']}"
    assert "Ask for the reveal" in files_in(officer.send("GET", f"{address}/dispute-file"))["summary.html"]

    later = player.deal()
    assert officer.post(f"{address}/reveal", {"reason": "complaint"}) == {"revealed": None}
    player.finish(later)
    files = files_in(officer.send("GET", f"{address}/dispute-file"))
    assert verify_proof(read_proof(files["proof.json"]), own_trust()).valid
    assert json.loads(files["steps.json"]) == officer.get(f"{address}/events")["results"]
    money, result = list(csv.DictReader(io.StringIO(files["money.csv"]))), own_seat(hand)["result"]
    assert sum(int(row["amount"]) for row in money) == 0
    assert sum(int(row["amount"]) for row in money if row["account"] == player.id) == result["net"] + 250
    assert money[-1]["reason"] == "'=goodwill"
    summary = files["summary.html"]
    assert "every bet was paid by the rules" in summary and f"{player.username} checks" in summary
    assert "+2.50" in summary and MARKUP not in summary

    seeds = player.get("/seeds")
    again = officer.post(f"{address}/reveal", {"reason": "again"})["revealed"]
    assert again["server_seed"] in summary and player.get("/seeds") == seeds
    assert files_in(logged_in("support").open(f"hands/{hand['id']}/dispute/")) == files


def test_the_file_of_a_live_hand_has_every_seat_and_nobodys_balance(casino, clock):
    players = seated(casino, "main-floor", 2)
    deal_round(clock, "main-floor", {player: {"ante": 500} for player in players})
    hand = finish_round(clock, "main-floor", players, players[0])
    files = files_in(casino.operator.send("GET", f"/operator/hands/{hand['id']}/dispute-file"))
    for player in players:
        assert player.username in files["summary.html"] and player.id in files["money.csv"]
        assert f",{player.wallet['balance']}," not in files["money.csv"]
    assert casino.operator.refused("GET", "/operator/hands/none/dispute-file") == (404, "not_found")
