from dataclasses import replace

import pytest

from casino.accounts.models import StaffAction
from fairness.models import Reveal
from games import rulesets, tables
from games.analysis.figures import published_figures
from games.defaults import default_tables
from games.engine.settlement import RakeStep
from games.engine.stakes import Limit
from games.models import Solution
from tests.casino.backoffice.staff import last_action, text_of
from tests.support.rounds import seated
from tests.support.stored import everything_stored


def test_saving_a_table_as_it_is_shown_changes_nothing(operator):
    before = everything_stored()
    for config in default_tables("FUN"):
        assert "is saved" in operator.submit(f"tables/{config.slug}/edit/", reason="no change")
    assert everything_stored() == before


def test_a_card_room_is_made_from_ordinary_fields(operator):
    operator.submit(
        "tables/-/add/",
        name="Back Room",
        short_name="back-room",
        ruleset="ultimate-cardroom",
        limits_ante_min="5",
        limits_ante_max="50",
        limits_pocket_min="1",
        limits_pocket_max="10",
        limits_bonus_min="1",
        clocks_decision="12.5",
        min_bank="2,000",
        rake_1_from="",
        rake_1_amount="",
        rake_4_from="20",
        rake_4_amount="1.50",
    )
    config = tables.config_of("back-room")
    assert config.limits == {"ante": Limit(500, 5000), "pocket": Limit(100, 1000)}
    assert (config.status, config.clocks.decision, config.min_bank) == ("open", 12.5, 200_000)
    assert config.rake == tuple(
        RakeStep(*step) for step in [(0, 100), (2000, 150), (10_000, 300), (30_000, 500)]
    )


@pytest.mark.parametrize(
    ("typed", "field", "message"),
    [
        ({"short_name": "main-floor"}, "short_name", "already a table"),
        ({"short_name": "Back Room"}, "short_name", "Lower-case"),
        ({"limits_ante_max": "0.50"}, "limits_ante_max", "from 1.00 to 10,000,000.00"),
        ({"limits_trips_min": "1"}, "limits_trips_max", "both boxes"),
        ({"seat_count": "23"}, "seat_count", "from 1 to 22"),
        ({"clocks_betting": "nan"}, "clocks_betting", "Enter a number"),
        ({"ruleset": "ultimate-cardroom", "mode": "solo"}, "mode", "its tables are live"),
        ({"ruleset": "ultimate-cardroom", "rake_1_from": "0"}, "rake_1_from", "two rows"),
    ],
)
def test_a_bad_setting_is_marked_on_its_field(operator, typed, field, message):
    fields = operator.form("tables/-/add/") | {"name": "New", "short_name": "new"} | typed
    before = everything_stored()
    assert message in operator.send("tables/-/add/", fields).context_data["form"].errors[field][0]
    assert everything_stored() == before


def test_settings_that_the_browser_hid_are_kept_and_an_unticked_box_is_not(operator):
    path = "tables/card-room/edit/"
    sent = {
        name: value for name, value in operator.form(path).items() if not name.startswith(("rake", "advice"))
    }
    before = tables.config_of("card-room")
    operator.send(path, sent | {"reason": "no hints"})
    assert tables.config_of("card-room") == replace(before, advice=False)


def test_an_old_form_cannot_undo_a_colleagues_change(casino, operator):
    path = "tables/main-floor/edit/"
    fields = operator.form(path) | {"name": "Mine", "reason": "rename"}
    casino.operator.patch("/operator/tables/main-floor", {"max_payout": 100_000})
    assert "Someone changed this table" in text_of(operator.send(path, fields))
    assert tables.config_of("main-floor").max_payout == 100_000


def test_an_edit_is_recorded_with_what_changed(operator):
    operator.submit("tables/main-floor/edit/", limits_ante_max="250", reason="weekend")
    assert "limits.ante.max 10000 25000" in operator.read(f"staff-actions/{last_action().id}/")


def test_closing_all_play_returns_bets_reveals_seeds_and_lets_hands_finish(casino, operator):
    (bettor,), soloist = seated(casino, "main-floor", 1), casino.player()
    bettor.bet()
    hand = soloist.deal()
    operator.submit("tables/-/close/", reason="maintenance")
    assert {table["status"] for table in casino.operator.all("/operator/tables")} == {"closed"}
    assert bettor.wallet["held"] == 0
    assert Reveal.objects.filter(owner="table:main-floor").exists()
    assert soloist.finish(hand)["status"] == "settled"

    operator.submit("tables/-/open/", tables=["main-floor", "card-room"], reason="done")
    opened = [table["slug"] for table in casino.operator.all("/operator/tables") if table["status"] == "open"]
    assert sorted(opened) == ["card-room", "main-floor"]


def test_a_paytable_that_is_unsolved_or_favours_the_player_needs_a_logged_override(operator):
    assert "such as 3:2" in operator.submit("rulesets/ultimate/draft/", paytables_trips_flush="seven")
    drafted = operator.submit(
        "rulesets/ultimate/draft/", paytables_trips_flush="20:1", paytables_blind_straight=""
    )
    assert "still being worked out" in drafted and "Flush 20:1 was 7:1" in drafted
    draft = Solution.objects.get().digest
    operator.submit(f"drafts/{draft}/publish/", short_name="generous")
    rules = rulesets.get("generous")
    assert rules.paytables["trips"]["flush"] == "20:1" and "straight" not in rules.paytables["blind"]
    assert rulesets.digest_of(rules) == draft

    edit = {"path": "tables/ultimate-solo/edit/", "ruleset": "generous", "reason": "promotion"}
    assert "not solved yet" in operator.submit(**edit)
    rulesets.save_figures(rules, published_figures("ultimate") | {"side_bets": {"trips": -0.25}})
    assert "favours the player: the Trips bet by 25.000%" in operator.read("rulesets/generous/")
    assert "favours the player" in operator.submit(**edit)
    assert tables.config_of("ultimate-solo").ruleset == "ultimate"

    operator.submit(**edit, override_reason="one night only")
    assert tables.config_of("ultimate-solo").ruleset == "generous"
    assert StaffAction.objects.get(action="ruleset_overridden").reason == "one night only"
