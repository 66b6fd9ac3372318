"""An override covers only the objection that was shown, and Reopen play undoes only Close all play."""

import pytest
from django.utils.module_loading import import_string

from casino.core.alerts import open_alerts
from casino.periodic import JOBS
from games import rulesets, tables
from games.analysis.figures import published_figures
from games.models import TableSummary
from tests.casino.backoffice.staff import text_of

EDIT = "tables/ultimate-solo/edit/"


@pytest.fixture
def unsolved(casino):
    paytables = {"trips": {"flush": "50:1"}}
    casino.operator.post(
        "/operator/rulesets", {"slug": "rich", "based_on": "ultimate", "paytables": paytables}
    )


def solve(trips_edge):
    figures = published_figures("ultimate") | {"side_bets": {"trips": trips_edge}}
    rulesets.save_figures(rulesets.get("rich"), figures)


def review():
    """Through the schedule, since nothing else runs it."""
    import_string({job.name: job.function for job in JOBS}["close_unapproved_tables"])()


def open_tables():
    return set(TableSummary.objects.filter(status="open").values_list("slug", flat=True))


def test_a_table_that_opened_unsolved_closes_with_an_alert_if_it_favours_the_player(
    casino, operator, unsolved
):
    operator.submit(EDIT, ruleset="rich", reason="new", override_reason="cannot wait")
    solve(-1.269)
    raised = {"limits": {"trips": {"min": 100, "max": 900_000}}}
    assert casino.operator.refused("PATCH", "/operator/tables/ultimate-solo", raised) == (
        409,
        "ruleset_unapproved",
    )
    assert "give an override reason" in operator.submit(EDIT, limits_trips_max="9,000", reason="more")
    review()
    assert "ultimate-solo" not in open_tables()
    assert "the Trips bet by 126.900%" in open_alerts().get().detail

    operator.submit("tables/ultimate-solo/open/", reason="promotion", override_reason="we know")
    review()
    assert "ultimate-solo" in open_tables()
    assert "the Trips bet by 126.900%" in operator.submit(EDIT, limits_trips_max="9,000", reason="more")
    assert tables.config_of("ultimate-solo").limits["trips"].max == 900_000


def test_a_table_that_opened_unsolved_stays_open_if_it_favours_the_house(operator, unsolved):
    operator.submit(EDIT, ruleset="rich", reason="new", override_reason="cannot wait")
    review()
    solve(0.02)
    review()
    assert "ultimate-solo" in open_tables() and not open_alerts().exists()


@pytest.mark.parametrize("path", ["tables/shut/open/", EDIT])
def test_an_override_is_refused_if_the_objection_changed_while_the_form_was_open(
    casino, operator, unsolved, path
):
    casino.add_table("shut", ruleset="rich", status="closed")
    fields = operator.form(path) | {"ruleset": "rich", "reason": "new", "override_reason": "cannot wait"}
    solve(-0.5)
    refused = operator.send(path, fields)
    assert "The solver has just finished" in text_of(refused)
    assert not TableSummary.objects.filter(ruleset="rich", status="open").exists()
    operator.send(path, fields | {"shown_unsolved": refused.context_data["form"]["shown_unsolved"].value()})
    assert TableSummary.objects.filter(ruleset="rich", status="open").exists()


def test_reopening_opens_exactly_what_was_last_closed_together(casino, operator, unsolved):
    operator.submit("tables/-/close/", reason="an earlier night")
    operator.submit(
        "tables/-/open/", tables=["main-floor", "card-room", "ultimate-solo"], reason="only these"
    )
    operator.submit(EDIT, ruleset="rich", reason="new", override_reason="cannot wait")
    for _ in range(2):
        operator.submit("tables/-/close/", reason="maintenance")
    for action in ("open", "close"):
        operator.submit(f"tables/card-room/{action}/", reason="it stays shut")
    operator.submit("tables/-/reopen/", reason="done")
    assert open_tables() == {"main-floor", "ultimate-solo"}
    assert "/admin/tables/-/reopen/" not in operator.open("tables/").text

    operator.submit("tables/-/close/", reason="maintenance")
    solve(-0.5)
    assert "needs a new override" in operator.submit("tables/-/reopen/", reason="done")
    assert open_tables() == {"main-floor"}
