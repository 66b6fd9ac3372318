from datetime import date, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from django.utils import timezone

from casino.accounts import tokens
from casino.accounts.actors import CONSOLE
from casino.accounts.models import PlayerActivity, Token
from casino.operations import access
from tests.support.api import BORN, GRANT, PASSWORD, Caller, own_seat
from tests.support.races import at_once
from tests.support.stored import everything_stored


def registration(**changes):
    return {"username": "ada", "password": PASSWORD, "date_of_birth": BORN, **changes}


def launch_code(casino, player):
    url = casino.operator.post(f"/operator/players/{player.id}/tokens")["launch_url"]
    return parse_qs(urlsplit(url).query)["code"][0]


def test_registering_grants_play_money_and_logging_out_ends_one_token(casino):
    first = casino.register("ada")
    second = Caller(
        casino.http, casino.public.post("/login", {"username": "ADA", "password": PASSWORD})["token"]
    )
    assert second.get("/wallet")["balance"] == GRANT
    first.post("/logout")
    assert first.refused("GET", "/me") == (401, "unauthenticated")
    assert second.get("/me")["username"] == "ada"
    kinds = PlayerActivity.objects.filter(player=first.id).order_by("id").values_list("kind", flat=True)
    assert list(kinds) == ["registered", "logged_in", "logged_out"]


def test_with_real_money_an_account_starts_empty(casino, settings):
    settings.CASINO_CURRENCY, settings.CASINO_PLAY_MONEY = "EUR", False
    player = casino.register()
    assert player.wallet == {"currency": "EUR", "balance": 0, "held": 0, "available": 0}
    casino.pay(player, "deposits", 10_000)
    deal = {"table": "ultimate-solo", "bets": {"ante": 100}}
    assert player.refused("POST", "/hands", deal) == (409, "currency_mismatch")


def test_registration_can_be_off(casino, settings):
    settings.CASINO_REGISTRATION = False
    assert casino.public.refused("POST", "/register", registration()) == (403, "forbidden")


@pytest.mark.parametrize("twin", ["ada", "Ada", "ａｄａ", "ada ", "a\u200dda", "ada\ufe0f"])
def test_a_name_is_taken_whatever_its_case_or_form(casino, twin):
    casino.register("ada")
    response = casino.public.send("POST", "/register", registration(username=twin))
    assert (response.status_code, response.json()["errors"]) == (
        400,
        {"username": ["This username is taken."]},
    )


def test_a_player_is_of_age_on_their_eighteenth_birthday(casino):
    today = timezone.now().date()
    birthday = date(today.year - 18, today.month, min(today.day, 28) if today.month == 2 else today.day)
    too_young = casino.public.send(
        "POST", "/register", registration(date_of_birth=str(birthday + timedelta(1)))
    )
    assert list(too_young.json()["errors"]) == ["date_of_birth"]
    assert (
        casino.public.send("POST", "/register", registration(date_of_birth=str(birthday))).status_code == 201
    )


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("username", "<img src=x onerror=alert(1)>"),
        ("username", "=1+1"),
        ("username", "@x"),
        ("username", "a da"),
        ("username", " "),
        ("username", "\u0301a"),
        ("username", "a\u202eda"),
        ("username", "ada\n"),
        ("username", "a" * 65),
        ("password", "short"),
        ("password", "x" * 257),
        ("date_of_birth", "0"),
        ("date_of_birth", "1990-02-30"),
        ("date_of_birth", "0001-01-01"),
        ("date_of_birth", 19900517),
    ],
)
def test_a_bad_registration_names_its_field(casino, field, value):
    response = casino.public.send("POST", "/register", registration(**{field: value}))
    assert (response.status_code, list(response.json()["errors"])) == (400, [field])


def test_five_wrong_passwords_lock_an_account_for_a_while(casino, clock):
    casino.register("ada")
    right, wrong = {"username": "ada", "password": PASSWORD}, {"username": "ada", "password": "a wrong guess"}
    for _ in range(5):
        assert casino.public.refused("POST", "/login", wrong) == (401, "unauthenticated")
    locked = casino.public.send("POST", "/login", right)
    assert (locked.status_code, locked.json()["code"]) == (429, "rate_limited")
    assert 800 < int(locked.headers["Retry-After"]) <= 900
    clock.forward(minutes=15)
    assert casino.public.post("/login", right)["player"]["username"] == "ada"


def test_staff_and_players_without_a_password_cannot_log_in_by_password(casino):
    access.create_staff(CONSOLE, username="boss", password=PASSWORD, role="operator")
    casino.player(username="guest")
    for name in ("boss", "guest", "nobody"):
        assert casino.public.refused("POST", "/login", {"username": name, "password": PASSWORD})[0] == 401


def test_a_launch_code_works_once_and_is_no_token(casino):
    player = casino.player()
    code = launch_code(casino, player)
    assert Caller(casino.http, code).refused("GET", "/me") == (401, "unauthenticated")
    assert casino.public.refused("POST", "/login", {"code": player.token}) == (401, "unauthenticated")
    answers = at_once(*[lambda: casino.public.send("POST", "/login", {"code": code})] * 5)
    assert sorted(answer.status_code for answer in answers) == [200, 401, 401, 401, 401]


def test_codes_and_tokens_expire_and_are_then_deleted(casino, clock):
    player = casino.player()
    code = launch_code(casino, player)
    clock.forward(minutes=10)
    assert casino.public.refused("POST", "/login", {"code": code}) == (401, "unauthenticated")
    tokens.delete_expired()
    assert player.get("/me")["id"] == player.id
    clock.forward(hours=24)
    assert player.refused("GET", "/me") == (401, "unauthenticated")
    tokens.delete_expired()
    assert not Token.objects.exists()


def test_no_token_key_or_password_is_stored_in_clear(casino):
    player = casino.register()
    issued = casino.operator.post(f"/operator/players/{player.id}/tokens", key="remembered")
    stored = str(everything_stored())
    assert player.id in stored
    for secret in (
        player.token,
        issued["token"],
        issued["launch_url"][-40:],
        casino.operator.token,
        PASSWORD,
    ):
        assert secret not in stored


def test_the_reality_check_counts_from_the_login(casino, clock):
    player = casino.register("ada")
    player.play()
    player.token = casino.public.post("/login", {"username": "ada", "password": PASSWORD})["token"]
    net = sum(own_seat(player.play())["result"]["net"] for _ in range(3))
    casino.pay(player, "deposits", 5000)
    clock.forward(hours=1)
    session = player.get("/me")["session"]
    assert session["net"] == net
    assert 3600 <= session["seconds_played"] < 3700


def test_each_token_that_an_operator_issues_is_in_the_journal(casino):
    player = casino.register()
    path = f"/operator/players/{player.id}/tokens"
    for key in ("first", "first", "second"):
        casino.operator.post(path, {"reason": key}, key=key)
    issues = [line for line in casino.operator.all("/operator/journal") if line["type"] == "token_issued"]
    assert [(line["subject"], line["reason"]) for line in issues] == [
        (f"player:{player.id}", reason) for reason in ("first", "second")
    ]
    assert all(line["actor"].startswith("key:") for line in issues)
