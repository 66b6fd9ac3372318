"""An erasure leaves no detail behind, and is no way out of a block or a limit."""

import io
import uuid

import pytest
from django.core.management import call_command

from casino.accounts import erased_answers, returning
from casino.accounts.models import KeptRestriction, PendingErasure, StaffAction
from casino.core.alerts import raise_alert
from casino.core.models import Alert, RememberedAnswer
from tests.casino.backoffice.staff import logged_in
from tests.support.api import PASSWORD, Player
from tests.support.races import at_once
from tests.support.stored import everything_stored

WHY = {"reason": "Case 17"}
PERSON = {"username": "Philippa", "external_id": "crm-555123", "date_of_birth": "1971-03-09"}


def enter(casino, key=None, **changes):
    record = casino.operator.post("/operator/players", PERSON | changes, key=key)
    token = casino.operator.post(f"/operator/players/{record['id']}/tokens")["token"]
    player = Player(casino.http, token, record)
    player.record = record
    return player


def erase(casino, player):
    if balance := casino.operator.get(f"/operator/players/{player.id}")["wallet"]["balance"]:
        casino.pay(player, "withdrawals", balance)
    return casino.operator.post(f"/operator/players/{player.id}/erasure", WHY)


def details_in(text):
    return [detail for detail in PERSON.values() if detail.lower() in text.lower()]


def test_erasure_waits_for_hands_and_money_and_then_the_account_is_inert(casino):
    player, operator = enter(casino), casino.operator
    address = f"/operator/players/{player.id}"
    casino.pay(player, "deposits", 10_000)
    hand = player.deal()
    player.sit()
    before = everything_stored()
    assert operator.refused("POST", f"{address}/erasure", WHY) == (409, "hand_open")
    assert operator.refused("POST", f"{address}/erasure", {"reason": " "}) == (400, "invalid")
    assert everything_stored() == before
    operator.post(f"/operator/hands/{hand['id']}/void", {"reason": "Philippa lost her connection"})
    refusal = operator.send("POST", f"{address}/erasure", WHY).json()
    assert (refusal["code"], refusal["balance"]) == ("money_open", 10_000)

    erased = erase(casino, player)
    assert erased["erased_at"] and erased["restricted_until"] is None and not KeptRestriction.objects.exists()
    assert details_in(str(everything_stored(with_access_log=True))) == []
    assert erase(casino, player) == erased
    assert player.refused("GET", "/me") == (401, "unauthenticated")
    for method, route, body in [
        ("POST", "/tokens", None),
        ("POST", "/adjustments", {"amount": 1, **WHY}),
        ("POST", "/exclusion", {"days": 1}),
        ("PATCH", "", {"username": "back", **WHY}),
        ("DELETE", "/closure", WHY),
    ]:
        assert operator.refused(method, address + route, body, key=str(uuid.uuid4())) == (
            409,
            "account_closed",
        )
    assert operator.get(f"/operator/hands/{hand['id']}")["seats"][0]["player"] == "Erased player"
    assert enter(casino).record["status"] == "active"


@pytest.mark.parametrize(
    ("changes", "is_the_same_person"),
    [
        ({"username": "NewName", "date_of_birth": "1972-01-01"}, True),
        ({"username": "PHILIPPA", "external_id": None}, True),
        ({"external_id": "crm-1", "date_of_birth": "1972-01-01"}, False),
        ({"username": "Twin", "external_id": "crm-1"}, False),
    ],
)
def test_blocks_and_limits_wait_for_the_same_person_and_for_nobody_else(casino, changes, is_the_same_person):
    player = enter(casino)
    player.put("/limits", {"deposit": {"day": 500}})
    until = player.post("/exclusion", {"days": 400})["until"]
    casino.operator.patch(f"/operator/players/{player.id}", {"status": "suspended", **WHY})
    assert erase(casino, player)["restricted_until"] == until
    back = enter(casino, **changes)
    state = back.record["excluded_until"], back.record["status"], back.get("/limits")["deposit"]["day"]
    assert state == ((until, "suspended", 500) if is_the_same_person else (None, "active", None))


