import csv
import json

import pytest

from casino.compliance.export import selection, writer
from casino.compliance.spreadsheet import restore
from casino.core.periods import rfc3339
from casino.journal import sequencer
from fairness import seeds, vault
from fairness.models import SeedPair
from tests.casino.compliance.exporting import (
    AWKWARD,
    export,
    first,
    play_every_game,
    read_lines,
    read_manifest,
    read_records,
    run,
)
from tests.support.api import BORN, GRANT, own_seat
from tests.support.rounds import deal_round, finish_round, seated


def verified(folder, *options):
    outcome = run("verify", export(folder, *options))
    assert outcome.status == 0, outcome.text
    return folder


def hands_in(folder):
    return [record["hand"] for record in read_records(folder) if record["type"] == "hand_dealt"]


def test_users_text_stays_text_in_csv_and_exact_in_json_lines(casino, clock, tmp_path):
    play_every_game(casino, clock)
    lines = verified(tmp_path / "jsonl")
    records = read_records(lines)
    assert set(AWKWARD) <= {
        r["data"]["fairness"]["client_seed"] for r in records if r["type"] == "hand_dealt"
    }
    assert [r["reason"] for r in records if (r["kind"], r["type"]) == ("transfer", "adjustment")] == AWKWARD

    sheet = verified(tmp_path / "csv", "--format", "csv", "--through", len(records)) / "events.csv"
    assert sheet.read_bytes().startswith(b"\xef\xbb\xbf")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["record"].encode() for row in rows] == read_lines(lines)
    assert {restore(row["reason"]) for row in rows if row["type"] == "adjustment"} == set(AWKWARD)
    assert set(AWKWARD) <= {restore(row["client_seed"]) for row in rows}
    for row in rows:
        texts = [value for column, value in row.items() if column != "amount"]
        assert not any(text.lstrip().startswith(("=", "+", "-", "@")) for text in texts), row
    assert first(rows, "withdrawal")["amount"] == "-300"


def test_an_export_is_logged_and_repeats_byte_for_byte(casino, tmp_path, monkeypatch):
    ada = casino.register("ada")
    ada.play()
    hand = ada.deal()
    views = [
        [],
        ["--player", "ada"],
        ["--table", "ultimate-solo", "--format", "csv"],
        ["--since", "2020-01-01"],
    ]
    earlier = [verified(tmp_path / f"a{n}", *view, "--reason", "case 7") for n, view in enumerate(views)]
    logged = read_records(earlier[0])[-1]
    assert (logged["type"], logged["actor"], logged["reason"]) == ("export_asked", "console", "case 7")
    assert logged["subject"] == f"export:{read_manifest(earlier[0])['id']}"

    ada.finish(hand)
    ada.post("/seeds/rotate")
    ada.post("/exclusion", {"days": 1})
    casino.register()
    for module in (selection, writer):
        monkeypatch.setattr(module, "PAGE", 3)
    for number, (view, folder) in enumerate(zip(views, earlier, strict=True)):
        before = read_manifest(folder)
        after = read_manifest(export(tmp_path / f"b{number}", *view, "--through", before["chain"]["through"]))
        for field in ("files", "chain", "counts", "totals"):
            assert after[field] == before[field]


def test_any_position_gives_a_valid_export_even_inside_a_transaction(casino, tmp_path):
    ada = casino.register("ada")
    hand = ada.deal()
    casino.operator.post(f"/operator/players/{ada.id}/seeds/rotate", {"reason": "dispute"})
    start = sequencer.drain()
    ada.act(hand, "bet_4x")
    for through in (0, *range(start, sequencer.drain() + 1)):
        assert len(read_lines(verified(tmp_path / f"all{through}", "--through", through))) == through
        verified(tmp_path / f"ada{through}", "--through", through, "--player", "ada")


def test_a_period_has_whole_hands_by_their_end_and_what_they_need(casino, clock, tmp_path):
    ada, bob = casino.register("ada"), casino.register("bob")
    ada.play()
    ada.put("/limits", {"loss": {"day": 500_000}})
    straddles_start, opening = ada.deal(), ada.wallet["balance"]
    since = rfc3339(clock.now())
    ada.finish(straddles_start)
    others = bob.play()
    ada.put("/limits", {"loss": {"day": 400_000}})
    straddles_end, closing = ada.deal(), ada.wallet["balance"]
    until = rfc3339(clock.now())
    ada.finish(straddles_end)
    ada.post("/seeds/rotate")

    period = ["--since", since, "--until", until]
    assert hands_in(verified(tmp_path / "all", *period)) == [straddles_start["id"], others["id"]]
    assert len(read_lines(tmp_path / "all", "balances.jsonl")) == 2
    assert hands_in(verified(tmp_path / "next", "--since", until)) == [straddles_end["id"]]
    folder = verified(tmp_path / "ada", *period, "--player", ada.id)
    assert hands_in(folder) == [straddles_start["id"]]
    assert bob.id not in "".join(file.read_text() for file in folder.iterdir())
    context = [record["kind"] for record in read_records(folder, "context.jsonl")]
    assert context == ["ruleset", "commitment", "protection", "reveal"]
    assert "1 hand: commitments" in run("verify", folder).text
    (standing,) = read_records(folder, "balances.jsonl")
    ends = [standing["opening"], standing["closing"]]
    assert [end["balance"] for end in ends] == [opening, closing]
    assert [end["limits"]["active"][0]["amount"] for end in ends] == [500_000, 400_000]


