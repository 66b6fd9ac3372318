"""What each type of event tells its receiver."""

import pytest
from django.db import transaction

from casino.accounts.models import User
from casino.compliance.export import job
from casino.core.alerts import raise_alert
from casino.core.models import Alert
from casino.integrations.webhooks.models import EVENT_TYPES
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from tests.casino.integrations.webhooks import deliver, messages
from tests.support.api import own_seat
from tests.support.database import triggers_lifted
from tests.support.rounds import deal_round, finish_round, seated
from tests.support.stored import everything_stored
from tests.support.wallets import Wallet

EXTERNAL_ID = 'crm-4711 "Zoë"'


@pytest.fixture
def player(casino):
    player = casino.player()
    User.objects.filter(id=player.id).update(external_id=EXTERNAL_ID)
    player.named = {"player": player.id, "brand": "default", "external_id": EXTERNAL_ID}
    return player


def without(data, *names):
    return {name: value for name, value in data.items() if name not in names}


def test_a_settled_hand_and_a_void_one(casino, player, listen):
    player.play()
    receiver = listen("hand.settled", "hand.voided")
    settled, voided = player.play(ante=1000, trips=500), player.deal()
    casino.operator.post(f"/operator/hands/{voided['id']}/void", {"reason": "a fault"})
    deliver()

    result = own_seat(settled)["result"]
    shared = {"table": "ultimate-solo", "ruleset": "ultimate", "currency": "FUN", "bank": None}
    (event,) = receiver.accepted("hand.settled")
    record = casino.operator.get(f"/operator/journal?after={event['data']['position'] - 1}")["results"][0]
    assert (record["type"], record["hand"]) == ("hand_settled", settled["id"])
    assert event == {
        "type": "hand.settled",
        "timestamp": record["at"],
        "data": shared
        | {
            "position": record["position"],
            "hand": settled["id"],
            "players": [player.named | {"staked": result["staked"], "returned": result["returned"]}],
        },
    }
    (data,) = receiver.data("hand.voided")
    assert without(data, "position") == shared | {
        "hand": voided["id"],
        "reason": "a fault",
        "players": [player.named | {"staked": 2000, "returned": 2000}],
    }


def test_a_round_in_the_card_room_names_each_player_once_and_the_bank(casino, clock, listen):
    banker, *players = everyone = seated(casino, "card-room", 3)
    receiver = listen("hand.settled", "balance.changed")
    before = {each.id: each.wallet["balance"] for each in everyone}
    banker.put("/tables/card-room/bank", {"amount": 2_000_000})
    deal_round(clock, "card-room", {each: {"ante": 1000} for each in players})
    finish_round(clock, "card-room", players, banker)
    deliver()

    (data,) = receiver.data("hand.settled")
    assert data["bank"] == banker.id
    nets = {each.id: each.wallet["balance"] - before[each.id] for each in everyone}
    assert len(data["players"]) == 3
    assert {part["player"]: part["returned"] - part["staked"] for part in data["players"]} == nets
    assert {each["player"]: each["amount"] for each in receiver.data("balance.changed")} == nets


def test_balances_and_large_wins_follow_the_ledger(casino, player, listen):
    casino.operator.patch("/operator/currencies/FUN", {"large_win": 1000})
    casino.add_table("any", mode="solo", limits={"ante": {"min": 1, "max": 1000}})
    receiver = listen("balance.changed", "win.large")
    casino.operator.post(f"/operator/players/{player.id}/deposits", {"amount": 10**8}, key="pay-1")
    results = {}
    # Until a win has come on each side of the threshold.
    for ante in (1, 1000):
        while True:
            hand = player.play("any", choose=lambda actions: actions[-1], ante=ante)
            results[hand["id"]] = own_seat(hand)["result"]
            if results[hand["id"]]["net"] > 0:
                break
    deliver()

    deposit, *settlements = receiver.data("balance.changed")
    assert without(deposit, "position", "transfer") == player.named | {
        "currency": "FUN",
        "kind": "deposit",
        "amount": 10**8,
        "balance": 2_500_000 + 10**8,
        "hand": None,
        "reference": "pay-1",
    }
    assert {each["hand"]: each["amount"] for each in settlements} == {h: r["net"] for h, r in results.items()}
    assert settlements[-1]["balance"] == player.wallet["balance"]
    (win,) = receiver.data("win.large")
    amounts = {name: results[hand["id"]][name] for name in ("staked", "returned", "net")}
    assert win == win | player.named | amounts | {"hand": hand["id"], "table": "any", "currency": "FUN"}


def test_a_brand_with_its_own_wallet_hears_of_hands_but_not_of_balances(casino, listen):
    receiver = listen("hand.settled", "balance.changed")
    with Wallet() as wallet:
        wallet.add_brand(casino)
        player = wallet.launch(casino)
        player.play()
        deliver()
    (event,) = receiver.accepted()
    (part,), user = event["data"]["players"], User.objects.get(id=player.id)
    assert (part["brand"], part["external_id"]) == (user.brand_id, user.external_id) != ("default", None)


