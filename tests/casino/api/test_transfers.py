"""References within a brand, and the list of transfers."""

import pytest

from casino.accounts.models import Brand
from casino.compliance import audit
from casino.core.models import RememberedAnswer
from tests.casino.backoffice.staff import logged_in


@pytest.fixture
def players(casino):
    Brand.objects.bulk_create(Brand(slug=slug, name=slug) for slug in ("red", "blue"))
    return {
        slug: casino.player(balance=0, brand=slug, external_id="42") for slug in ("default", "red", "blue")
    }


def deposit(casino, player, amount, reference):
    path = f"/operator/players/{player.id}/deposits"
    return casino.operator.send("POST", path, {"amount": amount}, key=reference)


def test_a_reference_pays_once_in_each_brand(casino, players):
    others = {slug: casino.player(balance=0, brand=slug) for slug in players}
    for _ in ("while its answer is remembered", "and afterwards"):
        for slug, player in players.items():
            assert deposit(casino, player, 500, "pay-1").status_code == 201
            assert deposit(casino, player, 500, '"pay-1"').status_code == 201
            assert deposit(casino, player, 501, "pay-1").status_code == 422
            assert deposit(casino, others[slug], 500, "pay-1").status_code == 422
            assert (player.wallet["balance"], others[slug].wallet["balance"]) == (500, 0)
        RememberedAnswer.objects.all().delete()
    assert audit.run() == []


def test_a_payment_is_found_by_its_reference(casino, players):
    for amount, player in enumerate(players.values(), 1):
        deposit(casino, player, amount, "psp/7 A")

    def found(query):
        return [(row["brand"], row["amount"]) for row in casino.operator.all(f"/operator/transfers?{query}")]

    assert sorted(found("reference=psp/7+A&limit=2")) == [("blue", 3), ("default", 1), ("red", 2)]
    assert found("reference=psp/7+A&brand=red") == found("player=42&brand=red") == [("red", 2)]
    assert found("reference=psp") == found("reference=") == found("player=nobody") == []
    for query in ("brand=green", "currency=USD", "kind=gift", "since=soon", "reference=%00"):
        assert casino.operator.refused("GET", f"/operator/transfers?{query}") == (400, "invalid")
    page = logged_in("operator").read("transfers/?q=psp/7+A")
    assert all(player.username in page for player in players.values())


def test_transfers_are_listed_newest_first_with_entries_that_sum_to_zero(casino, clock):
    player = casino.player(balance=50_000)
    clock.forward(1)
    hand = player.play()
    clock.forward(1)
    paid = casino.pay(player, "withdrawals", 700, reason="payout")
    listed = casino.operator.all("/operator/transfers?limit=2")
    net = hand["seats"][0]["result"]["net"]
    assert [(row["kind"], row["amount"], row["player"], row["hand"]) for row in listed] == [
        ("withdrawal", -700, player.id, None),
        ("settlement", net, player.id, hand["id"]),
        ("deposit", 50_000, player.id, None),
    ]
    assert [sum(entry["amount"] for entry in row["entries"]) for row in listed] == [0, 0, 0]
    assert casino.operator.get(f"/operator/transfers/{paid['transfer']}") == listed[0]
    assert casino.operator.all("/operator/transfers?kind=deposit") == listed[2:]
    assert casino.operator.all(f"/operator/transfers?since={listed[1]['at']}") == listed[:2]
    assert casino.operator.refused("GET", "/operator/transfers/nothing") == (404, "not_found")
