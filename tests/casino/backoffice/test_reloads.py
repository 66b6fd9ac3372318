"""A secret is shown in the answer to its form, so reloading that page sends the form again."""

import pytest

from casino.accounts.models import StaffAction
from tests.casino.backoffice.staff import add_staff, text_of


@pytest.mark.parametrize(
    ("address", "action"),
    [
        ("keys/-/add/", "key_created"),
        ("staff/{colleague}/password/", "staff_password_reset"),
        ("players/{player}/token/", "token_issued"),
    ],
)
def test_a_reload_makes_no_second_secret(casino, operator, address, action):
    path = address.format(colleague=add_staff("support", password=None).id, player=casino.player().id)
    recorded = StaffAction.objects.filter(action=action)
    before, typed = recorded.count(), {"name": "shop", "role": "operator", "reason": "asked"}
    fields = operator.form(path) | typed
    operator.send(path, fields | {"reason": "\x01"})
    operator.send(path, fields)
    again = text_of(operator.send(path, fields))
    assert recorded.count() == before + 1 and "already sent" in again
    operator.submit(path, **typed)
    assert recorded.count() == before + 2
