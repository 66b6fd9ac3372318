"""Erasing players in a database that the release wrote, judged by a dump of it and by new exports."""

import io
import zipfile

import pytest

from tests.compatibility import release
from tests.compatibility.test_releases import log_in, succeed
from tests.support.api import Casino, Player
from tests.support.children import wait_until

FOLDER = release.RELEASES / "1"
LAUNCH = {
    "brand": "default",
    "currency": "FUN",
    "external_id": "crm-555123",
    "display_name": "Philippa Quennell",
    "date_of_birth": "1971-03-09",
    "cashier_url": "https://example.com/pay?customer=crm-555123",
}
GOSSIP = "Philippa Quennell (crm-555123, born 1971-03-09) called"


def launched(casino):
    answer = casino.operator.post("/operator/launches", LAUNCH, key=None)
    login = casino.public.post("/login", {"code": answer["launch_url"].rpartition("code=")[2]})
    return Player(casino.http, login["token"], login["player"])


def exported(casino, **options):
    address = f"/operator/exports/{casino.operator.post('/operator/exports', options)['id']}"
    wait_until(lambda: casino.operator.send("GET", address).status_code == 200)
    archive = zipfile.ZipFile(io.BytesIO(casino.operator.send("GET", address).content))
    return b"".join(map(archive.read, archive.namelist())).decode()


def erase(casino, player, reason):
    """Return their details as they were."""
    address = f"/operator/players/{player.id}"
    casino.operator.post(f"{address}/exclusion", {"days": 90, "reason": reason})
    for hand in casino.operator.all(f"/operator/hands?player={player.id}&status=open"):
        casino.operator.post(f"/operator/hands/{hand['id']}/void", {"reason": reason})
    details = casino.operator.get(address)
    casino.pay(player, "withdrawals", details["wallet"]["balance"], reason=reason)
    assert set(casino.operator.post(f"{address}/erasure", {"reason": reason})["mentions"].values()) == {0}
    return details


@pytest.mark.parametrize("database", release.DATABASES)
def test_no_detail_is_left_the_books_add_up_and_the_person_is_still_excluded(database, tmp_path):
    known = release.read_json(FOLDER / f"{database}-known.json.gz")
    with release.server_on(database, tmp_path) as server:
        release.restore(server, release.read(FOLDER / f"{database}.sql.gz"))
        with server:
            casino = Casino.at(server.url, known["operator_key"])
            old, new = log_in(casino, "regular"), launched(casino)
            casino.pay(new, "deposits", 10_000, reason=GOSSIP)
            casino.pay(new, "adjustments", 1, reason=GOSSIP, hand=new.play()["id"])
            new.deal()
            new.sit()
            earlier_export = exported(casino, player=LAUNCH["external_id"], reason=GOSSIP)
            details = [old.username, new.username, "Quennell", "crm-555123", "1971-03-09"]
            dump = release.dump(server)
            assert all(detail in dump for detail in details)

            was = erase(casino, old, f"{old.username} wrote"), erase(casino, new, GOSSIP)
            dump = release.dump(server)
            for text in (
                dump,
                earlier_export,
                exported(casino),
                exported(casino, format="csv", player=new.id),
            ):
                assert [detail for detail in details if detail.lower() in text.lower()] == []
            row = next(line for line in dump.splitlines() if "players_user" in line and old.id in line)
            assert was[0]["date_of_birth"] not in row and "argon2" not in row

            again = {field: was[0][field] for field in ("username", "date_of_birth")}
            assert (
                casino.operator.post("/operator/players", again)["excluded_until"] == was[0]["excluded_until"]
            )
            back = launched(casino)
            assert back.id != new.id and back.get("/exclusion")["until"] == was[1]["excluded_until"]
        succeed(server, "audit")
        succeed(server, "export", "--out", "later")
        earlier = zipfile.ZipFile(FOLDER / f"{database}-export.zip").extract(
            "manifest.json", tmp_path / "earlier"
        )
        succeed(server, "verify", "later", "--public-key", known["public_key"], "--earlier", earlier)
