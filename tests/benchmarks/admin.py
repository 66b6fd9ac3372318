"""The queries and the time of the admin's pages, with a long history and with a tenth of it.

python -m tests.benchmarks.admin [--hands 100000] [--runs 5] [--sqlite]

It plays a history into a throwaway database, keeps a copy at a tenth, and then takes turns between the two.
A list that the short history does not fill is cut to as many rows with the long one.
The exit status is 1 if a page makes more queries with the long history, or takes over twice as long.
"""

import argparse
import logging
import os
import sys
import time
from collections import defaultdict, namedtuple
from contextlib import ExitStack, closing
from tempfile import TemporaryDirectory
from unittest import mock

from casino.management.base import start_django
from tests.benchmarks.analysis import meets
from tests.support import bulk
from tests.support.postgresql import PostgreSQL

Fetch = namedtuple("Fetch", "seconds queries rows")


def pages(loaded):
    """By name, since the ids differ between the two histories."""
    from casino.accounts.models import User
    from games.models import HandSummary
    from tests.casino.backoffice.staff import model_admins

    hands = HandSummary.objects.order_by("id")
    hand = hands[hands.count() // 2]
    name = User.objects.get(id=loaded.regular).username
    scopes = {"player": loaded.regular, "table": loaded.table, "hand": hand.id, "seed": hand.server_seed_hash}
    found = {
        "dashboard": "",
        "a player": f"players/{loaded.regular}/",
        "a hand": f"hands/{hand.id}/",
        "a table": f"tables/{loaded.table}/",
        "search, a username": f"search/?q={name}",
        "search, part of a username": f"search/?q={name[1:-1]}",
        "search, a hand": f"search/?q={hand.id}",
        "search, no match": "search/?q=0123456789abcdef",
    }
    for model_admin in model_admins():
        slug, rows = model_admin.slug, model_admin.get_queryset(None).order_by("pk")
        found[slug] = f"{slug}/"
        if (count := rows.count()) > 20 * model_admin.list_per_page:
            found[f"{slug}, halfway down"] = f"{slug}/?p={rows[count // 2].pk}"
        for each in model_admin.list_filter:
            if (by := getattr(each, "parameter_name", each)) in scopes:
                found[f"{slug} of a {by}"] = f"{slug}/?{by}={scopes[by]}"
            found |= {f"{slug}, {value}": f"{slug}/?{by}={value}" for value in getattr(each, "values", ())}
    return found


def connection_to(name):
    from django.db import connection

    other = connection.copy()
    other.settings_dict["NAME"] = name
    return other


def copy_of_database():
    from django.db import connection

    original = connection.settings_dict["NAME"]
    copy = f"{original}_tenth"
    connection.close()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [copy])
    else:
        with closing(connection_to("postgres")) as server, server.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {copy} TEMPLATE {original}")
    return connection_to(copy)


def fetch(client, database, path, most_rows=None):
    from django.db import connections

    from casino.backoffice.model_admin import HistoryAdmin

    queries = []

    def counted(execute, *arguments):
        queries.append(arguments[0])
        return execute(*arguments)

    connections["default"] = database
    page_size = mock.patch.object(HistoryAdmin, "list_per_page", most_rows or HistoryAdmin.list_per_page)
    with page_size, database.execute_wrapper(counted):
        started = time.perf_counter()
        response = client.get(f"/admin/{path}", follow=True)
        seconds = time.perf_counter() - started
    assert response.status_code == 200 and response.request["PATH_INFO"] != "/admin/login/", path
    listed = response.context_data.get("cl")
    return Fetch(seconds, len(queries), listed and len(listed.result_list))


def measure(hands, runs):
    from django.db import connections
    from django.test import Client

    from casino.accounts.models import User
    from casino.operations import setup

    setup.prepare()
    client = Client()
    client.force_login(User.objects.create_superuser("benchmark"))
    short = pages(bulk.load(hands // 10))
    tenth, whole = copy_of_database(), connections["default"]
    long = pages(bulk.load(hands - hands // 10, seed=1))
    results = defaultdict(list)
    for _ in range(runs):
        for name in short:
            small = fetch(client, tenth, short[name])
            results[name].append((small, fetch(client, whole, long[name], small.rows)))
    tenth.close()
    whole.close()
    return {name: [min(side) for side in zip(*pairs, strict=True)] for name, pairs in results.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=5, help="of each page; the fastest counts")
    parser.add_argument("--sqlite", action="store_true", help="instead of PostgreSQL")
    options = parser.parse_args()
    with ExitStack() as stack:
        url = "" if options.sqlite else stack.enter_context(PostgreSQL()).create_database("casino")
        scratch = stack.enter_context(TemporaryDirectory())
        os.environ.update(DATABASE_URL=url, CASINO_DATA_DIR=scratch, CASINO_CURRENCY="FUN")
        start_django()
        logging.disable()
        results = measure(options.hands, options.runs)
    print(f"{'Hands':<36}{options.hands // 10:>22,}{options.hands:>22,}  Ratio Rows")
    for name, (small, large) in results.items():
        figures = "".join(
            f"{seconds * 1000:8.1f} ms{queries:3} queries" for seconds, queries, _ in (small, large)
        )
        print(f"{name:<36}{figures}{large.seconds / small.seconds:7.2f}×{small.rows or '':>4}")
    met = [
        meets(
            f"the worst ratio of {what}",
            max(large[i] / small[i] for small, large in results.values()),
            at_most=most,
        )
        for i, (what, most) in enumerate([("times", 2), ("queries", 1)])
    ]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
