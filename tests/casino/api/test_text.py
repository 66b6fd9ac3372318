"""Usernames and passwords work as people type them."""

from unicodedata import normalize

import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.hashers import Argon2PasswordHasher

from casino.accounts.actors import CONSOLE
from casino.accounts.models import User
from casino.operations import access
from tests.support.api import BORN, PASSWORD

NAMES = ["खिलाड़ी", "ผู้เล่น", "விளையாடு", "بازی\u200cکن", "שַׂחְקָן", "རྩེད་མཁན", "ジョン・スミス", "Zoë", "한" * 64]
ACCENTED = "crème brûlée ﬁne"


def log_in(casino, username, password=PASSWORD):
    return casino.public.send("POST", "/login", {"username": username, "password": password})


@pytest.mark.parametrize("name", NAMES)
def test_a_name_works_in_any_script_and_form(casino, name):
    player = casino.register(normalize("NFD", name) + " ")
    assert player.username == normalize("NFC", name)
    for typed in (name + " ", normalize("NFD", name), f"\u200f{name}\u00a0"):
        assert log_in(casino, typed).json()["player"]["id"] == player.id


def test_a_password_works_in_any_form_and_with_a_phones_space(casino):
    body = {"username": "ada", "password": normalize("NFD", ACCENTED) + " ", "date_of_birth": BORN}
    casino.public.post("/register", body)
    for typed in (ACCENTED, ACCENTED + " ", normalize("NFD", ACCENTED), normalize("NFKC", ACCENTED)):
        assert log_in(casino, "ada", typed).status_code == 200
    assert log_in(casino, "ada", "creme brulee fine").status_code == 401


def test_spaces_do_not_make_a_password_long_enough(casino):
    body = {"username": "ada", "password": "a" + " " * 7, "date_of_birth": BORN}
    assert list(casino.public.send("POST", "/register", body).json()["errors"]) == ["password"]


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        (" with spaces ", " with spaces "),
        ("ｆｕｌｌ　ｗｉｄｔｈ", "ｆｕｌｌ　ｗｉｄｔｈ"),
        (ACCENTED, normalize("NFD", ACCENTED)),
        (normalize("NFD", ACCENTED), ACCENTED + " "),
    ],
)
def test_a_password_that_the_release_hashed_as_typed_still_works(casino, stored, typed):
    as_released = Argon2PasswordHasher()
    as_released.memory_cost, as_released.parallelism = 19 * 1024, 1
    User.objects.filter(id=casino.player(username="ada").id).update(
        password=as_released.encode(stored, as_released.salt())
    )
    assert [log_in(casino, "ada", password).status_code for password in (typed, stored)] == [200, 200]


def test_staff_names_and_passwords_work_the_same_way(casino):
    access.create_staff(CONSOLE, username="प्रबंधक ", password=normalize("NFD", ACCENTED), role="operator")
    assert authenticate(username="प्रबंधक ", password=ACCENTED + " ").username == "प्रबंधक"
