import pytest

from casino.accounts.models import StaffAction
from games import rulesets
from tests.support.api import BORN, own_seat

GENEROUS = {
    "slug": "generous",
    "based_on": "ultimate",
    "paytables": {"trips": {"high_card": "2:1", "flush": None}},
}
TABLE = {
    "slug": "t",
    "name": "T",
    "ruleset": "generous",
    "mode": "solo",
    "limits": {"ante": {"min": 1, "max": 900}},
}


def solved(slug, **figures):
    rulesets.save_figures(rulesets.get(slug), {**rulesets.figures(rulesets.get("ultimate")), **figures})


def test_the_default_tables_are_there(casino):
    tables = {table["slug"]: table for table in casino.public.all("/tables?limit=3")}
    assert {slug: table.get("seat_count") for slug, table in tables.items()} == {
        "ultimate-solo": None,
        "main-floor": 5,
        "high-limit": 5,
        "holdem-bonus-solo": None,
        "holdem-bonus-live": 5,
        "casino-holdem-solo": None,
        "casino-holdem-live": 6,
        "card-room": 7,
    }
    assert tables["high-limit"]["limits"] == {
        "ante": {"min": 2500, "max": 25_000},
        "trips": {"min": 100, "max": 10_000},
    }
    assert tables["casino-holdem-live"]["max_payout"] == 500_000
    room = tables["card-room"]
    assert (room["min_bank"], room["max_spots"], room["rake"][1]) == (
        1_500_000,
        3,
        {"from": 5000, "rake": 200},
    )


def test_a_rule_set_tells_a_client_how_to_draw_it(casino):
    rules = casino.public.get("/rulesets/casino-holdem")
    assert [(s["name"], s["board"], s["actions"]) for s in rules["streets"]] == [
        ("flop", 3, ["bet_2x", "fold"])
    ]
    assert {"name": "pair_of_aces", "label": "Pair of aces", "odds": "7:1"} in rules["bets"][-1]["lines"]
    assert (rules["qualifier"], rules["reserve_antes"]) == ({"category": "pair", "rank": "4"}, 2)
    assert rules["figures"]["house_edge"] == pytest.approx(0.0215765, abs=1e-7)


def test_a_new_rule_set_inherits_never_changes_and_pays_by_its_own_table(casino):
    rules = casino.operator.post("/operator/rulesets", GENEROUS)
    trips = rules["paytables"]["trips"]
    assert (trips["high_card"], trips["straight"], "flush" in trips, rules["figures"]) == (
        "2:1",
        "4:1",
        False,
        None,
    )
    assert casino.operator.refused("POST", "/operator/rulesets", GENEROUS) == (400, "invalid")
    assert casino.operator.refused("POST", "/operator/rulesets", {**GENEROUS, "slug": "ultimate"}) == (
        400,
        "invalid",
    )

    limits = {"ante": {"min": 1, "max": 900}, "trips": {"min": 1, "max": 900}}
    casino.operator.post("/operator/tables", {**TABLE, "limits": limits, "override_reason": "Promotion"})
    player = casino.player()
    while (result := own_seat(player.play("t", ante=1, trips=100))["result"])["category"] != "high_card":
        pass
    assert result["bets"]["trips"]["returned"] == 300


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"paytables": {"trips": {"five_aces": "9:1"}}}, "paytables.trips.five_aces"),
        ({"paytables": {"bonus": {"aa": "9:1"}}}, "paytables.bonus"),
        ({"paytables": {"trips": {"flush": "0:1"}}}, "paytables.trips.flush"),
        ({"paytables": {"trips": {"flush": "-7:1"}}}, "paytables.trips.flush"),
        ({"paytables": {"trips": {"flush": 7}}}, "paytables.trips.flush"),
        ({"based_on": "baccarat"}, "based_on"),
    ],
)
def test_a_bad_rule_set_is_refused_by_name(casino, changes, field):
    response = casino.operator.send("POST", "/operator/rulesets", {**GENEROUS, **changes})
    assert (response.status_code, list(response.json()["errors"])) == (400, [field])


