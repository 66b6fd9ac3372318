import html
import re

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from casino.backoffice.display import SHORT_ID_LENGTH
from casino.backoffice.model_admin import HistoryAdmin, ReadOnlyAdmin
from casino.journal import sequencer
from tests.casino.backoffice.floor import busy_floor
from tests.casino.backoffice.staff import logged_in, model_admins, text_of
from wallet.models import WalletCall


def filter_names(model_admin):
    return [getattr(each, "parameter_name", each) for each in model_admin.list_filter]


def test_djangos_own_checks_pass():
    assert admin.site.check(None) == []


def test_queries_do_not_grow_with_the_rows_on_a_page(casino, clock):
    floor, operator = busy_floor(casino, clock), logged_in("operator")
    paths = [
        "",
        f"players/{floor.player.id}/",
        "players/?q=player",
        *(f"{each.slug}/" for each in model_admins()),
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

    def page_of(address, size):
        for base in (ReadOnlyAdmin, HistoryAdmin):
            monkeypatch.setattr(base, "list_per_page", size)
        return operator.open(address)

    remote = WalletCall.objects.first().account
    by_player = [
        f"{each.slug}/?player={remote if each.model is WalletCall else floor.player.id}"
        for each in model_admins()
        if "player" in filter_names(each)
    ]
    for path in [*(f"{each.slug}/" for each in model_admins()), *by_player, "transfers/?kind=deposit"]:
        whole = [row.pk for row in page_of(path, 10_000).context_data["cl"].result_list]
        paged, address = [], path
        while address:
            page = page_of(address, len(whole) // 3 + 1)
            paged += [row.pk for row in page.context_data["cl"].result_list]
            following = re.search(
                r'href="([^"]+)" rel="next"|this-page">\d+</span>\s*<a href="([^"]+)"', page.text
            )
            address = following and path.partition("?")[0] + html.unescape(following[1] or following[2])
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
    assert name in operator.read("players/?o=9&_popup=1")
    for section in ("players", "staff"):
        assert operator.get(f"/admin/{section}/?password__startswith=a").status_code == 400


def test_no_list_of_history_counts_or_skips_rows(casino, clock, monkeypatch):
    _, operator = busy_floor(casino, clock), logged_in("operator")
    monkeypatch.setattr(HistoryAdmin, "list_per_page", 1)
    for each in model_admins():
        if isinstance(each, HistoryAdmin):
            with CaptureQueriesContext(connection) as queries:
                first = operator.open(f"{each.slug}/?all=").context_data["cl"]
                operator.open(f"{each.slug}/?p={first.result_list[0].pk}")
            assert len(first.result_list) == 1
            assert not [query for query in queries if re.search(r"COUNT\(|OFFSET", query["sql"])], each.slug


@pytest.mark.parametrize("value", ["\x00", "x" * 300, "9" * 30, "'<b>"])
@pytest.mark.long
def test_a_strange_address_never_fails(operator, value):
    for each in model_admins():
        for name in ("q", "p", "o", "all", *filter_names(each)):
            assert operator.get(f"/admin/{each.slug}/", {name: value}).status_code in (200, 302, 400, 404), (
                each.slug,
                name,
            )
        response = operator.get(f"/admin/{each.slug}/{value}/".replace("\x00", "%00"))
        assert response.status_code == 404 and re.search("no such", text_of(response)), each.slug
