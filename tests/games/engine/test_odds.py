import json

import pytest

from games.engine import codec
from games.engine.builtin import ULTIMATE
from games.engine.rules import RuleSet
from tests.games.engine.felt import refused


def stored(printed):
    return ULTIMATE.with_paytables("new", {"blind": {"flush": printed}}).paytables["blind"]["flush"]


@pytest.mark.parametrize(
    ("odds", "printed"),
    [
        ("3:2", ["3:2", " 3 : 2\n", "3 to 2", "3 TO 2", "3to2", "3-to-2", "3\xa0to\xa02", "Pays 3 to 2"]),
        ("3:2", ["3-2", "3 – 2", "3−2", "3/2", "3 / 2", "３：２", "03:02", "3 a 2", "3 zu 2"]),
        ("3:2", ["1.5 to 1", "1.50:1", "1,5 zu 1", "1½ to 1"]),
        ("1000:1", ["1,000 to 1", "1,000:1", "1,000-1", "1 000 to 1", "1\u202f000/1", "1'000 to 1"]),
        ("1000000:1", ["1,000,000 to 1"]),
        ("1:1", ["even money", "Evens", "1 to 1"]),
        ("6:4", ["6:4", "6 to 4"]),
    ],
)
def test_odds_are_read_as_paytables_print_them_and_stored_in_one_form(odds, printed):
    assert {text: stored(text) for text in printed} == dict.fromkeys(printed, odds)


@pytest.mark.parametrize(
    ("cause", "printed"),
    [
        ("write 8 for 1 as 7 to 1", ["8 for 1", "3-for-2"]),
        ("whether it counts the stake", ["30", "1.5", "30x", "×30"]),
        ("more than one number", ["1.000 to 1", "1,00 to 1", "0,500 to 1", "10,00,0:1", "1 5 to 1"]),
        ("from 1 to 1,000,000", ["0 to 1", "1.5 to 0", "1,000,001 to 1", "999999.99 to 1"]),
        (
            "two numbers, such as",
            ["", "push", "-3:2", "3:2:1", "3 to", "1 1/2 to 1", "1e3:1", "9" * 9999 + ":1"],
        ),
    ],
)
def test_odds_that_could_be_misread_are_refused_with_the_cause(cause, printed):
    for text in printed:
        with refused("invalid", f"^paytables.blind.flush: .*{cause}"):
            stored(text)


def test_a_stored_rule_set_has_only_the_one_form():
    document = codec.to_plain(ULTIMATE)
    document["paytables"]["blind"]["flush"] = "3 to 2"
    with refused("invalid", "paytables.blind.flush"):
        codec.from_json(RuleSet, json.dumps(document))
