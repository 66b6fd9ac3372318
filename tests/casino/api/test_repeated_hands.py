"""A hand's answer is not stored, and a retry must still get it byte for byte."""

import uuid

import pytest
from django.core.management import call_command

from casino.core.models import Alert, RememberedAnswer
from fairness import receipts
from fairness.models import SeedPair
from games import damage
from games.models import Event
from tests.casino.compliance.exporting import play_every_game
from tests.support.api import GRANT, Caller, own_seat
from tests.support.database import triggers_lifted
from tests.support.rounds import deal_round, finish_round, seated

ANTE = {"ante": 1000}
DEAL = {"table": "ultimate-solo", "bets": ANTE}


@pytest.fixture
def repeat_all(monkeypatch):
    """Gives each command on a hand a key. The function sends them all again, and returns their answers."""
    send, sent = Caller.send, []

    def with_key(caller, method, path, body=None, **options):
        if method != "POST" or not path.startswith("/hands"):
            return send(caller, method, path, body, **options)
        request, key = (caller, method, path, body), str(uuid.uuid4())
        response = send(*request, key=key)
        if response.is_success:
            sent.append((request, key, response))
        return response

    def repeat():
        assert RememberedAnswer.objects.filter(recipe__isnull=False, sealed_answer="").count() == len(sent)
        for request, key, first in sent:
            again = send(*request, key=key)
            assert (again.status_code, again.content) == (first.status_code, first.content)
            assert again.headers["Idempotent-Replayed"] == "true"
        return [first.json() for _, _, first in sent]

    monkeypatch.setattr(Caller, "send", with_key)
    return repeat


def test_every_game_repeats_after_its_seeds_are_revealed(casino, clock, repeat_all):
    play_every_game(casino, clock)
    hands = repeat_all()
    assert {hand["status"] for hand in hands} == {"open", "settled"}
    assert any("bank" in hand for hand in hands) and len({hand["ruleset"] for hand in hands}) > 4


def test_a_repeat_shows_the_balance_and_the_cards_of_its_own_time(casino, repeat_all):
    player = casino.player(balance=550)
    hand = player.deal(ante=100)
    casino.pay(player, "deposits", 10_000)
    player.finish(hand)
    player.post("/seeds/rotate")
    dealt = repeat_all()[0]
    assert own_seat(dealt)["unaffordable"] == [{"action": "bet_4x", "needed": 300, "available": 250}]
    assert (dealt["dealer"], dealt["fairness"]["server_seed"]) == ([None, None], None)


def test_a_live_hand_repeats_with_what_was_shown_and_revealed_by_then(casino, clock, repeat_all):
    casino.add_table("short", seed_rounds=1)
    first, second = players = seated(casino, "short", 2)
    hand = deal_round(clock, "short", dict.fromkeys(players, ANTE))
    first.act(hand, "bet_4x")
    second.post(f"/hands/{hand['id']}/show", {"cards": own_seat(second.table("short")["hand"])["cards"]})
    finish_round(clock, "short", players, first)
    deal_round(clock, "short", dict.fromkeys(players, ANTE))
    raised, shown, *_, last = repeat_all()
    assert raised["seats"][1]["cards"] == [None, None] != shown["seats"][1]["shown"]
    assert shown["fairness"]["server_seed"] is None and last["fairness"]["server_seed"]


def test_a_repeat_outlives_the_keys_and_is_signed_with_the_new_one(casino, settings):
    player = casino.player()
    first = player.post("/hands", DEAL, key="k")
    settings.CASINO_ENCRYPTION_KEYS = [
        "a new key, of more than 32 characters",
        *settings.CASINO_ENCRYPTION_KEYS,
    ]
    call_command("reseal")
    settings.CASINO_ENCRYPTION_KEYS = settings.CASINO_ENCRYPTION_KEYS[:1]
    assert player.post("/hands", DEAL, key="k") == first

    settings.CASINO_SIGNING_KEY = "ab" * 32
    again = player.post("/hands", DEAL, key="k")
    before, after = receipts.read(first.pop("receipt")), receipts.read(again.pop("receipt"))
    assert (again, after.claims) == (first, before.claims) and after.key != before.key


DAMAGE = {
    "unreadable": lambda events: events.update(data="{}"),
    "all gone": lambda events: events.delete(),
    "the last gone": lambda events: events.filter(type="hand_settled").delete(),
    "one gone": lambda events: events.filter(type="decision_made").delete(),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_repeat_of_a_damaged_hand_says_so_and_is_not_played_again(casino, kind):
    player = casino.player()
    hand = player.deal()
    request = (f"/hands/{hand['id']}/actions", {"street": "preflop", "action": "bet_4x"})
    assert player.post(*request, key="k")["status"] == "settled"
    wallet = player.wallet
    with triggers_lifted():
        DAMAGE[kind](Event.objects.filter(hand=hand["id"]))
    assert player.refused("POST", *request, key="k") == (409, "out_of_order")
    assert player.wallet == wallet


def test_a_repeat_after_its_seed_was_lost_has_no_cards_and_raises_no_alert(casino, monkeypatch):
    monkeypatch.setattr(damage, "REPORT_EVERY_SECONDS", 0)
    player = casino.player()
    first = player.post("/hands", DEAL, key="k")
    SeedPair.objects.filter(owner=player.id).update(sealed_seed="damaged")
    casino.operator.post(f"/operator/hands/{first['id']}/void", {"reason": "why"})
    Alert.objects.all().delete()
    again = player.post("/hands", DEAL, key="k")
    assert (again["id"], own_seat(again)["cards"]) == (first["id"], [None, None])
    assert (player.wallet["balance"], player.wallet["held"]) == (GRANT, 0)
    assert not Alert.objects.exists()
