"""Currencies, and the players and tables in them."""

import json

import pytest
from django.core.exceptions import ImproperlyConfigured

from casino.compliance import audit
from casino.core.models import Currency
from casino.operations import currencies, setup
from tests.casino.compliance.exporting import export, run
from tests.support.api import BORN
from tests.support.database import start_afresh
from tests.support.in_process import in_process_casino
from wallet.models import Account

EXACT = 2**53 - 1


def exponents(casino):
    return {each["code"]: each["exponent"] for each in casino.public.all("/currencies?limit=2")}


def slugs(caller, query=""):
    return [table["slug"] for table in caller.all(f"/tables{query}")]


def test_a_currency_has_the_exponent_of_iso_4217_or_the_one_that_is_given(casino):
    for code in ("EUR", "JPY", "KWD", "HUF", "IQD"):
        casino.operator.post("/operator/currencies", {"code": code})
    casino.operator.post("/operator/currencies", {"code": "BTC", "exponent": 8})
    assert exponents(casino) == {"BTC": 8, "EUR": 2, "FUN": 2, "HUF": 2, "IQD": 3, "JPY": 0, "KWD": 3}


@pytest.mark.parametrize("scale", [10, currencies.MAX_SCALE])
def test_each_default_table_is_copied_at_the_scale(casino, scale):
    originals = casino.public.all("/tables")
    added = casino.operator.post("/operator/currencies", {"code": "KWD", "scale": scale})
    assert added["large_win"] == 100_000 * scale
    for table in originals:
        copy = casino.public.get(f"/tables/{table['slug']}-kwd")
        assert (copy["currency"], copy["ruleset"], copy["mode"]) == ("KWD", table["ruleset"], table["mode"])
        assert copy["limits"] == {
            bet: {end: amount * scale for end, amount in limit.items()}
            for bet, limit in table["limits"].items()
        }
        assert copy["max_payout"] == (table["max_payout"] and table["max_payout"] * scale)
    room, copy = (casino.public.get(f"/tables/{slug}") for slug in ("card-room", "card-room-kwd"))
    assert copy["min_bank"] == 1_500_000 * scale
    assert copy["rake"] == [{name: amount * scale for name, amount in step.items()} for step in room["rake"]]


def test_a_bad_currency_is_refused_by_its_field_and_adds_nothing(casino):
    casino.add_table("card-room-chf")
    before = exponents(casino), slugs(casino.public)
    for field, body in [
        ("exponent", {"code": "BTC"}),
        ("exponent", {"code": "XAU"}),
        ("exponent", {"code": "JPY", "exponent": 2}),
        ("exponent", {"code": "ETH", "exponent": 18}),
        ("exponent", {"code": "BTC", "exponent": -1}),
        ("code", {"code": "FUN"}),
        ("code", {"code": "FUN", "exponent": 3}),
        ("code", {"code": "€"}),
        ("code", {"code": "CHF"}),
        ("scale", {"code": "JPY", "scale": 0}),
        ("scale", {"code": "JPY", "scale": 1.5}),
        ("scale", {"code": "JPY", "scale": currencies.MAX_SCALE + 1}),
    ]:
        answer = casino.operator.send("POST", "/operator/currencies", body)
        assert (answer.status_code, list(answer.json()["errors"])) == (400, [field]), body
    assert (exponents(casino), slugs(casino.public)) == before


def test_a_player_and_a_table_need_a_currency_that_exists(casino):
    table = {"slug": "t", "name": "T", "ruleset": "ultimate", "mode": "solo", "limits": {}}
    for path, body in [("players", {"username": "ada", "date_of_birth": BORN}), ("tables", table)]:
        answer = casino.operator.send("POST", f"/operator/{path}", {**body, "currency": "USD"})
        assert (answer.status_code, list(answer.json()["errors"])) == (400, ["currency"])
    assert casino.operator.all("/operator/players") == []


def test_a_player_sees_and_plays_only_the_tables_of_their_currency(casino):
    defaults = slugs(casino.public)
    casino.operator.post("/operator/currencies", {"code": "JPY"})
    casino.add_table("decoy", name='"currency":"JPY"')
    player = casino.player(currency="JPY")
    assert player.wallet["currency"] == "JPY"
    assert slugs(player, "?limit=3") == [f"{slug}-jpy" for slug in defaults]
    assert slugs(casino.public, "?currency=JPY") == slugs(player)
    assert len(slugs(casino.public)) == 17
    assert player.play("ultimate-solo-jpy")["currency"] == "JPY"
    deal = {"table": "ultimate-solo", "bets": {"ante": 1000}}
    assert player.refused("POST", "/hands", deal) == (409, "currency_mismatch")
    assert player.refused("POST", "/tables/main-floor/seat") == (409, "currency_mismatch")


