from games import rulesets, tables
from games.analysis.figures import published_figures
from games.models import Solution
from tests.casino.backoffice.staff import last_action, text_of
from tests.games.engine.house_games import BAD_BEAT

BAD_BEAT_FORM = {
    "bet_label": "Bad Beat",
    "short_name": "bad_beat",
    "judge": "bad_beat",
    **{
        f"lines_bad_beat_{line}": odds.replace(":", " to ")
        for line, odds in BAD_BEAT.paytables["bad_beat"].items()
    },
}


def follow(operator, path, **typed):
    """Send a form that makes a draft, and return the draft's path."""
    response = operator.send(path, operator.form(path) | typed)
    assert "Draft from" in text_of(response), text_of(response)
    return response.request["PATH_INFO"].removeprefix("/admin/")


def test_a_side_bet_is_added_changed_and_published_and_another_removed(operator):
    draft = follow(operator, "rulesets/ultimate/add-side-bet/", **BAD_BEAT_FORM)
    assert Solution.objects.get().digest == rulesets.digest_of(BAD_BEAT)
    assert list(last_action().after["side_bets"]) == ["bad_beat"]

    draft = follow(operator, f"{draft}draft/", remove_trips="on", side_bets_bad_beat_on_fold="lose")
    assert "The edge on Bad Beat assumes no fold. Trips is removed." in operator.read(draft)
    operator.submit(f"{draft}publish/", short_name="cooler")
    rules = rulesets.get("cooler")
    assert [(bet.name, bet.on_fold) for bet in rules.bets[3:]] == [("bad_beat", "lose")]
    assert (rules.based_on, rules.paytables["bad_beat"]) == ("ultimate", BAD_BEAT.paytables["bad_beat"])
    assert rulesets.digest_of(rules) in draft


def test_a_side_bet_that_cannot_work_is_refused_and_nothing_is_drafted(operator):
    for typed, cause in [
        ({"short_name": "trips"}, "clashes with that of Trips"),
        ({"bet_label": "Blind"}, "The label 'Blind' clashes"),
        ({"judge": "hole_pocket"}, "needs a paytable"),
        ({"lines_bad_beat_flush": "31 for 1"}, "counts the stake"),
    ]:
        assert cause in operator.submit("rulesets/ultimate/add-side-bet/", **BAD_BEAT_FORM | typed)
    assert not Solution.objects.exists()


def test_a_tables_page_shows_what_its_cap_costs_and_what_a_round_can(operator):
    page = operator.read("tables/main-floor/")
    assert "one spot can win 53,000.00 Most that one round can cost the house 265,000.00" in page
    assert "The cap costs" not in page

    terms = {"max_payout": "20,000", "max_payout_covers": "all", "may_show": "False"}
    page = operator.submit("tables/main-floor/edit/", reason="Posted rules", **terms)
    config = tables.config_of("main-floor")
    assert (config.max_payout_covers, config.may_show) == ("all", False)
    assert "Being worked out" in page and "cost the house 100,000.00" in page

    rulesets.ask_for_costs_of_caps()
    assert "ultimate" not in operator.read("drafts/")
    (capped,) = rulesets.unsolved()
    assert capped.cap_antes == 200
    figures = published_figures("ultimate")
    rulesets.save_figures(capped, figures | {"house_edge": figures["house_edge"] + 0.01})
    page = operator.read("tables/main-floor/")
    assert "at an Ante of 100.00 1.0000% of the Ante, or 100.00 in 100 hands" in page
    assert "can also cut Side bets" in page
