from concurrent.futures import ThreadPoolExecutor

from tests.support.api import GRANT


def test_a_player_who_has_run_out_is_brought_back_to_the_starting_balance(casino):
    player = casino.player(balance=9_999)
    assert player.get("/me")["top_up"] == GRANT - 9_999
    assert player.post("/wallet/top-up")["balance"] == GRANT
    entry, me = player.all("/wallet/entries")[0], player.get("/me")
    assert (entry["kind"], entry["amount"]) == ("grant", GRANT - 9_999)
    assert (me["top_up"], me["session"]["net"]) == (None, 0)


def test_money_on_a_table_still_counts(casino):
    player = casino.player(balance=10_000)
    player.deal(ante=3000)
    problem = player.send("POST", "/wallet/top-up").json()
    assert (problem["code"], problem["balance"], problem["top_up_below"]) == (
        "not_out_of_money",
        10_000,
        10_000,
    )


def test_top_ups_at_the_same_moment_pay_once(casino):
    player = casino.player(balance=0)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: player.send("POST", "/wallet/top-up").status_code, range(4)))
    assert (sorted(answers), player.wallet["balance"]) == ([200, 409, 409, 409], GRANT)


def test_real_money_is_never_topped_up(casino, settings):
    settings.CASINO_CURRENCY = "EUR"
    player = casino.player(balance=0)
    assert player.refused("POST", "/wallet/top-up") == (403, "forbidden")
    assert (player.get("/me")["top_up"], player.wallet["balance"]) == (None, 0)


def test_an_excluded_player_is_not_topped_up(casino):
    player = casino.player(balance=0)
    player.post("/exclusion", {"days": 1})
    assert player.refused("POST", "/wallet/top-up") == (403, "excluded")
    assert player.get("/me")["top_up"] is None
