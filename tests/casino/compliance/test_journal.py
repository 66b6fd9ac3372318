import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from casino.accounts.models import PlayerActivity
from casino.compliance import audit
from casino.journal import sequencer
from games import timekeeping
from tests.casino.compliance.exporting import export, read_lines, run
from tests.support.races import at_once
from wallet.books import Books, Posting
from wallet.models import HOUSE


class Follower:
    def __init__(self, casino):
        self.operator, self.seen = casino.operator, []

    def catch_up(self):
        after = self.seen[-1]["position"] if self.seen else 0
        self.seen += self.operator.all(f"/operator/journal?after={after}&limit=17")
        return [record["player"] for record in self.seen if record["type"] == "logged_out"]


def note(name):
    PlayerActivity.record(name, PlayerActivity.Kind.LOGGED_OUT)


def test_the_route_is_fresh_and_serves_the_exported_bytes(casino, tmp_path):
    hand = casino.register().play()
    assert any(record.get("hand") == hand["id"] for record in casino.operator.all("/operator/journal"))
    lines = read_lines(export(tmp_path))
    page = casino.operator.send("GET", "/operator/journal?after=3&limit=2")
    assert b",".join(lines[3:5]) in page.content and "after=5" in page.json()["next"]
    assert casino.operator.get(f"/operator/journal?after={len(lines)}") == {"results": [], "next": None}
    assert casino.operator.refused("GET", "/operator/journal?after=-1") == (400, "invalid")


def test_transfers_that_are_saved_together_keep_their_order_whatever_their_ids(casino, monkeypatch):
    player, ids = casino.player(), ["c", "a", "b"]
    unused = iter(ids)
    monkeypatch.setattr("wallet.books.new_id", lambda now: next(unused))
    postings = [Posting(player.id, "adjustment", 100), Posting(HOUSE, "adjustment", -100)]
    with transaction.atomic():
        books = Books([player.id], timekeeping.now())
        for _ in ids:
            books.transfer("adjustment", postings, currency="FUN")
        books.save()
    assert [record["id"] for record in casino.operator.all("/operator/journal")][-3:] == ids


def test_a_fact_that_commits_late_is_not_skipped(casino):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite's writers commit in order.")
    written, may_commit = threading.Event(), threading.Event()

    def slow_writer():
        with transaction.atomic():
            note("slow")
            written.set()
            assert may_commit.wait(60)
        connection.close()

    follower = Follower(casino)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(slow_writer)
        try:
            assert written.wait(60)
            note("quick")
            assert follower.catch_up() == ["quick"]
        finally:
            may_commit.set()
        slow.result()
    assert follower.catch_up() == ["quick", "slow"]
    assert int(follower.seen[-1]["id"]) < int(follower.seen[-2]["id"])


def test_followers_see_every_record_once_while_writers_race(casino, tmp_path, monkeypatch):
    monkeypatch.setattr(sequencer, "BATCH_SIZE", 25)
    players = [casino.player() for _ in range(2)]
    finished = []

    def dawdle(writer):
        chance = random.Random(writer)
        for number in range(15):
            with transaction.atomic():
                note(f"{writer}-{number}")
                time.sleep(chance.random() / 100)

    def play(player):
        for _ in range(4):
            player.play()
            player.post("/seeds/rotate")

    def pay(player):
        for _ in range(8):
            casino.pay(player, "deposits", 1)

    def writer(work, argument):
        def write():
            try:
                work(argument)
            finally:
                finished.append(work)

        return write

    def follow():
        follower = Follower(casino)
        while len(finished) < len(writers):
            follower.catch_up()
        return follower.catch_up(), follower.seen

    writers = [writer(dawdle, n) for n in range(4)] + [writer(w, p) for w in (play, pay) for p in players]
    for notes, seen in at_once(follow, follow, *writers)[:2]:
        assert sorted(notes) == sorted(f"{writer}-{number}" for writer in range(4) for number in range(15))
        assert [record["position"] for record in seen] == list(range(1, sequencer.drain() + 1))
    assert audit.run() == []
    assert "8 hands: commitments" in run("verify", export(tmp_path)).text