@pytest.mark.parametrize("figures", [None, {"house_edge": -0.001}, {"side_bets": {"trips": -0.2}}])
def test_a_table_opens_on_an_unsolved_or_generous_rule_set_only_by_a_logged_override(casino, figures):
    casino.operator.post("/operator/rulesets", GENEROUS)
    if figures:
        solved("generous", **figures)
    unapproved = (409, "ruleset_unapproved")
    assert casino.operator.refused("POST", "/operator/tables", TABLE) == unapproved
    assert (
        casino.operator.refused("PATCH", "/operator/tables/main-floor", {"ruleset": "generous"}) == unapproved
    )
    casino.operator.post("/operator/tables", {**TABLE, "status": "closed"})
    assert casino.operator.refused("PATCH", "/operator/tables/t", {"status": "open"}) == unapproved
    assert (
        casino.operator.refused("PATCH", "/operator/tables/t", {"status": "open", "override_reason": " "})[0]
        == 400
    )

    casino.operator.patch("/operator/tables/t", {"status": "open", "override_reason": "Promotion"})
    assert StaffAction.objects.get(action="ruleset_overridden").reason == "Promotion"
    assert casino.operator.patch("/operator/tables/t", {"name": "Still open"})["status"] == "open"


def test_a_solved_rule_set_that_favours_the_house_needs_no_override(casino):
    casino.operator.post("/operator/rulesets", GENEROUS)
    solved("generous")
    assert casino.operator.post("/operator/tables", TABLE)["status"] == "open"


def test_a_change_keeps_what_it_leaves_out_and_is_recorded(casino):
    changes = {"clocks": {"betting": 0.5}, "limits": {"trips": None}, "reason": "Faster"}
    table = casino.operator.patch("/operator/tables/main-floor", changes)
    assert (table["clocks"]["betting"], table["clocks"]["decision"], list(table["limits"])) == (
        0.5,
        20,
        ["ante"],
    )
    record = StaffAction.objects.get(action="table_changed")
    assert (record.before["clocks"]["betting"], record.after["clocks"]["betting"]) == (25, 0.5)
    assert (record.subject, record.reason, record.actor[:4]) == ("table:main-floor", "Faster", "key:")


def test_mode_and_seats_change_only_at_an_empty_table(casino):
    player = casino.player()
    player.sit()
    for change in ({"mode": "solo"}, {"seat_count": 3}):
        assert casino.operator.refused("PATCH", "/operator/tables/main-floor", change) == (
            409,
            "table_occupied",
        )
    player.delete("/tables/main-floor/seat")
    casino.operator.patch("/operator/tables/main-floor", {"mode": "solo"})
    assert player.play("main-floor")["status"] == "settled"


@pytest.mark.parametrize(
    ("slug", "changes", "field"),
    [
        ("main-floor", {"limits": {"ante": {"min": 200, "max": 100}}}, "limits.ante.max"),
        ("main-floor", {"limits": {"ante": None}}, "limits.ante"),
        ("main-floor", {"limits": {"bonus": {"min": 1, "max": 2}}}, "limits.bonus"),
        ("main-floor", {"clocks": {"decision": 0}}, "clocks.decision"),
        ("main-floor", {"name": None}, "name"),
        ("main-floor", {"slug": "other"}, "slug"),
        ("main-floor", {"ruleset": "baccarat"}, "ruleset"),
        ("main-floor", {"min_bank": 1000}, "min_bank"),
        ("casino-holdem-live", {"seat_count": 7}, "seat_count"),
        ("card-room", {"min_bank": 500}, "min_bank"),
        ("card-room", {"mode": "solo"}, "mode"),
    ],
)
def test_a_bad_table_change_is_refused_by_name(casino, slug, changes, field):
    response = casino.operator.send("PATCH", f"/operator/tables/{slug}", changes)
    assert (response.status_code, list(response.json()["errors"])) == (400, [field])


def test_an_external_id_is_unique_findable_and_hidden_from_the_player(casino):
    body = {"username": "ada", "date_of_birth": BORN, "external_id": "crm/7 ' OR 1=1"}
    record = casino.operator.post("/operator/players", body)
    casino.player()
    twin = casino.operator.send("POST", "/operator/players", {**body, "username": "bea"})
    assert list(twin.json()["errors"]) == ["external_id"]
    assert casino.operator.all("/operator/players?external_id=crm/7 ' OR 1%3D1") == [record]
    assert casino.operator.all("/operator/players?external_id=") == []
    casino.public.token = casino.operator.post(f"/operator/players/{record['id']}/tokens")["token"]
    assert "crm" not in str(casino.public.get("/me"))
