"""One damaged row spoils one table or hand, and staff can return its stakes."""

import pytest
from django.core.management import call_command
from django.db import connection

from casino.accounts.models import StaffAction
from casino.core.alerts import open_alerts
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from casino.operations import encryption
from fairness import vault
from fairness.models import SeedPair
from games import damage, housekeeping, rebuild
from games.models import Event
from tests.casino.backoffice.staff import logged_in
from tests.casino.compliance.audit.tampering import run_sql
from tests.support.api import GRANT, own_seat
from tests.support.rounds import deal_round, finish_round, seated

SLUG, ANTE, WHY = "main-floor", {"ante": 1000}, {"reason": "Damaged"}
UNCONVERTIBLE = (
    [("at", "'infinity'")]
    if connection.vendor == "postgresql"
    else [
        ("at", "'2026-99-99 00:00:00'"),
        ("data", """replace(data, '"client_seed":"', '"client_seed":"' || x'ff')"""),
    ]
)
REMEDIES = {
    "clear": lambda casino, hand: casino.operator.post(f"/operator/tables/{SLUG}/clear", WHY),
    "close": lambda casino, hand: casino.operator.patch(f"/operator/tables/{SLUG}", {"status": "closed"}),
    "replace_seeds": lambda casino, hand: call_command("replace_seeds", **WHY),
    "void": lambda casino, hand: casino.operator.post(f"/operator/hands/{hand['id']}/void", WHY),
}


@pytest.fixture(autouse=True)
def report_at_once(monkeypatch):
    monkeypatch.setattr(damage, "REPORT_EVERY_SECONDS", 0)


def empty_the_deal(hand):
    spoil_the_deals("data", "'{}'", hand)


def spoil_the_deals(column, value, hand):
    sequencer.drain()
    run_sql(f"UPDATE games_event SET {column} = {value} WHERE hand = %s AND type = 'hand_dealt'", hand["id"])


def spoil_seed(owner):
    SeedPair.objects.filter(owner=owner).update(sealed_seed="damaged")


def verifies(casino, folder):
    call_command("export", "--out", str(folder / "export"))
    call_command("verify", str(folder / "export"))
    return True


def assert_rebuilds_the_same():
    def derived():
        return [sorted(map(repr, model.objects.values_list())) for model in rebuild.DERIVED]

    before = derived()
    call_command("rebuild")
    assert derived() == before


@pytest.mark.parametrize("remedy", REMEDIES)
@pytest.mark.parametrize(
    "spoil", [empty_the_deal, lambda hand: spoil_seed(f"table:{SLUG}")], ids=["event", "seed"]
)
def test_a_damaged_table_is_out_of_order_until_staff_clear_it(casino, clock, tmp_path, spoil, remedy):
    players = seated(casino, SLUG, 2)
    hand = deal_round(clock, SLUG, dict.fromkeys(players, ANTE))
    spoil(hand)
    clock.to(hand["deadline"])
    housekeeping.advance_tables()

    assert [table["slug"] for table in players[0].all("/tables") if table["out_of_order"]] == [SLUG]
    assert (SLUG, "damage") in [(alert.subject.removeprefix("table:"), alert.kind) for alert in open_alerts()]
    assert players[0].refused("DELETE", f"/tables/{SLUG}/seat") == (409, "out_of_order")
    for path in (
        "/operator/tables",
        "/operator/hands",
        "/operator/reports/games",
        "/operator/reports/liability",
    ):
        casino.operator.get(path)
    assert casino.register().play()["status"] == "settled"

    REMEDIES[remedy](casino, hand)
    assert [(player.wallet["balance"], player.wallet["held"]) for player in players] == [(GRANT, 0)] * 2
    assert StaffAction.objects.filter(action__in=["table_cleared", "hand_voided"]).count() == 2
    players[1].sit("holdem-bonus-live")
    casino.operator.patch(f"/operator/tables/{SLUG}", {"status": "open"})
    players[0].sit(SLUG)
    deal_round(clock, SLUG, {players[0]: ANTE})
    assert finish_round(clock, SLUG, players[:1], players[0])["status"] == "settled"
    assert verifies(casino, tmp_path)
    assert_rebuilds_the_same()


@pytest.mark.parametrize(("column", "value"), UNCONVERTIBLE)
def test_a_value_that_the_driver_cannot_convert_stops_no_other_table(casino, clock, column, value):
    other = "holdem-bonus-live"
    (stuck,), (player,) = seated(casino, SLUG, 1), seated(casino, other, 1)
    damaged = deal_round(clock, SLUG, {stuck: ANTE})
    sound = deal_round(clock, other, {player: ANTE})
    spoil_the_deals(column, value, damaged)
    clock.to(sound["deadline"])
    housekeeping.advance_tables()

    assert Event.objects.filter(hand=sound["id"], type="decision_made").exists()
    assert [table["slug"] for table in player.all("/tables") if table["out_of_order"]] == [SLUG]
    assert stuck.refused("DELETE", f"/tables/{SLUG}/seat") == (409, "out_of_order")
    assert sound["id"] in [hand["id"] for hand in casino.operator.all("/operator/hands")]
    REMEDIES["clear"](casino, damaged)
    assert (stuck.wallet["balance"], stuck.wallet["held"]) == (GRANT, 0)
    assert_rebuilds_the_same()