def test_an_exclusion_outlasts_new_keys_a_second_erasure_and_a_correction_but_not_its_end(
    casino, clock, settings
):
    player = enter(casino)
    until = player.post("/exclusion", {"days": 30})["until"]
    erase(casino, player)
    settings.SECRET_KEY, settings.CASINO_ENCRYPTION_KEYS = (
        "s" * 32,
        ["n" * 32, *settings.CASINO_ENCRYPTION_KEYS],
    )
    call_command("reseal", stdout=io.StringIO())
    settings.CASINO_ENCRYPTION_KEYS = ["n" * 32]
    erased_answers.for_replay(b"{}")

    body = {"username": "philippa", "date_of_birth": PERSON["date_of_birth"], "password": PASSWORD}
    registered = casino.public.post("/register", body)
    player = Player(casino.http, registered["token"], registered["player"])
    assert player.refused("POST", "/hands", {"table": "ultimate-solo", "bets": {"ante": 100}}) == (
        403,
        "excluded",
    )
    erase(casino, player)
    player = enter(casino)
    casino.operator.patch(f"/operator/players/{player.id}", {"username": "Pippa", "external_id": "x", **WHY})
    player = enter(casino, username="Third")
    assert player.record["excluded_until"] == until
    erase(casino, player)

    clock.to(until)
    assert enter(casino).record["excluded_until"] is None
    returning.delete_expired()
    assert not KeptRestriction.objects.exists()


def test_remembered_answers_lose_the_details_and_still_stop_a_repeat(casino, clock):
    player, other = enter(casino, key="create"), casino.player()
    casino.pay(player, "deposits", 10_000)
    player.post("/tables/main-floor/seat", key="sit")
    other.post("/tables/main-floor/seat", key="sit")
    player.finish(player.post("/hands", {"table": "ultimate-solo", "bets": {"ante": 100}}, key="deal"))

    def remembered():
        return " ".join(row.answer.decode() for row in RememberedAnswer.objects.filter(recipe=None))

    def repeated():
        answers = [
            casino.operator.send("POST", "/operator/players", PERSON, key="create"),
            other.send("POST", "/tables/main-floor/seat", key="sit"),
        ]
        assert all(answer.headers["Idempotent-Replayed"] for answer in answers)
        return " ".join(answer.text for answer in answers)

    assert details_in(remembered()) == details_in(repeated()) == list(PERSON.values())
    erase(casino, player)
    at_first = repeated()
    clock.forward(minutes=2)
    erased_answers.sweep()
    assert repeated() == at_first and other.username in at_first
    assert details_in(at_first) == details_in(remembered()) == [] and not PendingErasure.objects.exists()


def test_staff_are_told_which_facts_keep_a_detail_before_and_after(casino):
    player, operator = enter(casino), logged_in("operator")
    address = f"/operator/players/{player.id}"
    casino.operator.post(f"{address}/deposits", {"amount": 10_000}, key="crm-555123/1")
    player.finish(player.deal(client_seed="philippa's luck"))
    raise_alert(Alert.Kind.HARM, f"player:{player.id}:session", "A very long session.")
    operator.submit(f"alerts/{Alert.objects.get().id}/review/", reason="Spoke to Philippa")
    # As release 1 stored a reason.
    StaffAction.objects.create(
        action="limits_changed", subject=f"player:{player.id}", reason="Born 1971-03-09"
    )
    path, warning = f"players/{player.id}/erase/", "reasons of staff (1), payments (1), hands (1)."
    assert warning in operator.read(path)
    assert "must be paid out" in operator.submit(path, understood="on", **WHY)
    casino.pay(player, "withdrawals", player.wallet["balance"])
    page = operator.submit(path, understood="on", reason="Philippa wrote")
    assert warning in page and details_in(page) == ["1971-03-09"]
    stored = everything_stored(with_access_log=True)
    holding = {table for table, rows in stored.items() if details_in(str(rows))}
    assert holding == {"compliance_staffaction", "wallet_transfer", "games_event"}


def test_an_adjustment_and_an_erasure_at_once_never_strand_money(casino):
    for number in range(5):
        address = f"/operator/players/{casino.player(balance=0).id}"
        answers = at_once(
            lambda a=address: casino.operator.send("POST", f"{a}/erasure", WHY),
            lambda a=address, n=number: casino.operator.send(
                "POST", f"{a}/adjustments", {"amount": 1, **WHY}, key=f"k{n}"
            ),
        )
        assert sorted(answer.status_code for answer in answers) in ([200, 409], [201, 409])
        details = casino.operator.get(address)
        assert bool(details["erased_at"]) != bool(details["wallet"]["balance"])
