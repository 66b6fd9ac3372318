import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from casino.core.errors import Invalid
from casino.integrations.wallets.reconciliation import read_booked
from tests.casino.backoffice.staff import logged_in, text_of
from tests.support.api import fold
from tests.support.wallets import is_down, play_until_a_win

REPORT = "/operator/reports/wallet-transactions"
CLEAN = "id_provider,type,amount\nab12,bet,1250.50\nab13,rollback,\n"


def their_list(rows):
    lines = [f"{row['id_provider']},{row['type']},{row['amount'] / 100:.2f}" for row in rows]
    return "\n".join(["id_provider,type,amount", *lines])


def reconcile(*arguments):
    output = io.StringIO()
    try:
        call_command("reconcile", "remote", *map(str, arguments), stdout=output)
    except CommandError as error:
        return error.returncode, output.getvalue() + str(error)
    return 0, output.getvalue()


def test_the_report_has_both_sides_ids(casino, wallet, player):
    hand = player.play(choose=fold)
    rows = casino.operator.get(f"{REPORT}?brand=remote&since=2020-01-01")["results"]
    assert [(row["type"], row["amount"]) for row in rows] == [
        ("bet", 2000),
        ("bet", 1000),
        ("rollback", 1000),
    ]
    assert {(row["external_id"], row["hand"]) for row in rows} == {(player.account, hand["id"])}
    assert all(row["remote_id"] == f"w-{row['id_provider']}" for row in rows)
    assert rows[2]["original_id_provider"] == rows[1]["id_provider"]
    assert casino.operator.get(f"{REPORT}?until=2020-01-01")["results"] == []
    sheet = csv.DictReader(io.StringIO(casino.operator.send("GET", f"{REPORT}?format=csv").text))
    assert [row["id_provider"] for row in sheet] == [row["id_provider"] for row in rows]


def test_differences_and_undelivered_calls_are_listed(casino, wallet, player, tmp_path):
    player.play(choose=fold)
    play_until_a_win(player)
    rows, file = casino.operator.get(REPORT)["results"], tmp_path / "theirs.csv"
    file.write_text(their_list(rows))
    assert reconcile(file)[0] == 0
    # Their lines are found although our period has none.
    assert reconcile(file, "--until", "2020-01-01")[0] == 0

    wrong = [rows[0] | {"amount": 1}, rows[1], rows[1], rows[2] | {"id_provider": "<b>x</b>"}, *rows[3:]]
    file.write_text(their_list(wrong))
    hand = player.deal()
    wallet.behave = is_down
    player.finish(hand, fold)
    status, text = reconcile(file, "--until", rows[-1]["at"])
    assert status == 1
    expected = [
        "It is 20.00 FUN here, and 0.01 for the operator.",
        "The operator lists it more than once.",
        "<b>x</b> The operator lists it, but it was never sent.",
        "The wallet accepted this rollback, but the operator does not list it.",
    ]
    assert not [
        line
        for line in [*expected, "This rollback of 10.00 FUN is queued"]
        if line not in text.replace(":", "")
    ]

    staff, page = logged_in("compliance"), "wallet_calls/-/reconcile/"
    upload = SimpleUploadedFile("theirs.csv", file.read_text().encode("utf-16"))
    shown = text_of(staff.send(page, staff.form(page) | {"file": upload}))
    assert not [line for line in [*expected, "Rollback 10.00 Queued"] if line not in shown]


@pytest.mark.parametrize(
    "saved",
    [
        'sep=;\r\nID Provider;Type;Amount;Note\r\nAB12;Bet;1250,5;"a;b"\r\n;;;\r\nab13;rollback;;\r\n',
        '\namount, type, id_provider\n"-1,250.50", bet, ab12\n, rollback, ab13',
        *(
            CLEAN.replace(",", ";").replace("1250.50", each)
            for each in ("1.250,50", "1\xa0250,5", "1,2505E+03")
        ),
        "id_provider\ttype\tamount\nab12 \tbet\t1250.500000\nab13\trollback\n",
    ],
)
def test_a_list_is_read_as_spreadsheets_save_it(saved):
    assert read_booked(saved) == read_booked(CLEAN)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "must name each of these columns"),
        (CLEAN.replace("1250.50", '"1,250"'), "Line 2 .* ambiguous"),
        (CLEAN.replace("1250.50", "12,50"), "Line 2 .* more cells"),
        (CLEAN.replace("rollback", "refund"), "Line 3 .* bet, win or rollback"),
    ],
)
def test_an_unclear_list_is_refused(saved, cause):
    with pytest.raises(Invalid, match=cause):
        read_booked(saved)
