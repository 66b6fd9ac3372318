"""Retries, pauses, secrets, replays and pruning, through the operator's API."""

import base64
import threading
from datetime import datetime, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from standardwebhooks import Webhook, WebhookVerificationError

from casino.core.alerts import open_alerts
from casino.integrations.webhooks import delivery, upkeep
from casino.integrations.webhooks.models import Attempt, Endpoint, Message
from casino.journal import sequencer
from casino.operations import setup, webhooks
from fairness.errors import WrongKey
from tests.casino.integrations.webhooks import deliver, messages
from tests.support.children import wait_until
from tests.support.metrics import scrape
from tests.support.receivers import accepts, answers, hangs
from tests.support.stored import everything_stored

NEW_KEY = "a new key, of thirty-two characters or more"
TYPE = "balance.changed"


@pytest.fixture
def pay(casino):
    """Makes one event for each amount."""
    player = casino.player(balance=0)
    return lambda *amounts: [casino.pay(player, "deposits", amount) for amount in amounts]


def amounts(receiver):
    return sorted(each.event["data"]["amount"] for each in receiver.deliveries if each.status == 200)


def verifies(secret, delivery):
    try:
        return bool(Webhook(secret).verify(delivery.body, delivery.headers))
    except WebhookVerificationError:
        return False


def in_the_background(work):
    thread = threading.Thread(target=lambda: (work(), connection.close()))
    thread.start()
    return thread


def test_a_message_that_always_fails_is_tried_for_over_a_day_and_holds_up_no_other(
    casino, clock, listen, pay
):
    receiver = listen(TYPE, behave=lambda _, each: 500 if each.event["data"]["amount"] == 13 else 200)
    pay(13, 1)
    deliver()
    deliver()
    assert (amounts(receiver), len(receiver.deliveries)) == ([1], 2)
    while pending := messages(casino, receiver, "?status=pending"):
        assert not open_alerts()
        clock.to(pending[0]["next_attempt_at"])
        deliver()

    (failed,) = messages(casino, receiver, "?status=failed")
    times = [datetime.fromisoformat(attempt["at"]) for attempt in failed["attempts"]]
    waits = [later - earlier for earlier, later in zip(times, times[1:], strict=False)]  # noqa: RUF007
    assert timedelta(seconds=4.5) <= waits[0] < timedelta(seconds=10)
    assert waits == sorted(waits) and times[-1] - times[0] > timedelta(days=1)
    tries = [each for each in receiver.deliveries if each.status == 500]
    assert {(each.id, each.body) for each in tries} == {(failed["id"], tries[0].body)}
    assert [int(each.headers["webhook-timestamp"]) for each in tries] == [int(at.timestamp()) for at in times]
    (alert,) = open_alerts()
    assert alert.kind == "webhook" and failed["id"] in alert.detail and "500" in alert.detail

    receiver.behave = accepts
    assert casino.operator.post(f"{receiver.path}/resend") == {"messages": 1}
    deliver()
    assert amounts(receiver) == [1, 13]


@pytest.mark.parametrize(("status", "outcome"), [(204, "delivered"), (302, "pending"), (404, "pending")])
def test_only_a_2xx_is_a_delivery(casino, listen, pay, status, outcome):
    receiver = listen(TYPE, behave=answers(status))
    pay(1)
    deliver()
    assert [(each["status"], each["attempts"][0]["status"]) for each in messages(casino, receiver)] == [
        (outcome, status)
    ]


def test_410_disables_an_endpoint_and_resuming_it_loses_nothing(casino, listen, pay):
    receiver = listen(TYPE, behave=answers(410))
    pay(1)
    deliver()
    pay(2)
    deliver()
    assert (casino.operator.get(receiver.path)["status"], len(receiver.deliveries)) == ("disabled", 1)
    assert "410" in open_alerts().get().detail
    receiver.behave = accepts
    casino.operator.patch(receiver.path, {"status": "active"})
    deliver()
    assert amounts(receiver) == [1, 2]


def test_a_paused_endpoint_gets_only_a_test_and_then_catches_up_at_its_new_address(casino, listen, pay):
    receiver, other = listen(TYPE), listen("hand.voided")
    casino.operator.patch(receiver.path, {"status": "paused"})
    pay(1, 2)
    test = casino.operator.post(f"{receiver.path}/test")
    deliver()
    assert [each.id for each in receiver.deliveries] == [test["id"]]
    assert receiver.data("webhook.test") == [{"position": test["position"], "endpoint": receiver.id}]
    casino.operator.patch(receiver.path, {"status": "active", "url": f" {other.url}?a=1\n"})
    deliver()
    assert (amounts(other), other.deliveries[0].path) == ([1, 2], "/hook?a=1")


