"""Tables with a beacon, through the API, with real relays on loopback and the test's clock."""

import json
import socket
from contextlib import ExitStack
from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import ImproperlyConfigured

from casino.accounts.actors import CONSOLE
from casino.core import environment
from casino.operations import restoring
from fairness import relays as fetching
from fairness import test_chain
from fairness.beacon import randomness_of
from games import drawings
from tests.casino.backoffice.staff import logged_in
from tests.casino.compliance.exporting import export, first, forge, read_records, run
from tests.support import relays
from tests.support.api import own_seat
from tests.support.races import at_once
from tests.support.relays import CHAIN, Relay
from tests.support.rounds import finish_round, is_proven, seated

SLUG = "drawn"


@pytest.fixture
def use_relays(settings, clock, monkeypatch):
    """Give the casino a relay for each behaviour. None stands for one that is dead."""
    monkeypatch.setattr(fetching, "TIMEOUT_SECONDS", 2)
    with ExitStack() as stack:
        # Bound but not listening, so that it refuses every connection.
        (deaf := stack.enter_context(socket.socket())).bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{deaf.getsockname()[1]}"

        def use(*behaviours):
            now = lambda: clock.now().timestamp()  # noqa: E731
            made = [behave and stack.enter_context(Relay(behave, now)) for behave in behaviours]
            settings.CASINO_BEACON_CHAIN = CHAIN
            settings.CASINO_BEACON_URLS = [each.url if each else dead for each in made]
            return made

        yield use


@pytest.fixture
def relay(use_relays):
    return use_relays(relays.honest)[0]


def close_window(clock, *players, slug=SLUG):
    for player in players:
        table = player.bet(slug)
    clock.to(table["deadline"])
    return players[0].table(slug)


def drawing_table(casino, clock, count=1, **settings):
    casino.add_table(SLUG, beacon=True, **settings)
    players = seated(casino, SLUG, count)
    return players, close_window(clock, *players)


def let_it_arrive(clock, table):
    clock.to(table["drawing"]["due_at"])
    drawings.deal_drawn()


def starts(casino, slug=SLUG):
    events = casino.public.all(f"/tables/{slug}/events")
    return [event["type"] for event in events if event["type"] in ("hand_dealt", "round_dropped")]


def test_a_round_is_drawn_dealt_and_proved(casino, clock, relay, tmp_path):
    (ada, bob), table = drawing_table(casino, clock, 2, seed_rounds=1)
    named = table["drawing"]["beacon"]
    assert (table["phase"], table["beacon"], table["clocks"]["drawing"]) == ("drawing", True, 30)
    assert ada.refused("PUT", f"/tables/{SLUG}/bet", {"bets": {"ante": 500}}) == (409, "betting_closed")
    assert ada.refused("DELETE", f"/tables/{SLUG}/seat") == (409, "hand_open")
    bob.post("/exclusion", {"days": 1})

    let_it_arrive(clock, table)

    fairness, signature = ada.table(SLUG)["hand"]["fairness"], test_chain.signature(named["round"])
    assert fairness["scheme"] == "hmac-sha256-drand-v1"
    assert (named | {"signature": signature, "randomness": randomness_of(signature)}).items() < fairness[
        "beacon"
    ].items()
    assert relay.given == [named["round"]]
    hand = finish_round(clock, SLUG, [ada], ada)
    assert len(hand["seats"]) == 2 and is_proven(casino, hand)
    assert ada.refused("GET", f"/hands/{hand['id']}/proof?version=1") == (400, "invalid")
    assert run("audit").status == 0

    chain = relay.settings(tmp_path)["CASINO_BEACON_CHAIN"]
    (tmp_path / "proof.json").write_text(json.dumps(ada.get(f"/hands/{hand['id']}/proof")))
    (tmp_path / "table.json").write_text(json.dumps(table))
    checked = run(
        "verify", tmp_path / "proof.json", "--beacon-chain", chain, "--receipt", tmp_path / "table.json"
    )
    assert checked.status == 0 and "agrees with the kept receipt" in checked.text
    for path in (
        tmp_path / "proof.json",
        export(tmp_path / "all"),
        export(tmp_path / "own", "--player", ada.id),
    ):
        assert run("verify", path, "--beacon-chain", chain).status == 0
        untrusted = run("verify", path)
        assert untrusted.status == 1 and "--beacon-chain" in untrusted.text


