"""Webhooks from real processes: under `casino serve` on SQLite, and under Celery on PostgreSQL."""

import random
import threading

import pytest

from tests.processes.tables import new_table, wait_until_paid
from tests.support.children import wait_until
from tests.support.processes import Stack
from tests.support.receivers import Receiver, hangs


@pytest.fixture
def listen(deployment):
    receivers = []

    def listen(behave):
        receivers.append(Receiver(behave).subscribe(deployment.casino, "hand.settled"))
        return receivers[-1]

    yield listen
    for receiver in receivers:
        with receiver:
            deployment.casino.operator.delete(receiver.path)


def hands_at(receiver, player):
    told = receiver.data("hand.settled")
    return {data["hand"] for data in told if data["players"][0]["player"] == player.id}


def test_with_the_sender_killed_and_a_receiver_that_fails_at_random_every_hand_arrives(deployment, listen):
    chance, seen, holding, killed = random.Random(16), set(), threading.Event(), threading.Event()

    def fails_at_random(receiver, delivery):
        if len(seen) >= 5 and not killed.is_set():
            # So that the kill meets calls in flight.
            holding.set()
            killed.wait()
            return []
        is_first = delivery.id not in seen
        seen.add(delivery.id)
        # A second failure would make the test wait half a minute.
        return chance.choice([200, 200, 500, 429, []]) if is_first else 200

    receiver, player = listen(fails_at_random), deployment.casino.player()
    settled = {player.play()["id"] for _ in range(5)}
    wait_until(lambda: len(seen) >= 5)
    settled |= {player.play()["id"] for _ in range(15)}
    wait_until(holding.is_set)
    sender = deployment.worker if isinstance(deployment, Stack) else deployment
    sender.close()
    killed.set()
    sender.start()

    wait_until(lambda: hands_at(receiver, player) >= settled, explain=lambda: deployment.log)
    assert hands_at(receiver, player) == settled
    assert {each.status for each in receiver.deliveries} > {200, None}
    ids = {(each.event["data"]["hand"], each.id) for each in receiver.deliveries}
    assert len(ids) == len({hand for hand, _ in ids}) < len(receiver.deliveries)


def test_an_endpoint_that_hangs_delays_neither_another_nor_a_clock(deployment, listen):
    casino = deployment.casino
    hanging, receiver = listen(hangs), listen(lambda *_: 200)
    slug, (player,) = new_table(casino)
    player.play()
    wait_until(lambda: hanging.deliveries, explain=lambda: deployment.log)

    # Only the ticks move this round through its clocks.
    player.bet(slug)
    wait_until_paid(player)
    wait_until(lambda: len(hands_at(receiver, player)) == 2)
    # All of that happened while the first call hung.
    assert [message["attempts"] for message in casino.operator.all(f"{hanging.path}/messages")][-1] == []
