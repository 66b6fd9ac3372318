"""What a restore from a backup loses, and how the operator and the journal's followers find out."""

import json
import shutil
from urllib.parse import quote

import pytest
from django.db import connection

from casino.compliance import audit
from casino.core.alerts import open_alerts
from tests.casino.compliance.exporting import export, read_lines, run
from tests.support.database import stored_models, triggers_lifted
from tests.support.rounds import deal_round, seated
from tests.support.stored import everything_stored
from wallet.models import Account

FORKED = (409, "history_forked")
EVENTS = "/tables/main-floor/events"


class Backup:
    def __init__(self):
        self.rows = {model: list(model.objects.all()) for model in stored_models()}

    def restore(self):
        with triggers_lifted(), connection.cursor() as cursor:
            for model, rows in self.rows.items():
                cursor.execute(f"DELETE FROM {model._meta.db_table}")
                model.objects.bulk_create(rows)


def reapply(*paths):
    outcome = run("reapply", *paths)
    assert outcome.status == 0, outcome.text
    return outcome.text


def test_lost_blocks_and_limits_come_back_and_the_money_is_listed(casino, tmp_path):
    ada, bob, eve = (casino.player() for _ in range(3))
    eve.put("/limits", {"loss": {"day": 5000}, "wager": {"day": 7000}})
    backup = Backup()
    casino.operator.post(f"/operator/players/{ada.id}/deposits", {"amount": 12_345}, key="pay-1")
    hand = ada.play()
    balance = ada.wallet["balance"]
    ada.post("/exclusion", {"days": 365})
    casino.operator.patch(f"/operator/players/{bob.id}", {"status": "suspended", "reason": "Fraud"})
    eve.put("/limits", {"loss": {"day": 2000}, "wager": {"day": 9000}})
    newcomer = casino.player()
    newcomer.post("/exclusion", {"days": 30})
    standing = (
        Account.objects.exclude(owner=newcomer.id)
        .order_by("owner")
        .values_list("suspended", "excluded_until")
    )
    blocks = list(standing)
    later = export(tmp_path / "later", "--format", "csv")
    backup.restore()
    assert list(standing.all()) != blocks

    text = reapply(shutil.make_archive(later, "zip", later))

    assert list(standing.all()) == blocks
    assert ada.refused("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}})[1] == "excluded"
    active = Account.objects.get(owner=eve.id).limits["active"]
    assert {(each["by"], each["kind"], each["amount"]) for each in active} == {
        ("player", "loss", 2000),
        ("player", "wager", 7000),
    }
    assert f"deposit,{ada.id},FUN,12345," in text and hand["id"] in text
    assert f"\n{ada.id},FUN,{balance - ada.wallet['balance']}\n" in text
    assert f"{bob.id},FUN" not in text and f"{newcomer.id}': NOT APPLIED" in text
    assert reapply(later).count("already as strict") == 3
    assert audit.run() == []


@pytest.mark.parametrize(
    "save",
    [
        lambda records: "".join(json.dumps(record) + "\r\n" for record in records).encode("utf-16"),
        lambda records: json.dumps(records[::-1], indent=2).encode("utf-8-sig"),
        lambda records: "".join(json.dumps({"results": [each], "next": None}) for each in records).encode(),
    ],
    ids=["lines", "array", "pages"],
)
def test_saved_records_are_read_in_any_ordinary_form(casino, tmp_path, save):
    player = casino.player()
    backup = Backup()
    player.put("/limits", {"loss": {"day": 5000}})
    player.post("/exclusion", {"days": 365})
    (saved := tmp_path / "journal.txt").write_bytes(save(casino.operator.all("/operator/journal")[-2:]))
    backup.restore()
    assert "limits tightened, excluded until" in reapply(saved)


def test_an_erasure_that_the_backup_undid_is_listed(casino, tmp_path):
    before, after = (casino.player(balance=0) for _ in range(2))
    casino.operator.post(f"/operator/players/{before.id}/erasure", {"reason": "Asked"})
    backup = Backup()
    casino.operator.post(f"/operator/players/{after.id}/erasure", {"reason": "Asked"})
    later = export(tmp_path / "later")
    backup.restore()
    (line,) = [line for line in reapply(later).splitlines() if "ERASE AGAIN" in line]
    assert after.id in line


def test_a_folder_of_exports_is_read_and_lost_revocations_are_listed(casino, tmp_path):
    player = casino.player()
    backup = Backup()
    casino.operator.delete(f"/operator/players/{player.id}/tokens", {"reason": "Stolen"})
    export(tmp_path / "first")
    casino.operator.post(f"/operator/players/{player.id}/exclusion", {"days": 1})
    export(tmp_path / "second")
    backup.restore()
    text = reapply(tmp_path)
    assert "excluded until" in text and text.count(f"DO AGAIN: tokens_revoked, of 'player:{player.id}'") == 1
    casino.operator.delete(f"/operator/players/{player.id}/tokens", {"reason": "Stolen"})
    assert "DO AGAIN" not in reapply(tmp_path)


def test_bad_records_are_refused_and_change_nothing(casino, tmp_path):
    player = casino.player()
    backup = Backup()
    player.post("/exclusion", {"days": 365})
    lines = read_lines(export(tmp_path / "later"))
    backup.restore()
    casino.operator.get("/operator/journal")
    before, file = everything_stored(), tmp_path / "saved.jsonl"
    foreign = json.dumps(json.loads(lines[0]) | {"hash": "1" * 64}).encode()
    for content, message in (
        ([*lines, lines[-1][:40]], f"line {len(lines) + 1}: It is not JSON"),
        ([*lines, b'{"position":7}'], "It is not a record"),
        ([foreign, *lines[1:]], "another casino's"),
        ([], "no journal record"),
    ):
        file.write_bytes(b"\n".join(content))
        status, text = run("reapply", file)
        assert status == 2 and message in text
    assert run("reapply", tmp_path / "absent").status == 2
    assert everything_stored() == before


def test_replacing_the_seeds_warns_and_verify_names_the_restore(casino, tmp_path):
    player = casino.player()
    backup = Backup()
    for _ in range(12):
        player.play()
    earlier = export(tmp_path / "earlier")
    backup.restore()
    assert "casino reapply" in run("replace_seeds", "--reason", "Restored").text
    assert "casino reapply" in open_alerts().get().detail

    for name, difference in (("shorter", "is missing"), ("longer", "has another hash")):
        status, text = run("verify", export(tmp_path / name), "--earlier", earlier)
        assert status == 1 and difference in text and "was restored from a backup" in text
        for _ in range(12):
            player.play()


def test_a_follower_of_the_journal_learns_of_the_fork(casino):
    player, operator = casino.player(), casino.operator
    shared = operator.all("/operator/journal")[-1]
    backup = Backup()
    player.play()
    last = operator.all("/operator/journal")[-1]
    following = operator.get(f"/operator/journal?after={shared['position']}&limit=1")["next"]
    backup.restore()
    assert operator.refused("GET", f"/operator/journal?after={last['position']}") == FORKED

    player.play(), player.play()
    assert (
        operator.refused("GET", f"/operator/journal?after={last['position']}&hash={last['hash']}") == FORKED
    )
    assert operator.refused("GET", following) == FORKED
    assert operator.all(f"/operator/journal?after={shared['position']}&hash={shared['hash']}&limit=3")
    # A follower that sends no hash is still served, and can see the fork in the chain.
    assert (
        operator.get(f"/operator/journal?after={last['position']}")["results"][0]["previous"] != last["hash"]
    )


@pytest.mark.parametrize("accept", ["application/json", "text/event-stream"])
def test_a_follower_of_a_table_learns_of_the_fork(casino, accept):
    def status(event, *, dated=True, **headers):
        query = f"after={event['number']}" + (f"&at={quote(event['at'])}" if dated else "")
        return casino.operator.send(
            "GET", f"{EVENTS}?{query}", headers={"Accept": accept, **headers}
        ).status_code

    shared = casino.operator.all(EVENTS)[-1]
    backup = Backup()
    seated(casino, "main-floor", 1)
    last = casino.operator.all(EVENTS)[-1]
    reconnecting = {"Last-Event-ID": str(last["number"])}
    assert status(last) == status(shared, **reconnecting) == 200
    backup.restore()
    assert status(last, dated=False) == 409

    run("replace_seeds", "--reason", "Restored")
    seated(casino, "main-floor", 2)
    assert (status(last), status(last, dated=False), status(shared)) == (409, 200, 200)
    if accept == "text/event-stream":
        assert status(shared, **reconnecting) == 409


def test_a_stream_that_reconnects_at_the_restores_own_void_learns_of_the_fork(casino, clock):
    (player,) = seated(casino, "main-floor", 1)
    deal_round(clock, "main-floor", {player: {"ante": 1000}})
    dealt = casino.operator.all(EVENTS)[-1]
    run("replace_seeds", "--reason", "Restored")
    headers = {"Accept": "text/event-stream", "Last-Event-ID": str(dealt["number"] + 1)}
    path = f"{EVENTS}?after={dealt['number']}&at={quote(dealt['at'])}"
    assert casino.operator.refused("GET", path, headers=headers) == FORKED
