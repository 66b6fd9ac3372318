"""`verify` on one real export of every game, whole and then damaged or forged in one way at a time."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import zipfile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from casino.compliance.checker import state
from casino.journal import chain
from fairness import keys
from games.engine.builtin import BUILT_IN
from tests.casino.compliance.exporting import (
    export,
    first,
    forge,
    play_every_game,
    read_lines,
    read_manifest,
    read_records,
    run,
    sign_again,
    write_lines,
)

VIEWS = {"full": [], "csv": ["--format", "csv"], "ada": ["--player", "ada"], "early": ["--through", "200"]}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return tmp_path_factory.mktemp("exports")


@pytest.fixture
def exports(request, transactional_db, originals, tmp_path):
    """Copies, free to be damaged. The games are played once for all of these tests."""
    if not any(originals.iterdir()):
        play_every_game(request.getfixturevalue("casino"), request.getfixturevalue("clock"))
        for name, options in VIEWS.items():
            export(originals / name, *options)
    return shutil.copytree(originals, tmp_path / "exports")


@pytest.fixture
def full(exports):
    return exports / "full"


def failure(path, *options):
    outcome = run("verify", path, *options)
    assert outcome.status == 1, outcome.text
    assert outcome.text.isprintable()
    return outcome.text


def test_every_game_verifies_offline_in_an_empty_folder(full, tmp_path):
    records = read_records(full)
    assert {r["data"]["ruleset"] for r in records if r["type"] == "hand_dealt"} == {*BUILT_IN, "lean"}
    (empty := tmp_path / "empty").mkdir()
    bare = {name: value for name, value in os.environ.items() if not name.startswith(("CASINO_", "DJANGO_"))}
    result = subprocess.run(
        [sys.executable, "-m", "casino", "verify", full, "--public-key", keys.public_key()],
        cwd=empty,
        env=bare | {"CASINO_CURRENCY": "EUR", "DATABASE_URL": "unusable"},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr, list(empty.iterdir())) == (0, "", [])
    verified, apart = result.stdout.split("Not verified:")
    assert f"{sum(r['type'] == 'hand_dealt' for r in records) - 2} hands: commitments" in verified
    assert "1 hand whose seed is not revealed" in apart and "1 hand still open" in apart
    assert "signer" not in apart and "Completeness" not in apart


def test_what_cannot_be_verified_is_reported_apart(exports):
    (exports / "ada" / "summary.csv").write_text("trust me")
    verified, apart = run("verify", exports / "ada").text.split("Not verified:")
    assert "The signer" in apart and "Completeness" in apart and "summary.csv" in apart
    assert "signed with" not in verified and "without a gap" not in verified


def test_the_verdict_is_the_same_when_memory_spills_to_disk(full, monkeypatch):
    in_memory = run("verify", full)
    monkeypatch.setattr(state, "BYTES_BETWEEN_SPILLS", 1)
    assert run("verify", full) == in_memory and in_memory.status == 0


def test_a_full_temporary_folder_is_not_blamed_on_the_export(full, monkeypatch):
    def no_space(name):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(state.sqlite3, "connect", no_space)
    outcome = run("verify", full)
    assert outcome.status == 2 and "disk is full" in outcome.text


@pytest.mark.parametrize("view", ["full", "ada"])
@pytest.mark.parametrize(
    ("type_name", "old", "new"),
    [("deposit", b'"amount":2', b'"amount":3'), ("hand_settled", b'"board":["', b'"board":["1')],
    ids=["cent", "card"],
)
def test_a_changed_line_is_named(exports, view, type_name, old, new):
    folder = exports / view
    lines, records = read_lines(folder), read_records(folder)
    index = next(i for i, r in enumerate(records) if r["type"] in (type_name, "grant") and old in lines[i])
    lines[index] = lines[index].replace(old, new, 1)
    write_lines(folder, lines)
    assert f"line {index + 1}, record {records[index]['position']}: The line does not match" in failure(
        folder
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: lines[:49] + lines[50:], "line 50, record 51: Record 50 should be here"),
        (lambda lines: lines[1:], "line 1, record 2: Record 1 should be here"),
        (lambda lines: lines[:50] + lines[49:], "line 51, record 50: It is repeated"),
        (lambda lines: [*lines[:49], lines[50], lines[49], *lines[51:]], "Record 50 should be here"),
        (lambda lines: lines[:300], "cut off: record 301 is missing"),
        (lambda lines: [], "cut off: record 1 is missing"),
        (lambda lines: [*lines[:9], b"", *lines[9:]], "line 10: A blank line was added"),
        (lambda lines: [*lines[:9], b"\xff\x1b[2J", *lines[9:]], "line 10: The line does not match"),
        (lambda lines: [line + b"\r" for line in lines], "line 1: The line endings or the encoding"),
        (lambda lines: [b"x" * 3_000_000], "line 1: The line is over 1024 KiB"),
    ],
    ids=["dropped", "first", "added", "swapped", "tail", "emptied", "blank", "noise", "crlf", "endless"],
)
def test_a_damaged_order_names_the_first_bad_record(full, damage, message):
    write_lines(full, damage(read_lines(full)))
    assert message in failure(full)


def test_a_correctly_chained_line_cannot_be_appended(full):
    lines = read_lines(full)
    fields = lines[-1].partition(b",")[2].partition(b',"previous"')[0]
    write_lines(full, [*lines, chain.link(len(lines) + 1, fields, chain.stated_hash(lines[-1]))[0]])
    assert f"record {len(lines) + 1}: It was added" in failure(full)


def test_a_line_with_a_fresh_hash_breaks_the_link_after_it(full):
    lines, record = read_lines(full), first(read_records(full), "token_issued")
    position = record["position"]
    fields = (
        lines[position - 1].partition(b",")[2].partition(b',"previous"')[0].replace(b"operator", b"support")
    )
    lines[position - 1] = chain.link(position, fields, record["previous"])[0]
    write_lines(full, lines)
    assert f"does not follow from record {position}" in failure(full)


def test_a_chain_signed_with_another_key_fails(exports, full, tmp_path):
    forge(full, read_records(full), Ed25519PrivateKey.generate())
    assert "The signer" in run("verify", full).text
    (key_file := tmp_path / "key.json").write_text(json.dumps({"public_key": keys.public_key()}))
    for key in (keys.public_key().upper(), key_file):
        assert "manifest.json is signed with the key" in failure(full, "--public-key", key)
    assert "another key than the earlier manifest" in failure(full, "--earlier", exports / "early")


def test_an_export_must_extend_an_earlier_manifest(exports, full):
    earlier = exports / "early" / "manifest.json"
    assert "extends the earlier manifest" in run("verify", full, "--earlier", earlier).text
    assert "Record 201 is missing" in failure(exports / "early", "--earlier", full)
    assert run("verify", exports / "ada", "--earlier", earlier).status == 2
    records = read_records(full)
    first(records, "table_created")["reason"] = "rewritten"
    forge(full, records)
    assert run("verify", full).status == 0
    assert "record 200: The earlier manifest has another hash" in failure(full, "--earlier", earlier)


def test_forged_values_of_any_type_never_raise(full):
    chance, text = random.Random(6), (full / "events.jsonl").read_bytes()
    forge(full, read_records(full)[:90])
    assert run("verify", full).status == 0
    statuses = []
    for _ in range(60):
        records = [json.loads(line) for line in text.split(b"\n")[:90]]
        parent = chance.choice([r for r in records if r.get("hand") and r["kind"] == "event"])
        key = "data"
        while isinstance(node := parent[key], dict | list) and node and chance.random() < 0.9:
            parent, key = node, chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        parent[key] = chance.choice([None, -1, 10**30, "", "\x1b[2J", [], {}, [[]], 0.5, True])
        forge(full, records)
        statuses.append(run("verify", full).status)
    assert set(statuses) <= {0, 1} and statuses.count(1) > 45


@pytest.mark.parametrize("repeated", [b'"id":"other",', b'"id" :"other",', b'"\\u0069d":"other",'])
def test_a_field_that_appears_twice_is_refused(exports, repeated):
    folder = exports / "early"
    *lines, last = read_lines(folder)
    fields = repeated + last.partition(b",")[2].partition(b',"previous"')[0]
    line, head = chain.link(200, fields, chain.stated_hash(lines[-1]))
    write_lines(folder, [*lines, line])
    sign_again(folder, chain=read_manifest(folder)["chain"] | {"head": head})
    assert "record 200: A field appears twice" in failure(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('"records": ', '"records": 1'), "does not match its signature"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "not a manifest of version 1"),
        (lambda text: text[:100], "This is not JSON"),
        (lambda text: "[" * 100_000, "nested"),
    ],
)
def test_a_damaged_manifest_is_named(full, change, message):
    (full / "manifest.json").write_text(change((full / "manifest.json").read_text()))
    assert message in failure(full)


def test_a_signed_manifest_must_describe_its_files(full):
    sign_again(full, totals={})
    assert "manifest.json, totals" in failure(full)
    sign_again(full, files={"../csv/events.csv": {}})
    assert "The list of files in manifest.json" in failure(full)


@pytest.mark.parametrize("name", ["manifest.json", "events.jsonl", "context.jsonl", "balances.jsonl"])
def test_a_missing_file_is_named(exports, name):
    (exports / "ada" / name).unlink()
    assert f"{name} is missing" in failure(exports / "ada")


def test_a_filtered_export_is_checked_against_its_digests_and_balances(exports):
    folder = exports / "ada"
    write_lines(folder, [line for line in read_lines(folder) if b"limits_changed" not in line])
    assert "events.jsonl is not the file that was signed" in failure(folder)
    (balance,) = read_records(folder, "balances.jsonl")
    balance["closing"]["balance"] += 1
    write_lines(folder, [json.dumps(balance).encode()], "balances.jsonl")
    sign_again(folder)
    assert "balances.jsonl line 1: The closing balance" in failure(folder)


def test_a_changed_cell_of_a_csv_export_is_named(exports):
    folder = exports / "csv"
    assert run("verify", folder).status == 0
    rows = read_lines(folder, "events.csv")
    index = next(index for index, row in enumerate(rows) if b'"2500000"' in row)
    rows[index] = rows[index].replace(b'"2500000"', b'"2500001"')
    write_lines(folder, rows, "events.csv")
    assert f"events.csv line {index + 1}, record {index}: The row's columns" in failure(folder)


def test_a_zip_verifies_and_a_damaged_one_gets_one_line(exports, tmp_path):
    archive = tmp_path / "export.zip"
    shutil.make_archive(tmp_path / "export", "zip", exports, "ada")
    assert run("verify", archive) == run("verify", exports / "ada")
    with zipfile.ZipFile(archive) as opened:
        middle = opened.getinfo("ada/events.jsonl").header_offset + 500
    whole = archive.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:middle] + bytes(50) + whole[middle + 50 :], b""):
        archive.write_bytes(damaged)
        assert failure(archive).startswith("FAILED. ")


@pytest.mark.parametrize(
    ("method", "member", "message"),
    [
        (zipfile.ZIP_BZIP2, "manifest.json", "another method than deflate"),
        (zipfile.ZIP_LZMA, "events.jsonl", "another method than deflate"),
        (zipfile.ZIP_DEFLATED, "events.jsonl", "would unpack to 8,000,000 bytes"),
    ],
)
def test_a_zip_bomb_is_refused_before_it_is_unpacked(full, tmp_path, method, member, message):
    with zipfile.ZipFile(bomb := tmp_path / "bomb.zip", "w") as archive:
        archive.writestr(member, bytes(8_000_000), method)
        for file in full.iterdir():
            if file.name != member:
                archive.write(file, file.name)
    assert message in failure(bomb)
    if member == "manifest.json":
        assert message in failure(full, "--earlier", bomb)


def test_a_zip_with_a_vast_list_of_files_is_refused(tmp_path):
    with zipfile.ZipFile(bomb := tmp_path / "bomb.zip", "w") as archive:
        for number in range(100):
            archive.writestr(f"{number:050000}", b"")
    assert "lists too many files" in failure(bomb)


def test_bad_usage_exits_with_2(full, tmp_path):
    for arguments in (
        [tmp_path / "absent"],
        [tmp_path],
        [full, "--public-key", "abc"],
        [full, "--earlier", tmp_path / "absent"],
    ):
        assert run("verify", *arguments).status == 2