def test_a_table_whose_round_could_pay_an_inexact_number_is_refused(casino):
    big = {"ante": {"min": 100, "max": 10**12}}
    casino.operator.post("/operator/currencies", {"code": "IDR", "scale": 10_000})
    casino.add_table("whale", mode="solo", limits=big, currency="IDR")
    for method, path, body in [
        ("PATCH", "/operator/tables/ultimate-solo", {"limits": big}),
        ("PATCH", "/operator/tables/whale", {"mode": "live", "seat_count": 6}),
        ("PATCH", "/operator/tables/whale", {"limits": {"ante": {"min": 100, "max": EXACT + 1}}}),
    ]:
        assert casino.operator.refused(method, path, body) == (400, "invalid")
    assert casino.public.get("/tables/whale")["mode"] == "solo"


@pytest.mark.parametrize(("code", "exponent"), [("JPY", 0), ("KWD", 3), ("CHIPS", 2)])
def test_a_new_installation_counts_in_its_currencys_minor_unit(casino, settings, code, exponent):
    settings.CASINO_CURRENCY = code
    start_afresh()
    assert exponents(casino) == {code: exponent}
    assert {table["currency"] for table in casino.public.all("/tables")} == {code}


def test_a_real_money_casino_gets_play_money_tables_when_it_first_needs_them(transactional_db, settings):
    settings.CASINO_CURRENCY = "EUR"
    start_afresh()
    casino = in_process_casino()
    assert currencies.ensure_play_money() == currencies.ensure_play_money() == "FUN"
    assert "ultimate-solo-fun" in slugs(casino.player(currency="FUN"))


def test_a_casino_starts_again_without_settings_after_staff_add_a_currency(casino, monkeypatch, settings):
    monkeypatch.setenv("CASINO_CURRENCY", "")
    casino.operator.post("/operator/currencies", {"code": "JPY"})
    casino.player(currency="JPY")
    setup.prepare()
    settings.CASINO_CURRENCY = "JPY"
    currencies.install_default()
    assert Currency.objects.get(code="JPY").exponent == 0
    with pytest.raises(ImproperlyConfigured, match="real money"):
        setup.prepare()


def test_an_account_whose_totals_near_the_largest_exact_number_can_only_withdraw(casino):
    player = casino.player()
    deposits = f"/operator/players/{player.id}/deposits"
    assert casino.operator.refused("POST", deposits, {"amount": EXACT + 1}, key="a") == (400, "invalid")
    Account.objects.filter(owner=player.id).update(wagered=EXACT - 10**12)
    deal = {"table": "ultimate-solo", "bets": {"ante": 100}}
    assert player.refused("POST", "/hands", deal) == (409, "account_full")
    assert casino.operator.refused("POST", deposits, {"amount": 1}, key="b") == (409, "account_full")
    assert casino.pay(player, "withdrawals", 100)["amount"] == -100


def test_a_total_that_json_would_round_is_given_only_as_csv(casino):
    for _ in range(2):
        Account.objects.filter(owner=casino.player(balance=0).id).update(balance=2**52)
    assert casino.operator.refused("GET", "/operator/reports/liability") == (400, "invalid")
    assert str(2**53) in casino.operator.send("GET", "/operator/reports/liability?format=csv").text


def test_the_audit_finds_an_exponent_that_was_changed(casino):
    for code in ("JPY", "KWD"):
        casino.operator.post("/operator/currencies", {"code": code})
    casino.player(currency="JPY").play("ultimate-solo-jpy")
    assert audit.run() == []
    Currency.objects.filter(code__in=["FUN", "JPY"]).update(exponent=1)
    Currency.objects.filter(code="KWD").delete()
    found = " ".join(map(str, audit.run()))
    assert all(words in found for words in ("added with 2", "added with 0", "is missing"))


def test_an_export_keeps_currencies_apart_and_says_their_decimals(casino, tmp_path):
    assert "exponents" not in json.loads((export(tmp_path / "before") / "manifest.json").read_text())
    for amount, code in enumerate(("EUR", "JPY", "KWD"), 50_000):
        casino.operator.post("/operator/currencies", {"code": code})
        player = casino.player(balance=amount, currency=code)
        player.play(f"ultimate-solo-{code.lower()}")
    manifest = json.loads((export(tmp_path / "all", "--format", "csv") / "manifest.json").read_text())
    assert manifest["exponents"] == {"JPY": 0, "KWD": 3}
    deposits = {code: totals["deposit"]["credited"] for code, totals in manifest["totals"].items()}
    assert deposits == {"EUR": 50_000, "JPY": 50_001, "KWD": 50_002}
    for folder in (tmp_path / "all", export(tmp_path / "one", "--player", player.id)):
        outcome = run("verify", folder, "--public-key", manifest["public_key"])
        assert outcome.status == 0, outcome.text
