import contextlib
import io
import json
import os
import pty
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from games import rulesets
from games.engine.builtin import ULTIMATE

RICH_ANTE = {"flush": 3, "full_house": 4, "four_of_a_kind": 12, "straight_flush": 30, "royal_flush": 250}
RICH = {
    "slug": "rich",
    "based_on": "casino-holdem",
    "paytables": {"ante": {line: f"{odds} to 1" for line, odds in RICH_ANTE.items()}},
}


def run(line):
    output = io.StringIO()
    call_command(*line.split(), stdout=output)
    return output.getvalue()


def answer(line):
    return json.loads(run(f"{line} --json"))


def refusal(line):
    with pytest.raises(CommandError) as caught:
        run(line)
    assert caught.value.returncode == 2
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.long
def test_edge_solves_a_file_from_windows_and_shows_progress_on_a_terminal(tmp_path):
    (tmp_path / "rich.json").write_text(json.dumps(RICH, indent=2), encoding="utf-8-sig", newline="\r\n")
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "casino", "edge", "rich.json", "--json"],
        cwd=tmp_path,
        env={**os.environ, "TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=terminal,
    ) as process:
        os.close(terminal)
        shown = everything_on(screen)
        figures = json.loads(process.stdout.read())

    # From an independent solver in integer arithmetic.
    assert figures["net_antes"] == 974_923_455_748
    assert figures["house_edge"] == pytest.approx(-0.0350517766, abs=5e-11)
    assert figures["average_wager"] == pytest.approx(2.6498486, abs=5e-8)
    assert figures["side_bets"] == {"aa": pytest.approx(0.0625834949, abs=5e-11)}
    assert b"Solving" in shown and b"100%" in shown
    assert [path.name for path in tmp_path.iterdir()] == ["rich.json"]


def everything_on(screen):
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as reader, contextlib.suppress(OSError):
        while chunk := reader.read(4096):
            shown += chunk
    return shown


def test_edge_prints_the_figures_of_the_chosen_strategy():
    text = " ".join(run("edge ultimate-cardroom --strategy simple").split())
    assert "House edge 2.43288% of the Ante" in text
    assert "Edge against simple-exact-river 2.32395%" in text
    assert "Edge on a blind spot 40.70470%" in text
    assert "Edge on Pocket Bonus 4.67572%" in text
    assert all(word in text for word in ("Max Payout", "rake", "short bank", "cent", "show"))


def test_advise_names_the_best_action():
    assert answer("advise ultimate --cards 2s 2d") == {
        "street": "preflop",
        "action": "check",
        "expected": pytest.approx({"check": -0.179478437, "bet_3x": -0.294558081, "bet_4x": -0.287877699}),
    }
    assert run("advise ultimate --cards As Ks --board Qs Js Ts").splitlines()[0].endswith("(flop): bet_2x")


@pytest.mark.parametrize("cards", ["as 10H", "A♠ T♥\ufe0f", "As,Th", "AsTh", "10hA♠"])
def test_cards_are_read_as_people_type_them(cards):
    board = "--board 2s 7s Jh"
    assert answer(f"advise ultimate --cards {cards} {board}") == answer(
        f"advise ultimate --cards As Th {board}"
    )


def test_earlier_actions_count_towards_the_expectation():
    royal = "advise holdem-bonus --cards As Ks --board Qs Js Ts 2d"
    assert answer(royal)["expected"] == {"check": 3, "bet_1x": 4}
    assert answer(f"{royal} --actions bet_2x bet_1x")["expected"] == {"check": 4, "bet_1x": 5}


def test_a_published_rule_set_is_found_by_its_slug(transactional_db):
    rulesets.publish(ULTIMATE.with_paytables("lean-royal", {"blind": {"royal_flush": "200:1"}}))
    assert answer("advise lean-royal --cards As Ks --board Qs Js Ts 2d 2c")["expected"] == {
        "bet_1x": 202,
        "fold": -2,
    }
    assert "no rule set 'ultimat'" in refusal("edge ultimat")


def test_a_simulation_can_be_repeated_from_the_seed_that_it_shows():
    first = answer("simulate ultimate --strategy simple --hands 1e5")
    assert answer(f"simulate ultimate --strategy simple --hands 100,000 --seed {first['seed']}") == first
    assert first["hands"] == 100_000
    assert 0.01 < first["standard_error"] < 0.03
    assert "Exact house edge 2.43288%" in " ".join(
        run("simulate ultimate --strategy simple --hands 9").split()
    )


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("edge missing.json", "Cannot read missing.json"),
        ("edge casino-holdem --strategy simple", "no strategy 'simple'. Use: optimal."),
        ("advise ultimate --cards As", "two hole cards, not 1"),
        ("advise ultimate --cards As 1d", "'1d' is not a card"),
        ("advise ultimate --cards As Kd --board as 2c 3c", "As appears twice"),
        ("advise ultimate --cards As Kd --board 2c 3c 4c 5c", "not with 4"),
        ("advise casino-holdem --cards As Kd", "3 (flop) board cards, not with 0"),
        ("advise ultimate --cards As Kd --board 2c 3c 4c --actions bet_4x", "nothing to decide"),
        *(
            (f"simulate ultimate --hands {n}", "whole number from 2")
            for n in ("0", "-5", "2.5", "1e99", "nan")
        ),
    ],
)
def test_mistakes_get_one_clear_line(line, complaint):
    assert complaint in refusal(line)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not JSON"),
        (json.dumps({**RICH, "paytable": {}}), "paytable: Unknown field"),
        (
            json.dumps({**RICH, "paytables": {"ante": {"flush": "3 for 1"}}}),
            "ante.flush: '3 for 1' counts the",
        ),
        (json.dumps({**RICH, "slug": "Rich"}), "slug: Use 1 to 64 of a to z"),
        (json.dumps({**RICH, "name": "a\tb"}), "name: Use one line of text"),
        ('{\n "slug": "rich",\n}', "(line 3, character 1)"),
        (json.dumps(RICH).encode("utf-16-le").decode(), "as UTF-16 does. Use UTF-8"),
        (json.dumps({**RICH, "paytables": {"ante": {"flash": "3:1"}}}), "'flash' is not a hand of ante"),
        (" " * 70_000, "over 64 KiB"),
    ],
    ids=["empty", "unknown field", "odds", "slug", "name", "comma", "no BOM", "unknown line", "too large"],
)
def test_a_mistake_in_a_file_names_the_file_and_the_cause(tmp_path, text, complaint):
    (tmp_path / "rules.json").write_text(text)
    message = refusal(f"edge {tmp_path}/rules.json")
    assert "rules.json" in message and complaint in message
