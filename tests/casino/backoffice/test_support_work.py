"""Following up a dispute, and letting someone back in."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from casino.accounts.models import User
from casino.backoffice.display import SHORT_ID_LENGTH
from casino.backoffice.model_admin import HistoryAdmin
from casino.journal import sequencer
from casino.journal.models import JournalRecord
from tests.casino.backoffice.staff import Visitor, add_staff
from tests.support.api import own_seat
from tests.support.rounds import deal_round, finish_round, seated
from wallet.models import Transfer


def rows_of(operator, address):
    rows, cursor = [], ""
    while cursor is not None:
        page = operator.open(f"{address}&p={cursor}").context_data["cl"]
        rows, cursor = [*rows, *page.result_list], page.paginator.next_cursor
    return rows


def test_adjust_takes_the_short_id_that_lists_show(casino, operator):
    player, other = casino.player(), casino.player()
    hand, theirs = player.play()["id"], other.play()["id"]
    typed = {"path": f"players/{player.id}/adjust/", "amount": "5", "reason": "dispute"}
    assert "no part in such a hand" in operator.submit(**typed, hand=theirs[:SHORT_ID_LENGTH])
    operator.submit(**typed, hand=f" {hand[:SHORT_ID_LENGTH].upper()} ")
    assert Transfer.objects.get(kind="adjustment").hand == hand


def test_a_hands_page_offers_adjust_and_the_hands_journal_has_the_adjustment(casino, operator):
    player = casino.player()
    hand = player.play()["id"]
    assert f"/admin/hands/{hand}/adjust/" in operator.open(f"hands/{hand}/").text
    operator.submit(f"hands/{hand}/adjust/", amount="5", reason="dispute")
    answered = casino.operator.all(f"/operator/journal?hand={hand}&limit=3")
    assert [record["kind"] for record in answered if record["type"] == "adjustment"] == [
        "transfer",
        "staff_action",
    ]
    assert [record["position"] for record in answered] == sorted(
        row.pk for row in rows_of(operator, f"journal/?hand={hand}")
    )


def test_a_search_stays_within_the_player_whose_list_it_is(casino, operator):
    ann, bob = casino.player(), casino.player()
    ann.play()
    bobs_hand = bob.play()["id"]
    sequencer.drain()
    for section in ("entries", "hands", "holds", "journal", "seeds"):
        own = rows_of(operator, f"{section}/?player={ann.id}")
        assert own and rows_of(operator, f"{section}/?player={ann.id}&q={ann.username}") == own
        for term in (bob.username, bobs_hand):
            assert rows_of(operator, f"{section}/?player={ann.id}&q={term}") == [], section


def test_the_journal_of_a_player_or_table_holds_every_record_of_their_hands(
    casino, operator, clock, monkeypatch
):
    monkeypatch.setattr(HistoryAdmin, "list_per_page", 4)
    player, neighbour = seated(casino, "main-floor", 2)
    slow = player.deal()
    clock.forward(minutes=2)
    deal_round(clock, "main-floor", {each: {"ante": 500} for each in (player, neighbour)})
    live = finish_round(clock, "main-floor", [player, neighbour], player)
    elsewhere = neighbour.play()
    hands = [live["id"], player.finish(slow)["id"], player.deal()["id"]]
    for _ in range(6):
        clock.forward(minutes=2)
        casino.pay(player, "deposits", 100)
    sequencer.drain()

    records = list(JournalRecord.objects.order_by("-position"))
    own = [row for row in records if row.player == player.id or (row.hand in hands and not row.player)]
    assert {"hand_dealt", "decision_made", "hand_settled", "settlement"} <= {row.type for row in own}
    assert rows_of(operator, f"journal/?player={player.id}") == own
    assert rows_of(operator, f"journal/?q={player.username}") == own
    answered = casino.operator.all(f"/operator/journal?player={player.username}&limit=4")
    assert [record["position"] for record in answered] == [row.position for row in reversed(own)]
    assert casino.operator.all("/operator/journal?player=nobody") == []
    solo = {*hands[1:], elsewhere["id"]}
    at_table = [row for row in records if row.table == "ultimate-solo" or row.hand in solo]
    assert rows_of(operator, "journal/?table=ultimate-solo") == at_table


def test_a_tiny_cap_is_warned_of_and_the_replay_says_what_it_cut(casino, operator):
    edit = {"path": "tables/ultimate-solo/edit/", "reason": "caution"}
    assert "cuts ordinary wins" not in operator.submit(**edit, max_payout="500,000")
    assert "the payout cap of 0.01 cuts ordinary wins" in operator.submit(**edit, max_payout="0.01")
    player = casino.player()
    while own_seat(hand := player.play())["result"]["net"] <= 0:
        pass
    assert re.search(
        r"The payout cap of 0.01 cut it from \d+.00 to 0.01", operator.read(f"hands/{hand['id']}/")
    )


def test_resetting_a_password_ends_the_lock_out(operator):
    colleague = add_staff("support", password=None)
    User.objects.filter(id=colleague.id).update(locked_until=timezone.now() + timedelta(minutes=15))
    password = re.search(
        "Password ([0-9a-f]+)", operator.submit(f"staff/{colleague.id}/password/", reason="lost")
    )[1]
    visitor = Visitor()
    visitor.log_in("support", password)
    assert visitor.is_in


def test_letting_someone_back_in_names_what_still_keeps_them_out(casino, operator):
    player, colleague = casino.player(), add_staff("support", password=None)
    User.objects.filter(id__in=[player.id, colleague.id]).update(
        locked_until=timezone.now() + timedelta(minutes=15)
    )
    operator.submit(f"players/{player.id}/exclude/", days="30", understood="on", reason="asked")
    operator.submit(f"players/{player.id}/suspend/", reason="checks")
    assert "still suspended" in operator.submit(f"players/{player.id}/unlock/", reason="called")
    assert "still excluded until" in operator.read(f"players/{player.id}/reinstate/")
    assert "still excluded until" in operator.submit(f"players/{player.id}/reinstate/", reason="cleared")

    operator.submit(f"staff/{colleague.id}/deactivate/", reason="leave")
    assert "still locked out" in operator.submit(f"staff/{colleague.id}/reactivate/", reason="back")
    operator.submit(f"staff/{colleague.id}/deactivate/", reason="leave")
    assert "still deactivated" in operator.submit(f"staff/{colleague.id}/password/", reason="lost")


@pytest.mark.parametrize(
    ("path", "mistakes"),
    [
        ("rulesets/ultimate/draft/", {"paytables_trips_full_house": "eight", "paytables_blind_flush": "0:1"}),
        (
            "tables/-/add/",
            {
                "name": "",
                "short_name": "main-floor",
                "limits_ante_max": "0.50",
                "limits_trips_min": "20,000,000",
                "limits_trips_max": "",
                "seat_count": "23",
                "reason": "\x07",
            },
        ),
        ("tables/card-room/edit/", {"mode": "solo", "min_bank": "1", "max_spots": "99", "rake_1_from": "0"}),
        ("players/-/add/", {"username": "a b", "date_of_birth": "2020-01-01"}),
        ("staff/-/add/", {"username": "OPERATOR", "role": ""}),
        ("exports/-/add/", {"since": "05/01/2026", "until": "soon", "player": "nobody"}),
        ("password_change/", {"old_password": "", "password": "short", "again": "other"}),
    ],
)
def test_a_form_marks_every_bad_box_at_once_in_its_own_words(operator, path, mistakes):
    fields = operator.form(path) | {"reason": "a test"} | mistakes
    errors = operator.send(path, fields).context_data["form"].errors
    assert errors.keys() == mistakes.keys()
    said = " ".join(message for messages in errors.values() for message in messages)
    assert not re.search(r"[a-z][._][a-z]|cents|ultimate|since \(|until \(", said), said


def test_a_message_keeps_the_case_of_the_name_that_it_starts_with(casino, operator):
    player = casino.player(username="deRiver")
    assert "deRiver is suspended" in operator.submit(f"players/{player.id}/suspend/", reason="checks")
