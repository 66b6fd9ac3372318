"""The admin and the reports with several currencies."""

import csv
import io
from datetime import date

import pytest

from casino.backoffice.pages.chart import takings_chart
from tests.casino.backoffice.staff import logged_in
from tests.support.api import BORN

# How 1,234,500 minor units are written.
WRITTEN = {"EUR": "12,345.00", "JPY": "1,234,500", "KWD": "1,234.500", "BTC": "0.01234500"}


@pytest.fixture
def players(casino):
    for code in WRITTEN:
        casino.operator.post("/operator/currencies", {"code": code, "exponent": 8 if code == "BTC" else None})
    return {code: casino.player(balance=0, currency=code, username=code.lower()) for code in WRITTEN}


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.content.decode())))


def test_an_operator_adds_a_currency_a_player_and_a_table(casino, operator):
    assert "Give its number of decimals" in operator.submit("currencies/-/add/", code="btc")
    page = operator.submit("currencies/-/add/", code=" btc ", exponent="8", scale="10")
    assert "BTC is added" in page and "Large win 0.01000000" in page and "0.00001000 to 0.00100000" in page
    assert logged_in("support").get("/admin/currencies/-/add/").status_code == 403

    operator.submit("players/-/add/", username="hal", date_of_birth=BORN, currency="BTC")
    assert casino.operator.get("/operator/players")["results"][0]["wallet"]["currency"] == "BTC"

    typed = {"name": "Sats", "short_name": "sats", "limits_ante_min": "0.00000005", "limits_ante_max": "0.5"}
    operator.submit("tables/-/add/", currency="BTC", **typed)
    table = casino.public.get("/tables/sats")
    assert (table["currency"], table["limits"]) == ("BTC", {"ante": {"min": 5, "max": 50_000_000}})
    assert operator.form("tables/sats/edit/")["limits_ante_min"] == "0.00000005"


def test_amounts_are_typed_listed_and_refused_in_the_players_currency(operator, players):
    for code, player in players.items():
        made = operator.submit(f"players/{player.id}/deposit/", amount=WRITTEN[code], reason="cash")
        assert f"The deposit of {WRITTEN[code]} {code} is made" in made
        assert player.wallet["balance"] == 1_234_500
        refused = operator.submit(
            f"players/{player.id}/withdraw/", amount="2" if code == "BTC" else "2,000,000", reason="cash"
        )
        assert f"{WRITTEN[code]} are available" in refused
    yen = players["JPY"].id
    assert "JPY has no decimals" in operator.submit(f"players/{yen}/deposit/", amount="1.50", reason="cash")
    for page in ("players/", "transfers/", "entries/"):
        text = operator.read(page).replace("+", "")
        assert [code for code, written in WRITTEN.items() if f"{code} {written}" not in text] == []
    assert "KWD 1,234.500" not in operator.read("players/?currency=JPY")


def test_no_report_and_no_part_of_the_dashboard_adds_two_currencies(casino, operator, players):
    staked = {}
    for code, player in players.items():
        casino.pay(player, "deposits", 1_234_500)
        staked[code] = player.play(f"ultimate-solo-{code.lower()}", lambda actions: actions[-1])["seats"][0]
        staked[code] = staked[code]["result"]["staked"]
    games = casino.operator.get("/operator/reports/games")["results"]
    assert {row["currency"]: row["wagered"] for row in games} == staked

    def deposits(response):
        return {row["currency"]: row["deposits"] for row in rows_of(response)}

    path = "/operator/reports/liability?format=csv"
    decimal = {code: written.replace(",", "") for code, written in WRITTEN.items()}
    assert deposits(casino.operator.send("GET", path)) == dict.fromkeys(WRITTEN, "1234500")
    assert deposits(casino.operator.send("GET", f"{path}&amounts=decimal")) == decimal
    assert deposits(casino.operator.send("GET", f"{path}&currency=KWD")) == {"KWD": "1234500"}
    assert deposits(operator.open("reports/?report=liability&format=csv&amounts=decimal")) == decimal
    assert casino.operator.refused("GET", f"{path}&currency=USD") == (400, "invalid")
    assert all(written in operator.read("reports/?report=liability") for written in WRITTEN.values())

    dashboard = operator.read("?currency=JPY")
    assert f"Turnover today, JPY {staked['JPY']:,} " in dashboard
    assert (
        f"KWD {staked['KWD'] / 1000:.3f} " in dashboard and f"BTC {staked['BTC'] / 10**8:.8f} " in dashboard
    )


def test_a_chart_of_less_than_one_bitcoin_has_steps_that_fit(players):
    day = date(2026, 5, 1)
    chart = takings_chart([day], {day: {"turnover": 8000, "revenue": 0}}, "BTC")
    assert [line["text"] for line in chart["lines"]] == ["0", "0.00002", "0.00004", "0.00006", "0.00008"]


def test_each_currency_has_its_own_large_win(casino, operator, players):
    wins = {}
    for code in ("JPY", "KWD"):
        casino.pay(players[code], "deposits", 10**7)
        while (
            net := players[code].play(f"ultimate-solo-{code.lower()}", ante=100)["seats"][0]["result"]["net"]
        ) <= 0:
            pass
        wins[code] = net

    def listed(query=""):
        rows = casino.operator.get(f"/operator/reports/large-wins{query}")["results"]
        return [(row["currency"], row["net"]) for row in rows]

    assert listed() == []
    casino.operator.patch("/operator/currencies/JPY", {"large_win": wins["JPY"]})
    assert listed() == [("JPY", wins["JPY"])]
    assert "A large win is now 0.001 KWD" in operator.submit(
        "currencies/KWD/large-win/", amount="0.001", reason="test"
    )
    assert listed() == list(wins.items())
    assert listed(f"?currency=KWD&at_least={wins['KWD'] + 1}") == []
    assert (
        casino.operator.refused("GET", "/operator/reports/large-wins?currency=EUR&at_least=99999")[0] == 400
    )
    assert "Choose the currency" in operator.read("reports/?report=large-wins&at_least=5")
    assert "ultimate-solo-kwd" in operator.read("reports/?report=large-wins&currency=KWD&at_least=0.001")
