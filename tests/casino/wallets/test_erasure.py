"""A remote wallet knows a player by the external id, so it stays until nothing more is owed."""

from casino.integrations.wallets import delivery
from tests.support.stored import everything_stored
from tests.support.wallets import honest, is_down

WHY = {"reason": "Case 17"}


def test_erasure_waits_for_the_last_call_and_leaves_no_id_of_the_operators(casino, wallet, clock):
    wallet.add_brand(casino)
    player = wallet.launch(casino)
    address, operator = f"/operator/players/{player.id}", casino.operator
    hand = player.deal()
    wallet.behave = is_down
    operator.post(f"/operator/hands/{hand['id']}/void", WHY)
    until = player.post("/exclusion", {"days": 30})["until"]
    for route in ("closure", "erasure"):
        assert operator.refused("POST", f"{address}/{route}", WHY) == (409, "money_open")
    assert operator.refused("PATCH", address, {"external_id": "another", **WHY}) == (400, "invalid")

    wallet.behave = honest
    clock.forward(minutes=1)
    delivery.deliver_due()
    data = operator.get(f"{address}/personal-data")
    theirs = data["player"]["external_id"], data["wallet_calls"][0]["session"]
    assert all(each in str(everything_stored(with_access_log=True)) for each in theirs)
    operator.post(f"{address}/erasure", WHY)
    assert not any(each in str(everything_stored(with_access_log=True)) for each in theirs)
    launch = {"brand": "remote", "external_id": theirs[0], "currency": "FUN"}
    assert operator.post("/operator/launches", launch)["player"]["excluded_until"] == until