def test_a_replay_repeats_ids_even_after_pruning_and_never_skips(casino, clock, listen, pay):
    pay(1)
    receiver = listen(TYPE)
    pay(2, 3)
    deliver()
    first = {each.event["data"]["amount"]: each for each in receiver.deliveries}
    casino.operator.post(f"{receiver.path}/replay", {"after": first[2].event["data"]["position"]})
    deliver()
    assert amounts(receiver) == [2, 3, 3]

    clock.forward(days=4)
    upkeep.prune()
    assert not Message.objects.exists() and not Attempt.objects.exists()
    casino.operator.post(f"{receiver.path}/replay", {"after": 0})
    casino.operator.post(f"{receiver.path}/replay", {"after": sequencer.head()})
    deliver()
    assert amounts(receiver) == [1, 2, 2, 3, 3, 3]
    assert len({(each.id, each.body) for each in receiver.deliveries}) == 3


def test_pruning_keeps_what_is_pending_and_removes_a_deleted_endpoint(casino, clock, listen, pay):
    failing, deleted = listen(TYPE, behave=answers(500)), listen(TYPE)
    pay(1)
    casino.operator.post(f"{failing.path}/test")
    deliver()
    casino.operator.delete(deleted.path)
    assert casino.operator.refused("GET", deleted.path) == (404, "not_found")
    assert [each["id"] for each in casino.operator.all("/operator/webhooks")] == [failing.id]
    for days, left in ((29, ["failed", "pending"]), (2, ["pending"])):
        clock.forward(days=days)
        upkeep.prune()
        assert sorted(Message.objects.values_list("status", flat=True)) == left
    assert Endpoint.objects.get().id == failing.id and not open_alerts()


def test_an_old_secret_signs_beside_the_new_one_until_its_overlap_ends(casino, clock, listen, pay):
    clock.forward(minutes=-59)
    receiver = listen(TYPE)
    old, new = (
        receiver.secret,
        casino.operator.post(f"{receiver.path}/secret", {"overlap_hours": 1})["secret"],
    )
    for minutes, expected in ((58, [True, True]), (3, [False, True])):
        clock.forward(minutes=minutes)
        pay(1)
        deliver()
        assert [verifies(secret, receiver.deliveries[-1]) for secret in (old, new)] == expected
    newest = casino.operator.post(f"{receiver.path}/secret", {"overlap_hours": 0})["secret"]
    pay(1)
    deliver()
    assert [verifies(secret, receiver.deliveries[-1]) for secret in (new, newest)] == [False, True]


def test_secrets_are_stored_encrypted_and_resealed(casino, listen, pay, settings):
    setup.prepare()
    receiver = listen(TYPE)
    secrets = [receiver.secret, casino.operator.post(f"{receiver.path}/secret")["secret"]]
    shown = str(
        [everything_stored(), casino.operator.get("/operator/webhooks"), casino.operator.get(receiver.path)]
    )
    for secret in (each.removeprefix("whsec_") for each in secrets):
        assert secret not in shown and base64.b64decode(secret).hex() not in shown

    old_keys, settings.CASINO_ENCRYPTION_KEYS = settings.CASINO_ENCRYPTION_KEYS, [NEW_KEY]
    with pytest.raises(WrongKey):
        setup.prepare()
    casino.operator.post(f"{receiver.path}/test")
    deliver()
    assert "CASINO_ENCRYPTION_KEYS" in messages(casino, receiver)[0]["attempts"][0]["error"]
    settings.CASINO_ENCRYPTION_KEYS = [NEW_KEY, *old_keys]
    call_command("reseal", stdout=StringIO())
    settings.CASINO_ENCRYPTION_KEYS = [NEW_KEY]
    pay(1)
    deliver()
    (only,) = receiver.deliveries
    assert all(verifies(secret, only) for secret in secrets)


def test_a_host_that_leaves_the_setting_is_no_longer_called_but_can_be_paused(casino, listen, pay, settings):
    receiver = listen(TYPE)
    settings.CASINO_OUTBOUND_HOSTS = []
    pay(1)
    deliver()
    assert receiver.deliveries == []
    assert "CASINO_OUTBOUND_HOSTS" in messages(casino, receiver)[0]["attempts"][0]["error"]
    assert casino.operator.patch(receiver.path, {"status": "paused"})["pending"] == 1