def test_limits_suspensions_and_exclusions(casino, player, listen):
    receiver = listen(*(name for name in EVENT_TYPES if name.startswith("player.")))
    deal, account = {"table": "ultimate-solo", "bets": {"ante": 1000}}, f"/operator/players/{player.id}"
    player.put("/limits", {"wager": {"day": 500}})
    assert player.refused("POST", "/hands", deal) == (403, "limit_reached")
    casino.operator.patch(account, {"status": "suspended", "reason": "a check"})
    assert player.refused("POST", "/hands", deal) == (403, "suspended")
    casino.operator.patch(account, {"status": "active", "reason": "checked"})
    player.post("/exclusion", {"days": 7})
    deliver()

    events = sorted(receiver.accepted(), key=lambda event: event["data"]["position"])
    types = ["limit_changed", "limit_reached", "suspended", "reinstated", "excluded"]
    assert [event["type"] for event in events] == [f"player.{name}" for name in types]
    changed, reached, suspended, reinstated, excluded = (event["data"] for event in events)
    assert all(event["data"] == event["data"] | player.named | {"currency": "FUN"} for event in events)
    assert changed["limits"]["active"] == [{"by": "player", "kind": "wager", "period": "day", "amount": 500}]
    assert (reached["refused"], reached["table"], reached["bets"]) == ("bet", "ultimate-solo", {"ante": 1000})
    assert reached["limit"] == {
        "kind": "wager",
        "period": "day",
        "amount": 500,
        "available": 500,
        "resets_at": None,
    }
    assert (suspended["suspended"], suspended["by"], reinstated["suspended"]) == (True, "operator", False)
    until = player.send("POST", "/hands", deal).json()["resets_at"]
    assert (excluded["by"], excluded["excluded_until"][:19]) == ("player", until[:19])


def test_an_export_and_an_alert_are_announced_once_and_replayed(casino, listen):
    receiver, start = listen("export.ready", "alert.raised"), sequencer.head()
    export = casino.operator.post("/operator/exports", {})
    job.run_pending()
    for _ in range(2):
        raise_alert(Alert.Kind.AUDIT, "a row", "It differs.")
    deliver()

    (ready,), (alert,) = receiver.data("export.ready"), receiver.data("alert.raised")
    assert ready["export"] == export["id"]
    assert ready["size"] == len(
        casino.operator.send("GET", ready["download"].removeprefix("/api/v1")).content
    )
    assert without(alert, "position", "alert") == {
        "kind": "audit",
        "subject": "a row",
        "detail": "It differs.",
    }
    casino.operator.post(f"{receiver.path}/replay", {"after": start})
    deliver()
    assert (len(receiver.accepted()), len({each.id for each in receiver.deliveries})) == (4, 2)


def test_nothing_that_was_rolled_back_is_announced(casino, player, listen, monkeypatch):
    receiver = listen(*EVENT_TYPES)
    hand = player.deal()
    with monkeypatch.context() as patch:
        # The answer is built after the settlement is written, in the same transaction.
        patch.setattr("casino.api.hand_answers.to_json", lambda answer: 1 / 0)
        body = {"street": "preflop", "action": "bet_4x"}
        assert player.refused("POST", f"/hands/{hand['id']}/actions", body) == (500, "server_error")
    with transaction.atomic():
        raise_alert(Alert.Kind.AUDIT, "a row", "It differs.")
        transaction.set_rollback(True)
    deliver()
    assert receiver.deliveries == []
    player.finish(hand)
    deliver()
    assert len(receiver.data("hand.settled")) == 1


def test_no_stored_message_names_a_player_so_an_erasure_reaches_a_retry(casino, player, listen):
    echo = lambda _, delivery: [b"HTTP/1.1 500 Oops\r\n\r\n", delivery.body]  # noqa: E731
    receiver = listen("hand.settled", behave=echo)
    player.play()
    deliver()
    assert b"crm-4711" in receiver.deliveries[0].body
    casino.pay(player, "withdrawals", player.wallet["balance"])
    casino.operator.post(f"/operator/players/{player.id}/erasure", {"reason": "asked for"})
    assert "crm-4711" not in str(everything_stored())
    casino.operator.post(f"{receiver.path}/resend", {"message": receiver.deliveries[0].id})
    deliver()
    assert receiver.deliveries[1].event["data"]["players"][0]["external_id"] is None


def test_a_damaged_record_holds_up_no_other(casino, player, listen):
    receiver = listen("hand.settled", "balance.changed")
    damaged, sound = player.play(), player.play()
    sequencer.drain()
    with triggers_lifted():
        JournalRecord.objects.filter(hand=damaged["id"]).update(plain_line="{")
    deliver()
    assert [event["data"]["hand"] for event in receiver.accepted()] == [sound["id"]] * 2
    (stuck,) = messages(casino, receiver, "?status=pending")
    assert "damaged" in stuck["attempts"][0]["error"]
