import pytest

from casino.accounts.models import PlayerActivity
from tests.casino.backoffice.staff import Visitor, last_action, text_of
from tests.support.races import at_once
from tests.support.stored import everything_stored


def test_money_is_moved_in_units_and_recorded(casino, operator):
    player = casino.player(balance=0)
    page = f"players/{player.id}"
    assert "The balance is 1,250.50" in operator.submit(f"{page}/deposit/", amount="1,250.50", reason="wire")
    operator.submit(f"{page}/withdraw/", amount="50", reason="payout")
    statement = operator.submit(f"{page}/adjust/", amount="-0.29", reason="<b>typo</b>")

    assert player.wallet["balance"] == 120_021
    assert "<b>typo</b>" in statement
    action = last_action()
    assert (action.actor, action.action, action.reason) == (
        f"staff:{operator.user.id}",
        "adjustment",
        "<b>typo</b>",
    )
    assert (action.before["balance"], action.after["balance"]) == (120_050, 120_021)


def test_a_form_that_is_sent_many_times_at_once_pays_once(casino, operator):
    player = casino.player(balance=0)
    path = f"players/{player.id}/deposit/"
    fields = operator.form(path) | {"amount": "10", "reason": "wire"}

    def send():
        tab = Visitor()
        tab.cookies.update(operator.cookies)
        return tab.post(f"/admin/{path}", fields).status_code

    assert at_once(*[send] * 6) == [302] * 6
    assert "already made" in text_of(operator.send(path, fields))
    assert "already made a different payment" in text_of(operator.send(path, fields | {"amount": "11"}))
    assert player.wallet["balance"] == 1000
    operator.submit(path, amount="10", reason="a second wire")
    assert player.wallet["balance"] == 2000


@pytest.mark.parametrize(
    ("action", "typed", "message"),
    [
        ("deposit", {"amount": "-5"}, "must be from 0.01"),
        ("deposit", {"reason": " "}, "required"),
        ("deposit", {"reason": "a\x07b"}, "control characters"),
        ("deposit", {"reference": "mine"}, "Open it again"),
        ("withdraw", {"amount": "70.01"}, "This needs 70.01, and 70.00 are available"),
        ("adjust", {"amount": "0"}, "cannot be 0"),
        ("adjust", {"hand": "f" * 32}, "no part in such a hand"),
    ],
)
def test_a_refused_payment_says_why_and_changes_nothing(casino, operator, action, typed, message):
    player = casino.player(balance=10_000)
    player.deal(ante=1000)
    before = everything_stored()
    assert message in operator.submit(
        f"players/{player.id}/{action}/", **{"amount": "5", "reason": "r", **typed}
    )
    assert everything_stored() == before


def test_a_deposit_that_a_limit_refuses_is_logged(casino, operator):
    player = casino.player(balance=0)
    operator.submit(f"players/{player.id}/limits/", deposit_day="100", reason="asked by phone")
    assert "has 100.00 left" in operator.submit(
        f"players/{player.id}/deposit/", amount="100.01", reason="wire"
    )
    assert PlayerActivity.objects.get(kind="deposit_refused").data == {
        "code": "limit_reached",
        "amount": 10_001,
        "limit": {
            "kind": "deposit",
            "period": "day",
            "amount": 10_000,
            "available": 10_000,
            "resets_at": None,
        },
    }
    page = operator.read(f"activity/?player={player.id}")
    assert "amount: 100.01" in page and "deposit limit: 100.00 a day" in page


def test_a_message_that_names_a_player_goes_only_to_the_casinos_own_path(casino, operator, settings):
    settings.SESSION_COOKIE_PATH = "/games/"
    path = f"players/{casino.player().id}/deposit/"
    paid = operator.post(f"/admin/{path}", operator.form(path) | {"amount": "10", "reason": "wire"})
    assert paid.cookies["messages"].value and paid.cookies["messages"]["path"] == "/games/"
    # It is deleted under the same path, or it would be shown for ever.
    deleted = operator.get(paid.url).cookies["messages"]
    assert (deleted.value, deleted["path"]) == ("", "/games/")