def test_bad_input_names_its_field_and_changes_nothing(casino, listen, monkeypatch):
    receiver = listen(TYPE)
    sequencer.drain()
    good, before = {"url": receiver.url, "types": [TYPE]}, everything_stored()
    monkeypatch.setattr(webhooks, "MAX_ENDPOINTS", 1)
    for method, path, body, field, words in (
        (
            "POST",
            "/operator/webhooks",
            good | {"url": "https://hooks.example/"},
            "url",
            "CASINO_OUTBOUND_HOSTS",
        ),
        ("POST", "/operator/webhooks", good | {"url": "hooks"}, "url", "https://"),
        ("POST", "/operator/webhooks", good | {"types": []}, "types", "at least 1"),
        ("POST", "/operator/webhooks", good | {"types": ["hand.won"]}, "types.0", "hand.settled"),
        ("POST", "/operator/webhooks", good, "url", "Delete one"),
        ("PATCH", receiver.path, {"url": "https://hooks.example/"}, "url", "CASINO_OUTBOUND_HOSTS"),
        ("PATCH", receiver.path, {"types": None}, "types", "null"),
        ("PATCH", receiver.path, {"status": "deleted"}, "status", "paused"),
        ("POST", f"{receiver.path}/replay", {"after": 10**9}, "after", "outside the journal"),
        ("POST", f"{receiver.path}/secret", {"overlap_hours": 10**9}, "overlap_hours", "720"),
    ):
        response = casino.operator.send(method, path, body)
        assert response.status_code == 400 and words in response.json()["errors"][field][0], response.text
    assert casino.operator.refused("POST", f"{receiver.path}/resend", {"message": "x"}) == (404, "not_found")
    assert everything_stored() == before


def test_an_endpoint_that_hangs_takes_only_its_share_and_times_out(casino, listen, pay, monkeypatch):
    monkeypatch.setattr(delivery, "TIMEOUT_SECONDS", 120)
    monkeypatch.setattr(delivery, "CALLS_AT_ONCE", 3)
    hanging, receiver = listen(TYPE, behave=hangs), listen(TYPE)
    pay(1, 2, 3, 4, 5)
    run = in_the_background(deliver)
    wait_until(lambda: len(amounts(receiver)) == 5 and len(hanging.deliveries) >= 3)
    pay(6)
    sequencer.drain()
    wait_until(lambda: len(amounts(receiver)) == 6)
    assert len(hanging.deliveries) == 3 and not Attempt.objects.filter(message__endpoint=hanging.id)
    hanging.closing.set()
    run.join()

    hanging.closing.clear()
    monkeypatch.setattr(delivery, "TIMEOUT_SECONDS", 0.1)
    pay(7)
    deliver()
    assert messages(casino, hanging)[0]["attempts"][0]["error"] == "No answer within 0.1 seconds."


def test_a_run_that_is_never_idle_ends_and_the_next_makes_its_calls_again(casino, listen, pay, monkeypatch):
    monkeypatch.setattr(delivery, "_RUN_SECONDS", 0.2)
    receiver = listen(TYPE, behave=hangs)
    pay(1)
    deliver()
    monkeypatch.undo()
    receiver.behave = accepts
    deliver()
    assert [attempt["status"] for attempt in messages(casino, receiver)[0]["attempts"]] == [200]


def test_two_workers_send_each_message_once(listen, pay):
    receiver = listen(TYPE)
    pay(*range(1, 41))
    sequencer.drain()
    for run in [in_the_background(delivery.deliver) for _ in range(2)]:
        run.join()
    assert amounts(receiver) == list(range(1, 41))


def test_an_endpoint_that_only_fails_is_called_once_a_second(casino, listen, pay, monkeypatch):
    monkeypatch.setattr(delivery, "CALLS_AT_ONCE", 1)
    monkeypatch.setattr(delivery, "FAILURES_BEFORE_SLOWING", 1)
    receiver = listen(TYPE, behave=lambda receiver, _: 500 if len(receiver.deliveries) < 3 else 200)
    pay(1, 2, 3)
    deliver()
    _, second, third = messages(casino, receiver)[::-1]
    started = [datetime.fromisoformat(each["attempts"][0]["at"]) for each in (second, third)]
    assert started[1] - started[0] >= timedelta(seconds=1)
    assert Endpoint.objects.get().failures_in_a_row == 0


def test_the_metrics_count_attempts_and_show_how_far_behind_an_endpoint_is(casino, clock, listen, pay):
    receiver = listen(TYPE, behave=lambda _, each: 500 if each.event["data"]["amount"] == 13 else 200)
    label = f'endpoint="{receiver.id}"'
    pay(13, 1, 2)
    sequencer.drain()
    clock.forward(100)
    assert 100 <= scrape(casino)[f"casino_webhook_lag_seconds{{{label}}}"] < 200
    deliver()
    clock.forward(1000)
    metrics = scrape(casino)
    assert metrics[f'casino_webhook_attempts_total{{{label},outcome="success"}}'] == 2
    assert metrics[f'casino_webhook_attempts_total{{{label},outcome="failure"}}'] == 1
    assert metrics[f"casino_webhook_pending_messages{{{label}}}"] == 1
    assert 1000 <= metrics[f"casino_webhook_lag_seconds{{{label}}}"] < 1100
    casino.operator.patch(receiver.path, {"status": "paused"})
    assert f"casino_webhook_lag_seconds{{{label}}}" not in scrape(casino)
