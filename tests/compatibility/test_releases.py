"""What every earlier release stored still opens."""

import json
import zipfile

import pytest

from casino.api import (
    openapi,
    urls,  # noqa: F401  (`urls` registers the routes)
)
from tests.compatibility import release
from tests.compatibility.growth import lost_from_answer, lost_from_schema
from tests.support.api import PASSWORD, Casino, Player, own_seat
from tests.support.children import wait_until

# The same release wrote "1-in-play", which has all that "1" has.
FOLDERS = [
    pytest.param(path, id=path.name, marks=[pytest.mark.long] if path.name == "1" else [])
    for path in sorted(release.RELEASES.iterdir())
]
pytestmark = pytest.mark.parametrize("folder", FOLDERS)


def succeed(server, *arguments):
    run = server.run(*arguments)
    assert run.returncode == 0, run.stdout + run.stderr


def log_in(casino, username):
    answer = casino.public.post("/login", {"username": username, "password": PASSWORD})
    return Player(casino.http, answer["token"], answer["player"])


def test_the_schema_has_only_grown(folder):
    today = json.loads(json.dumps(openapi.document()))
    assert lost_from_schema(release.read_json(folder / "openapi.json.gz"), today) == []


@pytest.mark.parametrize("database", release.DATABASES)
def test_the_database_export_and_proofs_open_whole(folder, database, tmp_path):
    known, export = release.read_json(folder / f"{database}-known.json.gz"), folder / f"{database}-export.zip"
    with release.server_on(database, tmp_path) as server:
        release.restore(server, release.read(folder / f"{database}.sql.gz"))
        # Or the recorded answers would expire a month after the release.
        release.restore(server, "UPDATE api_rememberedanswer SET at = CURRENT_TIMESTAMP")
        trust = ["--public-key", known["public_key"]]
        if "beacon_chain" in known:
            trust += ["--beacon-chain", "chain.json"]
            (tmp_path / "chain.json").write_text(json.dumps(known["beacon_chain"]))
            server.environment["CASINO_BEACON_CHAIN"] = str(tmp_path / "chain.json")
        for command in ("setup", "audit", "rebuild"):
            succeed(server, command)
        with server:
            casino = Casino.at(server.url, known["operator_key"])
            check_history(casino, known)
            # The earliest recording has neither.
            if "remembered" in known:
                repeat_request(casino, **known["remembered"])
                finish_round(casino, known["open_round"])
            play_on(casino, known)
        succeed(server, "audit")
        (events,) = [name for name in zipfile.ZipFile(export).namelist() if name.startswith("events.")]
        succeed(server, "export", "--out", "later", "--format", events.partition(".")[2])
        assert (tmp_path / "later" / events).read_bytes().startswith(zipfile.ZipFile(export).read(events))
        earlier = zipfile.ZipFile(export).extract("manifest.json", tmp_path / "earlier")
        succeed(server, "verify", export, *trust)
        succeed(server, "verify", "later", *trust, "--earlier", earlier)


def check_history(casino, known):
    for path, answer in known["answers"].items():
        assert list(lost_from_answer(answer, casino.operator.get(path), path)) == []
    proofs = {path: answer for path, answer in known["answers"].items() if "/proof" in path}
    for path, proof in proofs.items():
        # A released verifier refuses any new field, so these may not even grow.
        recorded = json.dumps(proof, separators=(",", ":"), ensure_ascii=False).encode()
        assert casino.operator.send("GET", path).content == recorded
    assert len({proof["ruleset"]["slug"] for proof in proofs.values()}) >= 6
    assert all(casino.public.post("/verify", proof)["valid"] for proof in proofs.values())


def repeat_request(casino, request, key, answer):
    player = log_in(casino, "repeater")
    before = player.wallet
    response = player.send("POST", "/hands", request, key=key)
    assert (response.json(), response.headers["Idempotent-Replayed"]) == (answer, "true")
    assert player.wallet == before


def finish_round(casino, recorded):
    """The round goes on from the flop, with the cards that were dealt, and frees both players' money."""
    players = [log_in(casino, name) for name in ("thinker", "raiser")]
    path = f"/hands/{recorded['id']}"
    wait_until(lambda: players[0].finish(players[0].get(path))["status"] == "settled")
    hand = players[0].get(path)
    assert (own_seat(hand)["cards"], hand["board"][:3]) == (own_seat(recorded)["cards"], recorded["board"])
    assert [player.wallet["held"] for player in players] == [0, 0]
    wait_until(lambda: players[0].table()["phase"] == "waiting")


def play_on(casino, known):
    player, sleeper, absent = (log_in(casino, name) for name in ("regular", "sleeper", "absent"))
    before = player.wallet
    casino.operator.post(known["deposit"], {"amount": 12_345}, key="first deposit")
    assert player.wallet == before
    assert player.get("/limits")["loss"]["day"] == 1_000_000
    assert player.play("thin-blind")["status"] == "settled"
    assert (
        sleeper.refused("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 100}})[1] == "excluded"
    )

    # Its clock has probably run out by now. Either way it ends with the cards that it was dealt.
    hand = absent.finish(absent.get(f"/hands/{known['open_hand']['id']}"))
    assert (hand["status"], own_seat(hand)["cards"]) == ("settled", own_seat(known["open_hand"])["cards"])
    player.sit("main-floor")
    assert player.bet("main-floor")["phase"] == "betting"
