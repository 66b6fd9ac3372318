def interval(player):
    return player.get("/me")["reality_check_minutes"]


def test_a_player_chooses_an_interval_up_to_the_casinos_own(casino, settings):
    player, other = casino.player(), casino.player()
    assert player.put("/reality-check", {"minutes": 20}) == {"minutes": 20}
    for minutes in (0, 61, 10**30, "5"):
        assert player.refused("PUT", "/reality-check", {"minutes": minutes}) == (400, "invalid")
    assert (interval(player), interval(other)) == (20, 60)

    settings.CASINO_REALITY_CHECK_MINUTES = 15
    assert interval(player) == 15
    settings.CASINO_REALITY_CHECK_MINUTES = 90
    assert player.put("/reality-check", {"minutes": None}) == {"minutes": 90}
