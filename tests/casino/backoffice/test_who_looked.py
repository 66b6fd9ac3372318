"""The access log: what is recorded, with whom, and how it is found."""

import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import IntegrityError

from casino.accounts.actors import CONSOLE
from casino.accounts.models import ApiKey, StaffAction
from casino.compliance.export import job
from casino.operations import encryption, exports, setup
from casino.operations.models import AccessRecord
from tests.casino.backoffice.staff import Visitor, add_staff, logged_in
from tests.support.api import Caller
from tests.support.in_process import new_key


def recorded(do):
    """The action and the player of each record that `do` adds."""
    before = list(AccessRecord.objects.values_list("id", flat=True))
    do()
    return list(AccessRecord.objects.exclude(id__in=before).order_by("id").values_list("action", "player"))


def test_logins_and_failures_name_the_person_and_never_what_a_stranger_typed(casino):
    staff, visitor = f"staff:{add_staff('support').id}", Visitor()
    visitor.log_in("Support", "not the password")
    visitor.log_in("my-secret-password", "support")
    visitor.log_in("a\x00b", "x")
    visitor.log_in("support")
    visitor.send("logout/", visitor.form("password_change/"))
    wrong = "The username or the password is wrong."
    assert list(AccessRecord.objects.order_by("id").values_list("actor", "action", "detail", "origin")) == [
        (staff, "login_failed", wrong, "127.0.0.1"),
        ("unknown", "login_failed", wrong, "127.0.0.1"),
        ("unknown", "login_failed", "The form was incomplete.", "127.0.0.1"),
        (staff, "logged_in", "", "127.0.0.1"),
        (staff, "logged_out", "", "127.0.0.1"),
    ]


def test_each_look_at_a_player_is_recorded_for_that_player(casino, operator, clock):
    casino.player().play()
    player = casino.player(username="Wilhelmina")
    hand = player.play()["id"]
    export = exports.ask(CONSOLE, player=player.id).id
    job.run_pending()
    viewed, downloaded = [("viewed", player.id)], [("downloaded", player.id)]
    pages = {
        f"players/{player.id}/": viewed,
        f"players/{player.id}/limits/": viewed,
        "players/?q=helmi": viewed,
        "players/": [("viewed", "")],
        f"entries/?player={player.id}": viewed,
        "activity/?q=Wilhelmina": viewed,
        f"transfers/?hand={hand}": viewed,
        f"hands/{hand}/": viewed,
        f"hands/{hand}/proof/": downloaded,
        f"exports/{export}/download/": downloaded,
        "reports/?player=Wilhelmina": viewed,
        "reports/?report=liability&format=csv": [("downloaded", "")],
        "tables/main-floor/": [],
    }
    for path, expected in pages.items():
        assert recorded(lambda path=path: operator.open(path)) == expected, path
    routes = {
        f"players/{player.id}": viewed,
        f"players/{player.id}/entries": viewed,
        "players?username=wilhelmina": viewed,
        "players/nobody": [],
        "hands?player=Wilhelmina": viewed,
        f"hands/{hand}/events": viewed,
        "journal": [("viewed", "")],
        "reports/games?player=Wilhelmina": downloaded,
        f"exports/{export}": downloaded,
        "exports": [],
        "tables": [],
    }
    for path, expected in routes.items():
        assert recorded(lambda path=path: casino.operator.send("GET", f"/operator/{path}")) == expected, path
    actors = {f"staff:{operator.user.id}", f"key:{ApiKey.objects.get().id}"}
    assert set(AccessRecord.objects.values_list("actor", flat=True)) == actors
    assert "helmi" not in str(AccessRecord.objects.values_list())

    clock.to((clock.now().replace(second=0) + timedelta(minutes=1)).isoformat())
    assert recorded(lambda: [operator.open(f"players/{player.id}/") for _ in range(3)]) == viewed
    assert recorded(lambda: [operator.open(f"hands/{hand}/proof/") for _ in range(2)]) == downloaded * 2
    with pytest.raises(IntegrityError, match="append-only"):
        AccessRecord.objects.all().delete()


def test_the_log_is_searched_by_person_key_player_action_and_day(casino, clock):
    ann, bob = casino.player(username="ann"), casino.player(username="bob")
    support, officer = logged_in("support"), logged_in("compliance")
    support.open(f"players/{ann.id}/")
    clock.forward(days=2)
    casino.operator.get(f"/operator/players/{bob.id}")
    casino.operator.get("/operator/reports/games?player=ann")
    key_name, today = ApiKey.objects.get().name, f"{clock.now():%Y-%m-%d}"
    auditor, officer = Caller(casino.http, new_key("compliance")), logged_in("compliance", "later")

    def found(query):
        return [row.player for row in officer.open(f"access-log/?{query}").context_data["cl"].result_list]

    def answered(query):
        return [row["player"] for row in auditor.all(f"/operator/access-log?limit=1&{query}")]

    assert found("q=SUPPORT") == answered("actor=support") == [ann.id]
    assert found("q=ann") == answered("player=ann") == [ann.id, ann.id]
    assert found(f"q={today}") == answered(f"since={today}") == [ann.id, bob.id]
    assert found(f"q={key_name}&action=viewed") == answered(f"actor={key_name}&action=viewed") == [bob.id]
    assert found("q=nobody") == answered("player=nobody") == answered("actor=nobody") == []


def test_new_keys_and_a_reseal_are_recorded_once_each(casino, settings):
    encryption.check_keys()
    assert not AccessRecord.objects.exists()
    settings.CASINO_ENCRYPTION_KEYS = ["n" * 32, *settings.CASINO_ENCRYPTION_KEYS]
    settings.CASINO_SIGNING_KEY = "s" * 32
    for _ in range(2):
        setup.prepare()
    call_command("reseal", stdout=io.StringIO())
    records = list(AccessRecord.objects.order_by("id"))
    assert [(row.actor, row.action) for row in records] == [
        ("console", "key_rotated"),
        ("console", "key_rotated"),
        ("console", "resealed"),
    ]
    assert "encryption key" in records[0].detail and "signing key" in records[1].detail
    assert all("@" in row.origin for row in records)
    assert StaffAction.objects.filter(subject="casino:keys").count() == 3
