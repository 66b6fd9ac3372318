"""The examples, paytables and tables in the docs are read from the pages and checked."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from games.defaults import default_tables
from games.engine.builtin import BUILT_IN
from games.engine.documents import read_document
from games.engine.emulate import emulate
from games.engine.house_rules import RuleSetChanges
from games.engine.proof import Proof
from games.engine.settlement import DEFAULT_RAKE
from games.engine.table_config import Clocks
from tests.games.engine.hands import VECTORS, vectors
from tests.games.engine.house_games import BAD_BEAT
from tests.games.engine.test_proof import verdict
from tests.games.engine.test_receipts import beacon_proof, signed

DOCS = Path(__file__).parents[3] / "docs"
GAMES = [slug for slug in BUILT_IN if slug != "holdem-bonus-flush"]


def section(page, heading):
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    return re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^#|\Z)", text, re.M | re.S)[1]


def tables(text):
    """Each table as its rows of cells, without the header."""
    return [
        [[cell.strip() for cell in row.replace("`", "").split("|")[1:-1]] for row in table.splitlines()[2:]]
        for table in re.findall(r"(?:^\|.*\n)+", text, re.M)
    ]


def code(text, language):
    return re.search(rf"```{language}\n(.*?)```", text, re.S)[1]


@pytest.mark.parametrize("slug", GAMES)
def test_the_worked_example_pays_what_the_page_says(slug):
    example = section(f"games/{slug}", "Worked example")
    _, line, _ = code(example, "sh").splitlines()
    answer = emulate(line)
    assert json.loads(line)["ruleset"] == slug
    assert tables(example)[0] == [
        [str(seat["seat"]), name, str(bet["stake"]), bet["outcome"], str(bet["returned"])]
        for seat in answer["seats"]
        for name, bet in seat["result"]["bets"].items()
    ]
    if bank := answer.get("bank"):
        assert f"pays a rake of {bank['rake']} and nets {bank['net']}." in example


@pytest.mark.parametrize("slug", GAMES)
def test_the_page_has_the_games_paytables(slug):
    for bet, lines in BUILT_IN[slug].paytables.items():
        page = "ultimate" if bet in ("blind", "trips") else slug
        (rows,) = tables(section(f"games/{page}", f"Paytable: `{bet}`"))
        assert {line: odds for line, odds, *_ in rows} == lines


@pytest.mark.parametrize("slug", ["ultimate", "holdem-bonus", "casino-holdem"])
def test_the_page_has_the_games_streets(slug):
    (rows,) = tables(section(f"games/{slug}", "Decisions"))
    assert [row[:2] for row in rows] == [[s.name, ", ".join(s.actions)] for s in BUILT_IN[slug].streets]


def test_the_pages_have_the_default_rake_and_the_cost_of_playing_blind():
    (rows,) = tables(section("games/ultimate-cardroom", "Rake"))
    assert rows == [[f"${step.start // 100}", f"${step.rake // 100}"] for step in DEFAULT_RAKE]
    cost = json.loads((VECTORS / "edges.json").read_text(encoding="utf-8"))["ultimate-cardroom"]["blind_spot"]
    assert f"{cost:.5%}" in (DOCS / "odds.md").read_text(encoding="utf-8")


def test_the_rules_page_has_the_default_clocks():
    stated = dict(re.findall(r"`(\w+)`, (\d+) s", section("rules", "Live tables")))
    stated |= re.findall(r"`(\w+)` seconds \((\d+)\)", section("rules", "Seats"))
    stated |= re.findall(r"`clocks\.(\w+)` seconds \((\d+)\)", section("fairness", "The beacon"))
    assert stated == {name: str(seconds) for name, seconds in vars(Clocks()).items()}


def test_the_rules_page_has_the_default_tables():
    def dollars(limit):
        return f"{limit.min // 100}–{limit.max // 100}"

    (rows,) = tables(section("rules", "Default tables"))
    for row, table in zip(rows, default_tables("FUN"), strict=True):
        seats = "solo" if table.mode == "solo" else str(table.seat_count)
        (side_bets,) = {dollars(limit) for bet, limit in table.limits.items() if bet != "ante"}
        other = f"Max Payout {table.max_payout // 100:,}" if table.max_payout else ""
        if table.min_bank:
            other += f"minimum bank {table.min_bank // 100:,}, up to {table.max_spots} spots"
        assert row == [table.slug, table.ruleset, seats, dollars(table.limits["ante"]), side_bets, other]


def test_the_rules_pages_paytable_change_is_accepted():
    changes = read_document(RuleSetChanges, code(section("rules", "Changing a paytable"), "json"))
    blind = changes.apply_to(BUILT_IN[changes.based_on]).paytables["blind"]
    assert (blind["royal_flush"], "straight" in blind) == ("200:1", False)


def test_the_program_on_the_fairness_page_gives_the_known_decks():
    program = {}
    exec(code(section("fairness", "The shuffle"), "python"), program)
    for line in vectors("decks"):
        assert program["deck"](line["server_seed"], line["client_seed"], line["nonce"]) == line["deck"]


def test_the_fairness_page_names_every_field_and_check_of_a_proof():
    fields, checks = tables(section("fairness", "Proofs"))
    assert [name for names, _ in fields for name in names.split(", ")] == list(Proof.model_fields)
    assert [name for name, _ in checks] == [check.name for check in verdict(signed(beacon_proof())).checks]


def test_the_rules_pages_side_bet_is_the_one_whose_edge_is_tested():
    changes = read_document(RuleSetChanges, code(section("rules", "Changing side bets"), "json"))
    assert changes.apply_to(BUILT_IN[changes.based_on]) == replace(BAD_BEAT, slug="bad-beat")