BAD_RELAYS = [relays.sends_the_round_before, relays.lags, relays.hangs, relays.fails, relays.babbles, None]


def test_relays_that_lie_lag_hang_or_are_dead_are_passed_over(casino, clock, use_relays):
    *bad, good = use_relays(*BAD_RELAYS, relays.lies_about_the_randomness)
    (ada,), table = drawing_table(casino, clock)
    number = table["drawing"]["beacon"]["round"]

    let_it_arrive(clock, table)

    beacon = ada.table(SLUG)["hand"]["fairness"]["beacon"]
    assert (beacon["round"], beacon["randomness"]) == (number, randomness_of(test_chain.signature(number)))
    page = logged_in("compliance").read("beacon/")
    for fault in (
        "1 of 7",
        "not that of the round",
        "did not answer in time",
        "status 500",
        "cannot be reached",
    ):
        assert fault in page
    finish_round(clock, SLUG, [ada], ada)
    good.requests.clear()
    let_it_arrive(clock, close_window(clock, ada))
    assert len(good.given) == 1 and bad[0].given == [number]


def test_without_its_round_the_table_returns_the_bets_and_everyone_sees_it(
    casino, clock, use_relays, tmp_path
):
    liar, _ = use_relays(relays.sends_the_round_before, None)
    (ada,), table = drawing_table(casino, clock)
    number = table["drawing"]["beacon"]["round"]
    let_it_arrive(clock, table)
    assert ada.table(SLUG)["phase"] == "drawing" and ada.wallet["held"] > 0

    clock.to(table["deadline"])

    after = ada.table(SLUG)
    (hand,) = ada.get("/hands")["results"]
    assert (hand["status"], hand["board"], own_seat(hand)["cards"]) == ("void", [], [None, None])
    assert str(number) in hand["void_reason"] and hand["fairness"]["beacon"]["signature"] is None
    assert (ada.wallet["held"], after["fairness"]["nonce"]) == (0, 1)
    liar.behave = relays.honest
    drawings.deal_drawn()
    assert starts(casino) == ["round_dropped"]
    (row,) = casino.operator.get(f"/operator/reports/dropped-rounds?player={ada.id}")["results"]
    assert (row["hand"], row["beacon_round"], row["staked"]) == (hand["id"], number, 2000)
    assert [row["voids"] for row in casino.operator.get("/operator/reports/games")["results"]] == [1]
    staff = logged_in("compliance")
    for page in ("beacon/", f"hands/{hand['id']}/", "reports/?report=dropped-rounds"):
        assert str(number) in staff.read(f"{page}")
    casino.operator.post(f"/operator/tables/{SLUG}/seeds/rotate", {"reason": "to check"})
    assert is_proven(casino, hand) and run("audit").status == 0 and run("rebuild").status == 0
    chain = liar.settings(tmp_path)["CASINO_BEACON_CHAIN"]
    for folder in (export(tmp_path / "all"), export(tmp_path / "table", "--table", SLUG)):
        assert run("verify", folder, "--beacon-chain", chain).status == 0
        assert first(read_records(folder), "round_dropped")["hand"] == hand["id"]