@pytest.mark.parametrize("remedy", ["clear", "replace_seeds"])
def test_undealt_bets_and_a_bank_go_back(casino, remedy):
    banker, player = seated(casino, "card-room", 2)
    banker.put("/tables/card-room/bank", {"amount": 1_500_000})
    player.bet("card-room")
    # As each process does when it starts.
    encryption.check_keys()
    SeedPair.objects.filter(owner="table:card-room").update(sealed_seed="damaged", sealed_next_seed="damaged")
    if remedy == "clear":
        table = casino.operator.post("/operator/tables/card-room/clear", WHY)
    else:
        call_command("replace_seeds", **WHY)
        table = casino.operator.get("/operator/tables/card-room")

    assert (table["out_of_order"], table["status"], table["seats"]) == (False, "closed", [])
    assert (banker.wallet["held"], player.wallet["held"]) == (0, 0)
    call_command("audit")


@pytest.mark.parametrize("part", ["event", "seed"])
def test_a_damaged_solo_hand_is_voided_and_its_player_plays_on(casino, part):
    player = casino.player()
    hand = player.deal()
    empty_the_deal(hand) if part == "event" else spoil_seed(player.id)
    assert REMEDIES["void"](casino, hand)["status"] == "void"
    assert (player.wallet["balance"], player.wallet["held"]) == (GRANT, 0)
    assert player.play()["status"] == "settled"
    assert_rebuilds_the_same()


@pytest.mark.parametrize(
    "sealed", [lambda: "damaged", lambda: vault.seal(b"another")], ids=["unreadable", "wrong"]
)
def test_an_open_hand_with_a_damaged_seed_is_listed_and_raises_an_alert(casino, sealed):
    player = casino.player()
    hand = player.deal()
    SeedPair.objects.filter(owner=player.id).update(sealed_seed=sealed())
    (listed,) = player.all("/hands")
    assert (own_seat(listed)["cards"], own_seat(listed)["actions"]) == ([None, None], [])
    assert [alert.subject for alert in open_alerts()] == [f"hand:{hand['id']}"]
    move = {"street": "preflop", "action": "check"}
    assert player.refused("POST", f"/hands/{hand['id']}/actions", move) == (409, "out_of_order")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite stores bytes that are not text")
def test_a_fact_with_a_bad_byte_is_journalled_as_lost(casino):
    casino.player()
    run_sql("UPDATE wallet_transfer SET reason = reason || x'ff'")
    sequencer.drain()
    assert list(JournalRecord.objects.filter(kind="lost").values_list("type", flat=True)) == ["transfer"]


def test_a_wrong_key_is_not_taken_for_a_void_hands_lost_seed(casino, settings):
    player = casino.player()
    hand = player.deal()
    REMEDIES["void"](casino, hand)
    assert own_seat(player.get(f"/hands/{hand['id']}"))["cards"] == own_seat(hand)["cards"]
    settings.CASINO_ENCRYPTION_KEYS = ["another key, of thirty-two characters or more"]
    assert player.refused("GET", f"/hands/{hand['id']}") == (503, "unavailable")


def test_a_table_in_order_is_not_cleared(casino):
    assert casino.operator.refused("POST", f"/operator/tables/{SLUG}/clear", WHY) == (400, "invalid")
    assert casino.operator.refused("POST", "/operator/tables/nowhere/clear", WHY) == (404, "not_found")


@pytest.mark.parametrize(("column", "value"), [("data", "'{}'"), ("data", "'{'"), *UNCONVERTIBLE])
def test_staff_find_and_void_a_damaged_hand_in_the_admin(casino, column, value):
    player, staff = casino.player(), logged_in("operator")
    sound, hand = player.play(), player.deal()
    spoil_the_deals(column, value, hand)
    for listing in ("hands/", f"hands/?player={player.id}"):
        assert all(f"/hands/{each['id']}/" in staff.open(listing).text for each in (sound, hand))
    assert player.username in staff.read(f"players/{player.id}/")
    assert "Void it to return its stakes" in staff.read(f"hands/{hand['id']}/")
    assert f"/hands/{hand['id']}/void/" in staff.open(f"hands/{hand['id']}/").text
    staff.submit(f"hands/{hand['id']}/void/", reason="Damaged")
    assert (player.wallet["held"], player.wallet["balance"]) == (0, GRANT + own_seat(sound)["result"]["net"])
    assert "Void it" not in staff.read(f"hands/{hand['id']}/")
    if column == "data":
        deal = Event.objects.get(hand=hand["id"], type="hand_dealt")
        assert str(deal.data) in staff.read(f"events/{deal.id}/")
