"""Webhooks beside solo play at full rate, on the production stack with fsync on.

python -m tests.benchmarks.webhooks [--seconds S] [--rounds N] [--players N] [--webs N] [--hanging] [--types T ...]

Turns with the endpoints and without them alternate. A delay runs from the event's own time until it reaches the
receiver. The exit status is 1 if a settled hand does not arrive, or the delay is over 2 s at p99.
"""

import argparse
import asyncio
import sys
import time
from contextlib import ExitStack
from datetime import datetime
from tempfile import TemporaryDirectory

from tests.benchmarks.gauges import parts_of, percentile, scalar
from tests.benchmarks.solo import drive, mean_rate, play_hand, players_with_limits, report
from tests.support.processes import Stack
from tests.support.receivers import HOSTS, Receiver, hangs

TARGET_SECONDS = 2
PATIENCE_SECONDS = 60


def settled_hands(stack):
    return scalar(stack.database_url, "SELECT COUNT(*) FROM games_handsummary WHERE status = 'settled'")


def turn_with_endpoints(stack, play, options):
    """Gives the play's measure, the delay of each message, and the number of hands that never arrived."""
    with Receiver() as receiver, Receiver(hangs) as hanging:
        endpoints = [receiver, hanging] if options.hanging else [receiver]
        for endpoint in endpoints:
            endpoint.subscribe(stack.casino, "hand.settled", *options.types)
        before, measure = settled_hands(stack), play()
        hands, give_up = settled_hands(stack) - before, time.monotonic() + PATIENCE_SECONDS

        def missing():
            events = (delivery.event for delivery in receiver.deliveries[:])
            return hands - len({event["data"]["hand"] for event in events if event["type"] == "hand.settled"})

        # Reading the deliveries takes the receiver's time, so the first look waits.
        time.sleep(TARGET_SECONDS)
        while missing() and time.monotonic() < give_up:
            time.sleep(1)
        for endpoint in endpoints:
            stack.casino.operator.delete(endpoint.path)
        assert receiver.accepted()
        first = {delivery.id: delivery for delivery in reversed(receiver.deliveries)}
        delays = [
            delivery.arrived - datetime.fromisoformat(delivery.event["timestamp"]).timestamp()
            for delivery in first.values()
        ]
        return measure, delays, missing()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30, help="of each turn")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--players", type=int, default=32)
    parser.add_argument("--webs", type=int, default=2)
    parser.add_argument("--hanging", action="store_true", help="add an endpoint that never answers")
    parser.add_argument("--types", nargs="*", default=[], help="to send besides hand.settled")
    options = parser.parse_args()

    with ExitStack() as running:
        folder = running.enter_context(TemporaryDirectory())
        stack = running.enter_context(Stack(folder, webs=options.webs, durable=True, **HOSTS))
        callers, parts = players_with_limits(stack, options.players), parts_of(stack)

        def play(seconds=options.seconds):
            return asyncio.run(drive(play_hand, callers, seconds, parts))

        play(2)
        plain, turns = [], []
        for _ in range(options.rounds):
            plain.append(play())
            turns.append(turn_with_endpoints(stack, play, options))

    measures, delays, missing = zip(*turns, strict=True)
    delays = [delay for turn in delays for delay in turn]
    report("Solo play alone", plain)
    report("With webhooks", measures)
    print(f"  {mean_rate(measures) / mean_rate(plain):.2f}× the rate without them")
    p99 = percentile(delays, 0.99)
    print(
        f"{len(delays)} messages, {sum(missing)} hands missing; delay p50 {percentile(delays, 0.5):.2f} s,"
        f" p99 {p99:.2f} s (target {TARGET_SECONDS}), at most {max(delays):.2f} s"
    )
    return any(missing) or p99 > TARGET_SECONDS


if __name__ == "__main__":
    sys.exit(main())
