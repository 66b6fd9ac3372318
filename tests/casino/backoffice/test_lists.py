import re

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.backoffice.display import SHORT_ID_LENGTH
from casino.backoffice.listing import Listing
from casino.journal import sequencer
from tests.casino.backoffice.floor import busy_floor
from tests.casino.backoffice.staff import logged_in, text_of


def listings():
    return [item for items in admin.site.menu.values() for item in items if isinstance(item, Listing)]


def test_queries_do_not_grow_with_the_rows_on_a_page(casino, clock):
    floor, operator = busy_floor(casino, clock), logged_in("operator")
    paths = [
        "",
        f"players/{floor.player.id}/",
        "players/?q=player",
        *(f"{each.slug}/" for each in listings()),
    ]

    def counts():
        sequencer.drain()
        found = {}
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                operator.open(path)
            found[path] = len(queries)
        return found

    few = counts()
    for number in range(4):
        player = casino.player()
        player.play("casino-holdem-solo")
        player.deal()
        casino.pay(floor.player, "deposits", 100)
        casino.add_table(f"extra-{number}")
        paytables = {"trips": {"pair": f"1:{number + 1}"}}
        casino.operator.post(
            "/operator/rulesets", {"slug": f"r{number}", "based_on": "ultimate", "paytables": paytables}
        )
    assert counts() == few and all(few.values())


def test_paging_gives_every_row_once(casino, clock, monkeypatch):
    floor, operator = busy_floor(casino, clock), logged_in("operator")
    by_player = [f"{each.slug}/?player={floor.player.id}" for each in listings() if "player" in each.scopes]
    for path in [*(f"{each.slug}/" for each in listings()), *by_player, "transfers/?kind=deposit"]:
        monkeypatch.setattr(Listing, "list_per_page", 10_000)
        whole = [row.pk for row in operator.open(path).context_data["cl"].result_list]
        monkeypatch.setattr(Listing, "list_per_page", len(whole) // 3 + 1)
        paged, address = [], path
        while address:
            page = operator.open(address).context_data["cl"]
            paged += [row.pk for row in page.result_list]
            address = page.next_page and path.partition("?")[0] + page.next_page
        assert whole and paged == whole, path


def test_the_search_box_finds_what_is_pasted_into_it(casino, operator):
    player = casino.player(username="Zoë")
    hand = player.play()
    seed = hand["fairness"]["server_seed_hash"]
    casino.operator.post(f"/operator/players/{player.id}/deposits", {"amount": 1}, key="wire-1")
    for term, address in {
        " ZOË ": f"players/{player.id}/",
        hand["id"]: f"hands/{hand['id']}/",
        hand["id"][:SHORT_ID_LENGTH].upper(): f"hands/{hand['id']}/",
        seed: f"seeds/{seed}/",
        "main floor": "tables/main-floor/",
        "wire-1": "transfers/?reference=wire-1",
        "zo": "players/?q=zo",
    }.items():
        assert operator.get("/admin/search/", {"q": term})["Location"] == f"/admin/{address}"
    assert "Zoë" in operator.read("players/?q=zo")
    assert "Nothing matches" in operator.read("players/?q=%25")
    assert hand["id"][:SHORT_ID_LENGTH] in operator.read("hands/?q=zoë")


def test_a_list_cannot_be_filtered_by_a_column_that_it_does_not_show(casino, operator):
    name = casino.register().username
    assert name in operator.read("players/?password__startswith=nothing&o=9&_popup=1")


@pytest.mark.parametrize("value", ["\x00", "x" * 300, "9" * 30, "'<b>"])
def test_a_strange_address_never_fails(operator, value):
    for each in listings():
        for name in ("q", "after", *each.scopes, *each.filters):
            assert operator.get(f"/admin/{each.slug}/", {name: value}).status_code in (200, 400, 404), (
                each.slug,
                name,
            )
        response = operator.get(f"/admin/{each.slug}/{value}/".replace("\x00", "%00"))
        assert response.status_code == 404 and re.search("no such", text_of(response)), each.slug
