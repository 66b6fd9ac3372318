from contextlib import ExitStack
from itertools import islice

import psycopg

from casino.streams.feeds import KEPT_EVENTS
from tests.processes import tables
from tests.support.children import wait_until
from tests.support.metrics import scrape
from tests.support.streams import Stream


def test_a_stream_that_is_cut_and_resumed_misses_and_repeats_nothing(deployment):
    slug, (player,) = tables.new_table(deployment.casino)
    player.bet(slug)
    seen = []
    while not seen or seen[-1]["type"] != "round_ended":
        casino = deployment.casinos[len(seen) % len(deployment.casinos)]
        # A browser sends its first URL again, and the header must win.
        with Stream(casino, slug, after=0, last_event_id=seen[-1]["number"] if seen else None) as stream:
            seen.append(next(iter(stream)))
    assert seen == tables.events_of(deployment.casino, slug)


def test_a_reader_far_behind_catches_up_and_then_follows(server):
    slug, (player, _) = tables.new_table(server.casino, players=2)
    with Stream(server.casino, slug) as early:
        for ante in range(100, 110 + KEPT_EVENTS):
            version = player.bet(slug, ante=ante)["version"]
        with Stream(server.casino, slug, after=2, token=player.token) as late:
            assert [event["number"] for event in islice(late, version - 2)] == list(range(3, version + 1))
            player.delete(f"/tables/{slug}/bet")
            assert late.until("bet_withdrawn")[0]["number"] == version + 1
        assert early.until("window_cancelled") == tables.events_of(server.casino, slug)


def test_a_shown_card_reaches_spectators_and_the_other_does_not(server):
    slug, (player,) = tables.new_table(server.casino, decision=tables.LONG)
    with Stream(server.casino, slug) as stream:
        player.bet(slug)
        hand = tables.wait_for_phase(player, slug, "playing")["hand"]
        shown, hidden = hand["seats"][0]["cards"]
        player.post(f"/hands/{hand['id']}/show", {"cards": [shown]})
        seen = repr(stream.until("cards_shown"))
    assert (repr(shown) in seen, repr(hidden) in seen) == (True, False)


def test_500_idle_streams_hold_no_connection_and_block_no_command(stack):
    def connections():
        with psycopg.connect(stack.postgresql.url()) as database:
            return database.execute(
                "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = 'casino'"
            ).fetchone()[0]

    def open_streams():
        return sum(scrape(casino)["casino_open_streams"] for casino in stack.casinos)

    slug, (player, _) = tables.new_table(stack.casino, players=2)
    version, before = player.table(slug)["version"], connections()
    with ExitStack() as held:
        streams = [held.enter_context(Stream(stack.casinos[n % 2], slug, after=version)) for n in range(500)]
        wait_until(lambda: open_streams() == 500)
        assert connections() - before < 25
        assert player.play()["status"] == "settled"
        player.bet(slug)
        assert {stream.until("bet_placed")[0]["number"] for stream in streams} == {version + 1}
    wait_until(lambda: open_streams() == 0)
