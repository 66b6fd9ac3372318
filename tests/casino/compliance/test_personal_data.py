"""Handing over what is held on a player, correcting it, and closing their account."""

import json

import pytest

from casino.accounts import redaction
from casino.accounts.models import StaffAction, User
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from casino.serializers import personal_data
from games.models import Seating
from tests.casino.backoffice.floor import MARKUP
from tests.casino.backoffice.staff import logged_in
from tests.support.api import BORN, PASSWORD, Caller, own_seat
from tests.support.in_process import new_key
from tests.support.rounds import deal_round, finish_round, seated

WHY = {"reason": "They asked"}


def test_the_file_has_all_about_the_player_and_nothing_about_others(casino, clock, monkeypatch):
    monkeypatch.setattr(personal_data, "_PAGE", 2)
    neighbour, player = seated(casino, "main-floor", 2)
    for each, seed in ((neighbour, "their luck"), (player, "my luck")):
        each.post("/seeds/rotate", {"client_seed": seed})
    deal_round(clock, "main-floor", {each: {"ante": 500} for each in (player, neighbour)})
    live = finish_round(clock, "main-floor", [player, neighbour], player)
    solo = player.finish(player.deal(client_seed=MARKUP))
    player.put("/limits", {"loss": {"day": 123_456}})
    unfinished = player.deal()
    address = f"/operator/players/{player.id}"
    casino.operator.patch(address, {"external_id": "C-77", **WHY})
    casino.operator.get(address)

    officer = Caller(casino.http, new_key("compliance"))
    data = officer.get(f"{address}/personal-data")
    assert data.keys() == personal_data.PersonalData.__annotations__.keys()
    given = {"username": player.username, "external_id": "C-77", "date_of_birth": BORN}
    assert data["player"].items() >= (given | {"balance": player.wallet["balance"]}).items()
    statement = reversed(player.all("/wallet/entries"))
    assert [(row["amount"], row["balance"]) for row in data["statement"]] == [
        (row["amount"], row["balance"]) for row in statement
    ]
    assert {hand["id"]: (hand["cards"], hand["client_seed"]) for hand in data["hands"]} == {
        live["id"]: ([own_seat(live)["cards"]], "my luck"),
        solo["id"]: ([own_seat(solo)["cards"]], MARKUP),
        unfinished["id"]: ([[None, None]], MARKUP),
    }
    assert data["protection"][-1]["limits"]["active"][0]["amount"] == 123_456
    assert (
        data["staff_actions"][-1]["action"] == "player_corrected" and data["looks"][0]["action"] == "viewed"
    )

    page = officer.send("GET", f"{address}/personal-data?format=html").text
    assert all(text in page for text in (*given.values(), "loss 1,234.56 a day")) and MARKUP not in page
    for text in (page, json.dumps(data)):
        assert not [each for each in (neighbour.id, neighbour.username, "their luck", "key:") if each in text]
    downloaded = logged_in("compliance").open(f"players/{player.id}/data/").getvalue().decode()
    assert downloaded.partition("When staff looked")[0] == page.partition("When staff looked")[0]


def test_details_are_corrected_everywhere_and_no_value_reaches_the_journal(casino):
    player, other = casino.register("Rosalnd"), casino.player()
    hand, address = player.play(), f"/operator/players/{player.id}"
    right = {"username": "Rosalind", "date_of_birth": "1989-04-16", "external_id": "crm-90210"}
    reason = "Rosalnd is Rosalind (crm-90210), born 16.4.1989, not 1990-05-17"
    assert casino.operator.patch(address, right | {"reason": reason}).items() >= right.items()
    assert own_seat(player.get(f"/hands/{hand['id']}"))["player"] == "Rosalind"
    assert casino.public.post("/login", {"username": "rosalind", "password": PASSWORD})
    assert casino.operator.refused("PATCH", address, WHY) == (400, "invalid")
    action = StaffAction.objects.latest("id")
    assert action.reason == "[name] is [name] ([external id]), born [date of birth], not [date of birth]"
    assert action.after == {"fields": ["username", "external_id", "date_of_birth"]}
    sequencer.drain()
    lines = b" ".join(JournalRecord.objects.lines().values()).decode()
    assert [detail for detail in ("Rosal", "crm-90210", "1989-04-16") if detail in lines] == []

    stored = list(User.objects.values().order_by("id"))
    for field, value in [
        ("username", "ROSALIND"),
        ("username", "a b"),
        ("username", None),
        ("external_id", "crm-90210"),
        ("date_of_birth", "2020-01-01"),
        ("date_of_birth", None),
    ]:
        body = {"display_name": "Changed", field: value, **WHY}
        response = casino.operator.send("PATCH", f"/operator/players/{other.id}", body)
        assert (response.status_code, list(response.json()["errors"])) == (400, [field])
    assert list(User.objects.values().order_by("id")) == stored


