"""What receipts add to a solo request, on PostgreSQL with fsync on.

python -m tests.benchmarks.receipts [--hands 2000]

Requests go straight to the WSGI application, so no network, queue or client thins out the share. Hands with their
receipts and hands without alternate. The exit status is 1 if receipts add 5% or more.
"""

import argparse
import io
import json
import logging
import os
import sys
from collections import defaultdict
from contextlib import nullcontext
from statistics import mean, median
from time import perf_counter
from unittest import mock
from uuid import uuid4
from wsgiref.util import setup_testing_defaults

import django

from tests.benchmarks.solo import LIMITS
from tests.support.postgresql import PostgreSQL

TARGET = 0.05
WARM_UP_HANDS = 20
# Three requests to a hand, as in tests.benchmarks.solo on average.
BET = {"table": "ultimate-solo", "bets": {"ante": 1000, "trips": 500}}
DECISIONS = [{"street": "preflop", "action": "check"}, {"street": "flop", "action": "bet_2x"}]


def measure(hands):
    """Gives the mean seconds of a request, with receipts and without."""
    from casino.operations.setup import prepare
    from casino.wsgi import application
    from tests.support.in_process import in_process_casino

    prepare()
    player = in_process_casino().player(balance=10**9)
    player.put("/limits", LIMITS)
    seconds = {True: defaultdict(list), False: defaultdict(list)}

    def post(path, body, times):
        content = json.dumps(body).encode()
        request = {
            "REQUEST_METHOD": "POST",
            "PATH_INFO": f"/api/v1{path}",
            "CONTENT_TYPE": "application/json",
            "CONTENT_LENGTH": str(len(content)),
            "HTTP_AUTHORIZATION": f"Bearer {player.token}",
            "HTTP_IDEMPOTENCY_KEY": str(uuid4()),
            "wsgi.input": io.BytesIO(content),
        }
        setup_testing_defaults(request)
        began = perf_counter()
        response = application(request, lambda status, headers: None)
        answer = b"".join(response)
        response.close()
        times.append(perf_counter() - began)
        return json.loads(answer)

    for number in range(2 * (WARM_UP_HANDS + hands)):
        is_signed = number % 2 == 0
        times = seconds[is_signed]
        with nullcontext() if is_signed else mock.patch("games.receipts.of_hand", lambda hand: ""):
            hand = post("/hands", BET, times["deal"])
            for decision in DECISIONS:
                hand = post(f"/hands/{hand['id']}/actions", decision, times[decision["street"]])
        assert (hand["status"], bool(hand["receipt"])) == ("settled", is_signed)
    return [mean(median(each[WARM_UP_HANDS:]) for each in times.values()) for times in seconds.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hands", type=int, default=2000, help="of each kind")
    hands = parser.parse_args().hands
    with PostgreSQL(durable=True) as postgresql:
        os.environ["DATABASE_URL"] = postgresql.create_database("casino")
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
        django.setup()
        logging.getLogger("httpx").setLevel(logging.WARNING)
        signed, plain = measure(hands)
    print(f"A solo request takes {signed * 1000:.2f} ms with its receipt, and {plain * 1000:.2f} ms without")
    print(f"  receipts add {signed / plain - 1:.1%} (target: under {TARGET:.0%})")
    return signed / plain - 1 >= TARGET


if __name__ == "__main__":
    sys.exit(main())