def test_a_table_has_its_own_rounds_and_their_players(casino, clock, tmp_path):
    ada, bob = seated(casino, "main-floor", 2)
    casino.player().play()
    deal_round(clock, "main-floor", {ada: {"ante": 1000}, bob: {"ante": 1000}})
    hand = finish_round(clock, "main-floor", [ada], ada)
    ada.play()
    folder = verified(tmp_path / "table", "--table", "main-floor")
    assert hands_in(folder) == [hand["id"]]
    balances = {line["player"]: line["closing"]["balance"] for line in read_records(folder, "balances.jsonl")}
    assert balances == {player.id: player.wallet["balance"] for player in (ada, bob)}
    assert hands_in(verified(tmp_path / "both", "--table", "main-floor", "--player", ada.id)) == [hand["id"]]


def test_an_export_answers_whether_a_player_bet_while_excluded(casino, clock, tmp_path):
    ada = casino.register("ada")
    hand = ada.deal()
    until = ada.post("/exclusion", {"days": 1})["until"]
    ada.finish(hand)
    since = rfc3339(clock.now())
    assert ada.refused("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 1000}}) == (
        403,
        "excluded",
    )

    folder = verified(tmp_path / "during", "--player", "ADA", "--since", since)
    assert [(r["type"], r["data"]["code"]) for r in read_records(folder)] == [("bet_refused", "excluded")]
    assert read_records(folder, "balances.jsonl")[0]["opening"]["excluded_until"][:19] == until[:19]
    clock.to(until)
    ada.token = casino.operator.post(f"/operator/players/{ada.id}/tokens")["token"]
    ada.play()
    report = run("verify", export(tmp_path / "whole", "--player", "ada")).text
    assert f"Player {ada.id} placed no bet in these records while excluded" in report


def test_no_secret_or_personal_detail_is_exported(casino, tmp_path):
    body = {"username": "Lovelace", "date_of_birth": BORN, "external_id": "crm-8841"}
    casino.operator.post("/operator/players", body)
    ada = casino.register("Augusta")
    hand = ada.act(ada.deal(), "check")
    deck = seeds.read(ada.id).deck(hand["fairness"]["client_seed"], 0)
    assert list(deck[7:9]) == own_seat(hand)["cards"]
    sealed = [
        seed for pair in SeedPair.objects.values_list("sealed_seed", "sealed_next_seed") for seed in pair
    ]
    hidden = [*sealed, *(vault.unseal(seed).decode() for seed in sealed), *(f'"{card}"' for card in deck[3:])]
    hidden += [*body.values(), "Augusta", ada.token]

    export(tmp_path / "full")
    export(tmp_path / "ada", "--player", "Augusta", "--format", "csv")
    export(tmp_path / "crm", "--player", "crm-8841")
    texts = [file.read_text() for file in tmp_path.glob("*/*")]
    texts.append(json.dumps(casino.operator.all("/operator/journal")))
    assert sum(f'"{deck[0]}"' in text for text in texts) == 3
    assert [secret for secret in hidden if any(secret in text for text in texts)] == []


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_an_empty_period_gives_a_valid_empty_export(casino, tmp_path, format):
    casino.register().deal()
    for name, period in (("past", ["--until", "2001-01-01"]), ("future", ["--since", "2999-01-01"])):
        folder = verified(tmp_path / name, "--format", format, *period)
        assert read_manifest(folder)["records"] == 0
        assert len(read_lines(folder, f"events.{format}")) == (format == "csv")


def test_the_manifest_has_the_filters_in_utc_and_the_totals(casino, tmp_path):
    casino.pay(casino.register(), "withdrawals", 300)
    manifest = read_manifest(
        verified(tmp_path, "--since", "2020-01-02", "--until", "2999-01-01T01:30:00+02:00")
    )
    assert manifest["filters"]["since"] == "2020-01-02T00:00:00.000000Z"
    assert manifest["filters"]["until"] == "2998-12-31T23:30:00.000000Z"
    assert manifest["totals"] == {
        "FUN": {"grant": {"credited": GRANT, "debited": 0}, "withdrawal": {"credited": 0, "debited": 300}}
    }
    assert (
        manifest["public_key"]
        == run("public_key").text.strip()
        == casino.public.get("/public-key")["public_key"]
    )


def test_a_mistake_is_refused_by_name_and_changes_nothing(casino, tmp_path):
    head = sequencer.drain()
    for options, message in [
        (["--since", "01/02/2026"], "since ('01/02/2026') is ambiguous"),
        (["--until", "2026-01-02T10:00:00"], "until ('2026-01-02T10:00:00') is ambiguous without a zone"),
        (["--since", "2026-02-30"], "does not exist"),
        (["--since", "2026-02-02", "--until", "2026-02-01"], "The period is reversed"),
        (["--player", "nobody"], "There is no player"),
        (["--table", "nowhere"], "There is no table"),
        (["--through", head + 1], "is outside the journal"),
        (["--reason", "\0"], "A reason is up to"),
    ]:
        outcome = run("export", "--out", tmp_path / "out", *options)
        assert outcome.status == 2 and message in outcome.text
        assert list(tmp_path.iterdir()) == []
    (tmp_path / "kept").write_text("mine")
    assert "is not empty" in run("export", "--out", tmp_path).text
    assert "Cannot write to" in run("export", "--out", tmp_path / "kept").text
    assert sequencer.drain() == head
