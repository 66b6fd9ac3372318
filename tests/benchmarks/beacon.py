"""How soon tables deal after the beacon's round arrives, on the production stack with fsync on.

python -m tests.benchmarks.beacon [--tables 50] [--seconds 180] [--rest 30] [--webs 2]

Each table has one bot, and closes its window at a random moment. A round arrives when the relay first hands it out,
and a deal is counted when the bot's stream brings it. The exit status is 1 if that takes over 250 ms at p99.
"""

import argparse
import asyncio
import random
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from fairness import test_chain
from fairness.beacon import QUICKNET
from tests.benchmarks.gauges import percentile
from tests.benchmarks.wire import Connection, EventStream
from tests.support import relays
from tests.support.processes import Stack
from tests.support.rounds import seated

TARGET_SECONDS = 0.25
# The bots let every decision run out, and rest for as long as a round of people would have taken.
CLOCKS = {"betting": 300, "last_call": 0.1, "decision": 0.1, "runout": 0.1, "results": 0.1}


async def play(port, slug, token, options, deals):
    """Bet round after round, and add the beacon's round and the time of each deal."""
    events, chance = asyncio.Queue(), random.Random(slug)
    path = f"/tables/{slug}/events?after=0"
    stream = await EventStream.open(port, path, lambda event, *_: events.put_nowait((event, time.time())))
    stop = time.monotonic() + options.seconds
    while (rest := chance.uniform(0, 2 * options.rest)) < stop - time.monotonic():
        await asyncio.sleep(rest)
        player = await Connection.open(port, token)
        await player.call("PUT", f"/tables/{slug}/bet", {"bets": {"ante": 100}})
        player.close()
        while True:
            event, at = await asyncio.wait_for(events.get(), 60)
            assert event["type"] != "round_dropped", event
            if event["type"] == "hand_dealt":
                deals.append((event["data"]["fairness"]["beacon"]["round"], at))
            elif event["type"] == "round_ended":
                break
    stream.close()


async def run(stack, tokens, options):
    deals, webs = [], stack.webs
    await asyncio.gather(
        *(
            play(webs[number % len(webs)].port, slug, token, options, deals)
            for number, (slug, token) in enumerate(tokens.items())
        )
    )
    return deals


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--rest", type=float, default=30, help="mean seconds between a table's rounds")
    parser.add_argument("--webs", type=int, default=2)
    options, arrived, fetches = parser.parse_args(), {}, Counter()

    def notes_arrivals(relay, path):
        status, body = relays.honest(relay, path)
        if status == 200:
            arrived.setdefault(body["round"], time.time())
            fetches[body["round"]] += 1
        return status, body

    # With quicknet's period, so that as many tables share a round as would in production.
    with (
        TemporaryDirectory() as folder,
        relays.Relay(notes_arrivals, chain=test_chain.chain(QUICKNET.period)) as relay,
        Stack(folder, webs=options.webs, durable=True, **relay.settings(Path(folder))) as stack,
    ):
        tokens = {}
        for slug in (f"table-{number}" for number in range(options.tables)):
            stack.casino.add_table(slug, beacon=True, clocks=CLOCKS)
            tokens[slug] = seated(stack.casino, slug, 1)[0].token
        deals = asyncio.run(run(stack, tokens, options))

    sharing = Counter(number for number, _ in deals)
    print(
        f"{options.tables} tables made {len(deals)} deals from {len(sharing)} rounds, up to {max(sharing.values())}"
        f" from one, with {fetches.total()} fetches"
    )
    delays = [at - arrived[number] for number, at in deals]
    since_due = [at - relay.chain.due_at(number).timestamp() for number, at in deals]
    for name, seconds in (("arrival to reader", delays), ("due time to reader", since_due)):
        p50, p99, most = (percentile(seconds, share) * 1000 for share in (0.5, 0.99, 1))
        print(f"  {name:<20}p50 {p50:5.0f} ms   p99 {p99:5.0f} ms   max {most:5.0f} ms")
    return percentile(delays, 0.99) > TARGET_SECONDS


if __name__ == "__main__":
    sys.exit(main())