def test_an_old_form_does_not_undo_a_colleagues_correction(casino):
    player, operator = casino.player(), logged_in("operator")
    path = f"players/{player.id}/correct/"
    old_form = operator.form(path)
    operator.submit(path, external_id="new-id", reason="moved")
    operator.send(path, old_form | {"date_of_birth": "1980-01-02", "reason": "passport"})
    details = casino.operator.get(f"/operator/players/{player.id}")
    assert (details["external_id"], details["date_of_birth"]) == ("new-id", "1980-01-02")


@pytest.mark.parametrize("was_suspended", [False, True])
def test_a_closed_account_only_pays_out_and_reopens_as_it_was(casino, was_suspended):
    player, operator = casino.register(), casino.operator
    address, login = f"/operator/players/{player.id}", {"username": player.username, "password": PASSWORD}
    hand = player.deal()
    player.sit()
    assert operator.refused("POST", f"{address}/closure", WHY) == (409, "hand_open")
    assert Seating.objects.exists()
    player.finish(hand)
    player.bet()
    if was_suspended:
        operator.patch(address, {"status": "suspended", **WHY})

    status = operator.patch(address, {"display_name": "Still me", **WHY})["status"]
    assert status == ("suspended" if was_suspended else "active")

    closed = operator.post(f"{address}/closure", WHY)
    assert closed["closed_at"] and closed["wallet"]["held"] == 0 and not Seating.objects.exists()
    assert (
        player.refused("GET", "/me")
        == casino.public.refused("POST", "/login", login)
        == (401, "unauthenticated")
    )
    for method, route, body in [
        ("POST", "/tokens", None),
        ("POST", "/password-reset", WHY),
        ("PATCH", "", {"status": "active", **WHY}),
    ]:
        assert operator.refused(method, address + route, body) == (409, "account_closed")
    assert operator.refused("POST", f"{address}/deposits", {"amount": 1}, key="in") == (403, "suspended")
    casino.pay(player, "withdrawals", 100)

    reopened = operator.delete(f"{address}/closure", WHY)
    assert (reopened["closed_at"], reopened["status"]) == (None, "suspended" if was_suspended else "active")
    assert casino.public.post("/login", login)


def test_a_reason_loses_players_details_and_keeps_its_other_words(casino):
    def add(username, external_id=None):
        body = {"username": username, "external_id": external_id, "date_of_birth": BORN}
        return casino.operator.post("/operator/players", body)["id"]

    zoe, short, chinese, bob = add("Zoë", "zoë@example.com"), add("al", "42"), add("王小明"), add("bob_77")
    add("fraud")
    for player, text, expected in [
        (zoe, "ZOË, Zoe\u0308's mail zoë@example.com", "[name], [name]'s mail [external id]"),
        (zoe, "Zoëlla; 17 May 1990, 05/17/1990", "Zoëlla; [date of birth], [date of birth]"),
        (zoe, "Paid 17.05.19901 on 1990-05-18", "Paid 17.05.19901 on 1990-05-18"),
        (zoe, "fraud with Bob_77.", f"fraud with [player {bob}]."),
        (short, "al lost 42", "al lost 42"),
        (chinese, "客户王小明来电", "客户[name]来电"),
        (add("name"), "[name] and name", "[name] and [name]"),
    ]:
        assert redaction.redact(text, player) == expected
