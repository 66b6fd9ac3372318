import math
from datetime import timedelta

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from casino.accounts.actors import CONSOLE
from casino.compliance import daily, reports, totals
from casino.compliance.reports import bands, returns
from casino.compliance.totals import Returns
from casino.core.alerts import open_alerts
from casino.core.errors import Refusal
from casino.core.periods import Period
from casino.operations import alerts
from games.analysis.figures import published_figures
from games.engine.builtin import BUILT_IN
from tests.support import bulk

ANTE = 1000
ULTIMATE = published_figures("ultimate")


def played(bet, hands, rtp, cut=0):
    base = hands * ANTE
    wagered = round(base * (ULTIMATE["average_wager"] if bet == "main" else 1))
    return Returns(hands, wagered, round(wagered * rtp), round(wagered * cut), base, hands * ANTE**2, ANTE)


def store_totals(bet, figures, days_ago=0):
    tally, day = totals.Tally(), (timezone.now() - timedelta(days=days_ago)).date()
    key = totals.Key(day, "ultimate-solo", "ultimate", "FUN")
    tally.play[key], tally.returns[key, bet] = totals.Play(hands=figures.hands), figures
    daily.add(tally)


@pytest.mark.parametrize(
    ("bet", "rtp", "cut", "status", "alert"),
    [
        ("main", 0.9947, 0, "within", None),
        ("main", 1.01, 0, "high", "too much"),
        ("main", 0.95, 0, "low", None),
        ("main", 0.9947, 0.02, "high", "too much"),
        ("trips", 0.965, 0, "within", None),
        ("trips", 0.99, 0, "high", "too much"),
        ("trips", 0.94, 0, "low", "too little"),
        ("trips", 0.94, 0.025, "within", None),
    ],
)
def test_the_main_game_alerts_when_high_and_a_side_bet_both_ways(
    transactional_db, bet, rtp, cut, status, alert
):
    store_totals(bet, played(bet, 1_000_000, rtp, cut))
    (row,) = reports.rtp(Period())
    returns.raise_alerts()

    assert (row["status"], row["alert"]) == (status, bool(alert))
    assert row["exact_rtp"] == pytest.approx({"main": 0.994738, "trips": 0.965021}[bet], abs=1e-6)
    assert [(a.subject, alert in a.detail) for a in open_alerts()] == [
        (f"ultimate {bet} in FUN", True)
    ] * bool(alert)


def test_a_long_fair_record_does_not_hide_a_fault_of_today(transactional_db):
    store_totals("trips", played("trips", 100_000_000, 0.965), days_ago=20)
    store_totals("trips", played("trips", 10_000, 1.3))
    returns.raise_alerts()

    assert [row["status"] for row in reports.rtp(Period())] == ["within"]
    assert open_alerts().count() == 1


def test_an_alert_is_raised_once_and_again_a_day_after_it_is_acknowledged(transactional_db, clock):
    store_totals("trips", played("trips", 1_000_000, 1.2))
    returns.raise_alerts()
    returns.raise_alerts()
    alert = open_alerts().get()
    assert alert.times_seen == 2

    alerts.acknowledge(CONSOLE, alert.id, reason="Looking into it")
    with pytest.raises(Refusal, match="already acknowledged"):
        alerts.acknowledge(CONSOLE, alert.id, reason="Again")
    returns.raise_alerts()
    assert not open_alerts()
    clock.forward(hours=25)
    returns.raise_alerts()
    assert open_alerts().count() == 1


def test_one_royal_flush_among_few_hands_is_within_the_band():
    few = played("main", 20, 1)
    band = bands.band(BUILT_IN["ultimate"], ULTIMATE, "main", few)
    assert (few.returned + 505 * ANTE) / few.wagered < band.high


def test_with_many_hands_the_band_is_about_five_standard_errors():
    hands = 10**9
    band = bands.band(BUILT_IN["ultimate"], ULTIMATE, "trips", played("trips", hands, 1))
    error = ULTIMATE["side_bet_deviations"]["trips"] / math.sqrt(hands)
    assert (band.high - band.exact) / error == pytest.approx(5.26, abs=0.02)
    assert (band.exact - band.low) / error == pytest.approx(5.26, abs=0.02)


@pytest.mark.parametrize("hands", [10, 1000, 100_000])
def test_a_fair_long_shot_leaves_its_band_no_more_often_than_stated(hands, monkeypatch):
    monkeypatch.setattr(bands, "FALSE_ALARM", 0.01)
    chance, prize = 1 / 500, 500
    results = np.random.default_rng(hands).binomial(hands, chance, 100_000) * prize - hands
    variance = hands * prize**2 * chance * (1 - chance)
    assert np.mean(results > bands.margin(variance, prize)) < 0.01
    assert np.mean(-results > bands.margin(variance, 1)) < 0.01


def test_a_report_takes_as_many_queries_however_long_the_history(transactional_db):
    def queries(player):
        period, counts = Period(now - timedelta(days=40, hours=3), now - timedelta(days=2, hours=5)), []
        for report in (reports.games, reports.liability, reports.rtp):
            for who in (None, player):
                with CaptureQueriesContext(connection) as captured:
                    assert report(period, player=who, by_day=True)
                counts.append(len(captured))
        return counts

    now = timezone.now()
    assert queries(bulk.load(60, rounds=0).regular) == queries(bulk.load(100).regular)
