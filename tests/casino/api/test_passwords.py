import pytest

from casino.accounts import passwords
from casino.accounts.models import PlayerActivity, StaffAction
from casino.accounts.passwords import MAX_FAILURES
from tests.support.api import BORN, PASSWORD, Caller
from tests.support.stored import everything_stored

NEW = "a longer secret"
WEAK = {
    "password": "password_too_common",
    " Ｐassword ": "password_too_common",
    "x7!q": "password_too_short",
    "80417753920": "password_entirely_numeric",
    "wilhelmina1": "password_too_similar",
}


def log_in(casino, player, password):
    return casino.public.send("POST", "/login", {"username": player.username, "password": password})


def reset_link(casino, player):
    return casino.operator.post(f"/operator/players/{player.id}/password-reset", {"reason": "forgot it"})


def reset(casino, link, password=NEW):
    return casino.public.send("POST", "/password/reset", {"code": link["code"], "new_password": password})


def test_a_change_keeps_this_session_and_ends_the_others(casino):
    player = casino.register()
    elsewhere, link = (
        Caller(casino.http, log_in(casino, player, PASSWORD).json()["token"]),
        reset_link(casino, player),
    )
    player.post("/password", {"old_password": PASSWORD, "new_password": NEW})
    assert PlayerActivity.objects.latest("id").kind == "password_changed"
    assert player.get("/me")["has_password"]
    assert elsewhere.refused("GET", "/me") == (401, "unauthenticated")
    assert reset(casino, link).status_code == 401
    assert [log_in(casino, player, each).status_code for each in (PASSWORD, NEW)] == [401, 200]


def test_a_weak_password_is_refused_with_its_cause_and_changes_nothing(casino):
    player = casino.register("wilhelmina")
    link = reset_link(casino, player)
    before = everything_stored()
    for password, weakness in WEAK.items():
        change = player.send("POST", "/password", {"old_password": PASSWORD, "new_password": password})
        for problem in (change.json(), reset(casino, link, password).json()):
            assert (problem["code"], problem["weaknesses"]) == ("invalid", [weakness])
            assert list(problem["errors"]) == ["new_password"]
        asked = {"username": "wilhelmina", "password": password}
        assert casino.public.post("/password/check", asked) == {"weaknesses": [weakness]}
    assert casino.public.post("/password/check", {"password": NEW}) == {"weaknesses": []}
    assert everything_stored() == before


def test_registering_still_takes_a_weak_password(casino):
    assert casino.public.post("/register", {"username": "al", "password": "password", "date_of_birth": BORN})[
        "token"
    ]


def test_guesses_at_the_old_password_lock_the_account_and_a_reset_unlocks_it(casino):
    player, guess = casino.register(), {"old_password": "a guess", "new_password": NEW}
    for attempt in range(MAX_FAILURES):
        assert list(player.send("POST", "/password", guess, key=str(attempt)).json()["errors"]) == [
            "old_password"
        ]
    assert player.refused("POST", "/password", guess | {"old_password": PASSWORD}) == (429, "rate_limited")
    assert reset(casino, reset_link(casino, player)).status_code == 200
    assert log_in(casino, player, NEW).status_code == 200


def test_a_reset_link_is_recorded_works_once_and_ends_every_session(casino):
    player = casino.register()
    link, action = reset_link(casino, player), StaffAction.objects.latest("id")
    address, _, fragment = link["reset_url"].partition("#")
    assert link["code"] in fragment and link["code"] not in address + str(everything_stored())
    assert (action.action, action.subject) == ("password_reset_issued", f"player:{player.id}")

    token = reset(casino, link).json()["token"]

    assert Caller(casino.http, token).get("/me")["id"] == player.id
    assert player.refused("GET", "/me") == (401, "unauthenticated")
    assert reset(casino, link, "yet another secret").status_code == 401
    assert [log_in(casino, player, each).status_code for each in (PASSWORD, NEW)] == [401, 200]


@pytest.mark.parametrize(("minutes", "status"), [(29, 200), (31, 401)])
def test_a_reset_link_lasts_half_an_hour(casino, clock, minutes, status):
    link = reset_link(casino, casino.register())
    clock.forward(minutes=minutes)
    assert reset(casino, link).status_code == status


def test_only_the_latest_reset_code_works_and_only_as_a_reset_code(casino):
    player = casino.register()
    earlier, latest = reset_link(casino, player), reset_link(casino, player)
    launch_code = casino.operator.post(f"/operator/players/{player.id}/tokens")["launch_url"].partition("=")[
        2
    ]
    for code in (earlier["code"], launch_code, player.token):
        assert reset(casino, {"code": code}).status_code == 401
    assert casino.public.refused("POST", "/login", {"code": latest["code"]}) == (401, "unauthenticated")
    assert Caller(casino.http, latest["code"]).refused("GET", "/me") == (401, "unauthenticated")
    assert reset(casino, latest).status_code == 200


def test_a_login_with_the_old_password_does_not_outlive_a_change(casino, monkeypatch):
    player, check = casino.register("ada"), passwords.check

    def change_meanwhile(*arguments, **options):
        monkeypatch.setattr(passwords, "check", check)
        user = check(*arguments, **options)
        player.post("/password", {"old_password": PASSWORD, "new_password": "quite another phrase"})
        return user

    monkeypatch.setattr(passwords, "check", change_meanwhile)
    login = {"username": "ada", "password": PASSWORD}
    assert casino.public.refused("POST", "/login", login) == (401, "unauthenticated")
