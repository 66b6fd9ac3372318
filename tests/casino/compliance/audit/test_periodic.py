import threading

from django.db import connection
from django.db.models import F

from casino.compliance import audit
from casino.compliance.audit import findings, recent
from casino.compliance.checker import state
from casino.compliance.models import AuditProgress, AuditState
from casino.core.alerts import open_alerts
from casino.journal import sequencer
from fairness import seeds, vault
from games.models import Event
from tests.casino.compliance.audit.tampering import altered, edited, names, run_sql
from tests.support import bulk
from tests.support.rounds import finish_round
from wallet.models import Account, Entry


def test_honest_play_raises_no_alert_wherever_the_journal_is_cut(played, clock, monkeypatch):
    monkeypatch.setattr(recent, "RECORDS_AT_ONCE", 3)
    monkeypatch.setattr(recent, "MAX_PASSES", 1000)
    recent.audit_what_is_new()
    played.solo.finish(played.open)
    finish_round(clock, "card-room", [played.guest], played.guest)
    recent.audit_what_is_new()

    assert list(open_alerts()) == []
    assert AuditProgress.objects.get().position == sequencer.head()


def test_a_new_wrong_payout_raises_one_alert_and_old_hands_are_not_read_again(played, clock):
    recent.audit_what_is_new()
    hand = finish_round(clock, "card-room", [played.guest], played.guest)
    old, new = (Event.objects.filter(hand=h["id"], type="hand_settled") for h in (played.settled, hand))
    path = "seats.0.result.bets.ante.returned"
    with (
        edited(old, path, lambda cents: cents + 1) as before,
        edited(new, path, lambda cents: cents + 1) as after,
    ):
        recent.audit_what_is_new()
        recent.audit_what_is_new()

    assert names(open_alerts(), "games_event", after.id)
    assert not names(open_alerts(), "games_event", before.id)
    assert {alert.times_seen for alert in open_alerts()} == {1}


def test_its_stored_state_holds_no_seed_or_hidden_card(played):
    recent.audit_what_is_new()
    pair = seeds.read(played.solo.id)
    stored = "".join(AuditState.objects.filter(key=played.open["id"]).values_list("value", flat=True))
    hidden = pair.deck(pair.client_seed, pair.nonce - 1)[3:]

    assert played.open["id"] in stored and not any(f'"{card}"' in stored for card in hidden)
    assert not AuditState.objects.filter(value__contains=vault.unseal(pair.sealed_seed).decode())


def test_a_bet_by_an_excluded_player_raises_an_alert(casino):
    player = casino.player()
    player.post("/exclusion", {"days": 1})
    recent.audit_what_is_new()
    with altered(Account.objects.all(), excluded_until=None):
        hand = player.play()
    recent.audit_what_is_new()

    dealt = Event.objects.get(hand=hand["id"], type="hand_dealt")
    assert "bet while excluded" in open_alerts().get(subject__startswith=f"games_event {dealt.id} ").detail
    assert names(audit.run(), "games_event", dealt.id)


def test_an_altered_balance_raises_an_alert_once_it_is_used(casino):
    player = casino.player()
    recent.audit_what_is_new()
    Account.objects.update(balance=F("balance") + 100)
    casino.pay(player, "withdrawals", 100)
    recent.audit_what_is_new()

    assert names(open_alerts(), "wallet_entry", Entry.objects.get(account=player.id, kind="withdrawal").id)


def test_an_idle_account_is_checked_in_its_turn(casino, monkeypatch):
    monkeypatch.setattr(recent, "IDLE_ACCOUNTS_AT_ONCE", 1)
    _, second = sorted(casino.player().id for _ in range(2))
    recent.audit_what_is_new()
    with altered(Account.objects.filter(owner=second), balance=1):
        for _ in range(3):
            recent.audit_what_is_new()

    assert [alert.subject for alert in open_alerts()] == [f"wallet_account {second}"]


def test_a_journal_that_lost_its_tail_raises_an_alert(casino):
    recent.audit_what_is_new()
    head = sequencer.head()
    run_sql("DELETE FROM compliance_journalrecord WHERE position = %s", head)
    recent.audit_what_is_new()

    assert names(open_alerts(), "journal record", head)


def test_wide_damage_raises_a_bounded_number_of_alerts(played, monkeypatch):
    monkeypatch.setattr(recent, "MAX_ALERTS", 3)
    run_sql("UPDATE games_event SET data = '{}'")
    recent.audit_what_is_new()

    assert open_alerts().count() == 4
    assert names(open_alerts(), "further mismatches")


def test_both_audits_are_clean_while_play_goes_on(casino):
    player, stop, hands = casino.player(), threading.Event(), []

    def play():
        try:
            while not stop.is_set():
                hands.append(player.play())
                player.post("/seeds/rotate")
                sequencer.drain()
        finally:
            connection.close()

    thread = threading.Thread(target=play)
    thread.start()
    try:
        while len(hands) < 8:
            assert thread.is_alive()
            assert audit.run() == []
            recent.audit_what_is_new()
    finally:
        stop.set()
        thread.join()
    assert list(open_alerts()) == []


def test_a_loaded_history_is_clean_across_batches_and_can_be_played_on(casino, monkeypatch):
    monkeypatch.setattr(findings, "ROWS_AT_ONCE", 7)
    monkeypatch.setattr(state, "BYTES_BETWEEN_SPILLS", 5000)
    monkeypatch.setattr("tests.support.bulk_play.HANDS_A_SEED", 4)
    loaded = bulk.load(60, rounds=10)
    casino.player().play()
    found = []

    assert audit.check_everything(found.append).hands == 61
    assert found == []
    assert len(casino.operator.all(f"/operator/hands?table={loaded.table}")) == 10
