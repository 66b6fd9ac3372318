from tests.support.api import fold, own_seat


def test_a_hand_has_reasons_once_it_is_over_wherever_it_is_read(casino):
    player = casino.player()
    dealt = player.deal(ante=1000, trips=500)
    assert own_seat(dealt)["reasons"] is None

    hand = player.finish(dealt, fold)
    reasons = own_seat(hand)["reasons"]
    assert list(reasons) == ["ante", "blind", "trips"]
    assert reasons["ante"] == {
        "code": "folded",
        "text": "Folded.",
        "odds": None,
        "line": None,
        "lowest_line": None,
        "hand": own_seat(hand)["result"]["category"],
        "dealer_hand": hand["dealer_result"]["category"],
        "decided_by": None,
        "timed_out": False,
        "cuts": [],
    }
    assert own_seat(player.get("/hands")["results"][0])["reasons"] == reasons
    assert casino.operator.get(f"/operator/hands/{hand['id']}")["seats"][0]["reasons"] == reasons


def test_a_void_hands_reasons_say_nothing_of_its_cards(casino):
    hand = casino.player().deal("casino-holdem-solo", ante=1000, aa=500)
    void = casino.operator.post(f"/operator/hands/{hand['id']}/void", {"reason": "A fault"})
    for reason in void["seats"][0]["reasons"].values():
        assert reason["code"] == "void"
        assert [name for name, value in reason.items() if value] == ["code", "text"]


def test_odds_are_published_as_printed_and_read_back_in_one_form(casino):
    body = {"slug": "lean", "based_on": "ultimate", "paytables": {"blind": {"flush": "6 to 5"}}}
    assert casino.operator.post("/operator/rulesets", body)["paytables"]["blind"]["flush"] == "6:5"
    body = {**body, "slug": "other", "paytables": {"blind": {"flush": "6 for 5"}}}
    assert "counts the stake" in casino.operator.send("POST", "/operator/rulesets", body).json()["detail"]
