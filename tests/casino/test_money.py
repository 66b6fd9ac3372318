import pytest

from casino.core.money import format_money, parse_money


@pytest.fixture(autouse=True)
def euros(monkeypatch):
    monkeypatch.setattr("casino.core.money.exponent_of", {"EUR": 2}.get)


@pytest.mark.parametrize(
    ("typed", "cents"),
    [
        ("12", 1200),
        ("12.5", 1250),
        ("0.29", 29),
        (".07", 7),
        ("1,250.50", 125_050),
        ("1 000", 100_000),
        ("−3", -300),
    ],
)
def test_an_amount_is_read_in_currency_units(typed, cents):
    assert parse_money(typed, "EUR") == cents
    assert parse_money(format_money(cents, "EUR"), "EUR") == cents


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("12,50", "ambiguous"),
        ("1.000", "ambiguous"),
        ("0.005", "too many decimals"),
        ("1e3", "not an amount"),
        ("NaN", "not an amount"),
        ("١٢", "not an amount"),
        ("9" * 40, "too long"),
    ],
)
def test_a_doubtful_amount_is_refused_by_its_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_money(typed, "EUR")


@pytest.mark.parametrize(
    ("exponent", "amount", "text"), [(0, 1250, "1,250"), (3, -1_250_005, "-1,250.005"), (8, 1, "0.00000001")]
)
def test_the_number_of_decimals_is_the_currencys(monkeypatch, exponent, amount, text):
    monkeypatch.setattr("casino.core.money.exponent_of", {"XTS": exponent}.get)
    assert (format_money(amount, "XTS"), parse_money(text, "XTS")) == (text, amount)
    with pytest.raises(ValueError, match="too many decimals"):
        parse_money("0." + "1" * (exponent + 1), "XTS")
