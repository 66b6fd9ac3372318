import base64
import io
import re

import pytest
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.core.management import call_command

from casino.accounts.models import Authenticator
from casino.accounts.passwords import LOCK_OUT, MAX_FAILURES
from tests.casino.backoffice.staff import Visitor, add_staff, last_action, logged_in
from tests.support.api import PASSWORD
from tests.support.stored import everything_stored


def enrol(visitor, clock):
    """Returns the app: a function that gives the code of the moment, by a second implementation."""
    key = re.search(r"Key: (\w+)", visitor.read("authenticator/"))[1]
    codes = TOTP(base64.b32decode(key), 6, SHA1(), 30)

    def app():
        return codes.generate(clock.now().timestamp()).decode()

    assert "is set up" in visitor.submit("authenticator/", code=app())
    assert key not in str(everything_stored())
    clock.forward(60)
    return app


@pytest.fixture
def boss(casino):
    user, visitor = add_staff("operator", "boss"), Visitor()
    visitor.log_in("boss")
    visitor.user = user
    return visitor


def test_on_play_money_the_password_is_enough_but_only_for_staff(casino, boss):
    assert boss.is_in
    assert "password is wrong" in Visitor().log_in(casino.register().username)


def test_a_login_that_names_no_page_leads_to_the_dashboard(boss):
    assert "Turnover today" in Visitor().submit("login/", username="boss", password=PASSWORD, next="")


def test_with_real_money_nothing_opens_until_an_authenticator_is_set_up(boss, clock, settings):
    settings.CASINO_PLAY_MONEY = False
    assert boss.get("/admin/players/")["Location"] == "/admin/authenticator/"
    assert "code is wrong" in boss.submit("authenticator/", code="12345")
    assert not boss.is_in
    enrol(boss, clock)
    assert boss.is_in


def test_a_login_then_needs_a_code_and_each_code_works_once(boss, clock):
    earlier = Visitor()
    earlier.log_in("boss")
    app = enrol(boss, clock)
    assert not earlier.is_in

    first, second, code = Visitor(), Visitor(), app()
    assert "with the code" in first.log_in("boss")
    assert not first.is_in
    first.log_in("boss", code=code)
    assert first.is_in
    assert "has been used" in second.log_in("boss", code=code)
    assert not second.is_in


@pytest.mark.parametrize("wrong", [{"password": "not the password"}, {"code": "no code"}])
def test_failed_logins_lock_the_account_for_a_while(boss, clock, wrong):
    app, visitor = enrol(boss, clock), Visitor()
    for _ in range(MAX_FAILURES):
        visitor.log_in("boss", **wrong)
    assert "Too many failed logins" in visitor.log_in("boss", code=app())
    assert not visitor.is_in
    clock.forward(LOCK_OUT.total_seconds())
    visitor.log_in("boss", code=app())
    assert visitor.is_in


def test_reset_staff_lets_someone_back_in_and_ends_their_sessions(boss, clock):
    enrol(boss, clock)
    printed, visitor = io.StringIO(), Visitor()
    call_command("reset_staff", "BOSS", stdout=printed)
    assert not boss.is_in
    visitor.log_in("boss", printed.getvalue().strip())
    assert visitor.is_in
    assert last_action().actor == "console"


def test_reseal_keeps_an_authenticator_working_under_a_new_key(boss, clock, settings):
    app, visitor = enrol(boss, clock), Visitor()
    sealed, new_key = Authenticator.objects.get().sealed_secret, "n" * 64
    settings.CASINO_ENCRYPTION_KEYS = [new_key, *settings.CASINO_ENCRYPTION_KEYS]
    call_command("reseal", stdout=io.StringIO())
    settings.CASINO_ENCRYPTION_KEYS = [new_key]
    visitor.log_in("boss", code=app())
    assert visitor.is_in
    assert Authenticator.objects.get().sealed_secret != sealed


def test_changing_ones_password_takes_the_old_one(boss):
    new = {"password": "a longer secret", "again": "a longer secret"}
    assert "not your password" in boss.submit("password_change/", old_password="a guess", **new)
    assert "is changed" in boss.submit("password_change/", old_password=PASSWORD, **new)
    visitor = Visitor()
    visitor.log_in("boss", new["password"])
    assert visitor.is_in and boss.is_in


def test_a_new_role_or_a_deactivation_takes_hold_at_once(operator):
    colleague = logged_in("operator", "colleague")
    page = f"staff/{colleague.user.id}"
    operator.submit(f"{page}/role/", role="support", reason="moved desks")
    assert colleague.get("/admin/keys/").status_code == 403
    operator.submit(f"{page}/deactivate/", reason="left")
    operator.submit(f"{page}/reactivate/", reason="came back")
    assert not colleague.is_in


def test_the_last_operator_stays(operator):
    page = f"staff/{operator.user.id}"
    assert "last active operator" in operator.submit(f"{page}/deactivate/", reason="leaving")
    assert "last active operator" in operator.submit(f"{page}/role/", role="support", reason="tired")


def test_a_key_is_shown_once_and_works_until_it_is_revoked(casino, operator):
    casino.public.token = key = re.search(
        r"key_\w+", operator.submit("keys/-/add/", name="till", role="operator")
    )[0]
    assert casino.public.get("/operator/players")["results"] == []
    assert key not in str(everything_stored())
    operator.submit(f"keys/{last_action().subject.removeprefix('key:')}/revoke/", reason="lost")
    assert casino.public.refused("GET", "/operator/players") == (401, "unauthenticated")