def test_fifty_tables_and_two_workers_fetch_one_round_once_and_deal_once(casino, clock, relay, monkeypatch):
    slugs = [f"t{number}" for number in range(50)]
    moment = clock.now()
    for name in ("now", "roughly_now"):
        monkeypatch.setattr(f"games.timekeeping.{name}", lambda: moment)
    for slug in slugs:
        casino.add_table(slug, beacon=True)
        seated(casino, slug, 1)[0].bet(slug)
    moment += timedelta(seconds=5)
    (named,) = {casino.public.get(f"/tables/{slug}")["drawing"]["beacon"]["round"] for slug in slugs}
    moment = CHAIN.due_at(named)
    clock.to(moment.isoformat())

    at_once(drawings.deal_drawn, drawings.deal_drawn)
    at_once(drawings.deal_drawn, drawings.deal_drawn)

    assert relay.requests == [(200, named)]
    assert [starts(casino, slug) for slug in slugs] == 50 * [["hand_dealt"]]


def test_replacing_the_seeds_drops_a_drawing(casino, clock, relay):
    (ada,), _ = drawing_table(casino, clock)
    restoring.replace_all_seeds(CONSOLE, reason="restored")
    assert (starts(casino), ada.wallet["held"]) == (["round_dropped"], 0)


def a_later_round(records):
    for type_name, find in (
        ("drawing_started", lambda data: data),
        ("hand_dealt", lambda data: data["fairness"]),
    ):
        find(first(records, type_name)["data"])["beacon"]["round"] += 1


def another_signature(records):
    signature = test_chain.signature(7)
    first(records, "hand_dealt")["data"]["fairness"]["beacon"] |= {
        "signature": signature,
        "randomness": randomness_of(signature),
    }


def another_fixed_seed(records):
    first(records, "drawing_started")["data"]["client_seeds"][0]["client_seed"] = "chosen later"


def a_quiet_cancellation(records):
    first(records, "checkpoint").update(type="window_cancelled", data={"reason": "service_down"})


def test_an_export_with_a_steered_round_fails(casino, clock, relay, tmp_path):
    let_it_arrive(clock, drawing_table(casino, clock)[1])
    folder, chain = export(tmp_path / "all"), relay.settings(tmp_path)["CASINO_BEACON_CHAIN"]
    honest = json.dumps(read_records(folder))
    causes = {
        a_later_round: "The first round that was due",
        another_signature: "The signature is not that of round",
        another_fixed_seed: "client_seeds.0.client_seed differs",
        a_quiet_cancellation: "after its drawing started",
    }
    for steer, cause in causes.items():
        steer(records := json.loads(honest))
        forge(folder, records)
        outcome = run("verify", folder, "--beacon-chain", chain)
        assert outcome.status == 1 and cause in outcome.text


def test_a_beacon_needs_a_relay_and_a_live_table(casino, use_relays):
    change = partial(casino.operator.send, "PATCH", body={"beacon": True})
    refusal = change("/operator/tables/main-floor")
    assert refusal.status_code == 400 and "CASINO_BEACON_URLS" in refusal.text
    use_relays(relays.honest)
    assert change("/operator/tables/ultimate-solo").status_code == 400
    staff = logged_in("operator")
    assert "is saved" in staff.submit(
        "tables/main-floor/edit/", beacon="True", clocks_drawing="12", reason="fairer"
    )
    table = casino.public.get("/tables/main-floor")
    assert (table["beacon"], table["clocks"]["drawing"]) == (True, 12)


def test_real_money_refuses_the_test_chain(casino, relay, settings, tmp_path, monkeypatch):
    monkeypatch.setenv("CASINO_BEACON_CHAIN", str(relay.settings(tmp_path)["CASINO_BEACON_CHAIN"]))
    assert environment.beacon_chain(real_money=False) == CHAIN
    with pytest.raises(ImproperlyConfigured, match="anyone can predict"):
        environment.beacon_chain(real_money=True)
    settings.CASINO_PLAY_CURRENCY = "TOY"
    refusal = casino.operator.send("PATCH", "/operator/tables/main-floor", {"beacon": True})
    assert refusal.status_code == 400 and "real money" in refusal.text
