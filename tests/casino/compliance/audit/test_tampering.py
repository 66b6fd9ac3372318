"""Damage that only the database can show. What an export can show too is in `forgeries`."""

import io

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import F

from casino.accounts.models import StaffAction
from casino.compliance import audit
from casino.compliance.models import DailyReturn, DailyTotal
from casino.core.db import triggers
from casino.journal.models import JournalRecord, QueuedFact
from fairness import seeds, vault
from fairness.models import SeedPair
from games.models import (
    Event,
    HandSummary,
    Participation,
    Seating,
    StreamHead,
    TableSummary,
)
from tests.casino.compliance.audit.tampering import altered, deleted, edited, names, run_sql
from tests.support.stored import everything_stored
from wallet.models import Account, Entry, HoldChange, ProtectionChange


def each_is_named(changes):
    assert audit.run() == []
    for number, change in enumerate(changes):
        with change as row:
            key = row.pk if isinstance(row.pk, tuple) else [row.pk]
            found = audit.run()
            assert names(found, row._meta.db_table, *key), (number, row, found)
    assert audit.run() == []


def one_more(rows, *columns):
    return [altered(rows, **{column: F(column) + 1}) for column in columns]


def test_the_command_fails_and_names_an_altered_balance(played):
    before, output = everything_stored(), io.StringIO()
    call_command("audit", stdout=output)
    assert output.getvalue().startswith("The audit is clean (hands: 4, transfers: 6, accounts: 3,")
    assert everything_stored() == before

    with altered(Account.objects.filter(owner=played.solo.id), balance=F("balance") + 1) as account:
        output = io.StringIO()
        with pytest.raises(CommandError, match="1 mismatch ") as failure:
            call_command("audit", stdout=output)
    assert failure.value.returncode == 1
    assert output.getvalue() == (
        f"wallet_account {account.owner}: balance is {account.balance + 1}, but {account.balance} by the ledger\n"
    )


def test_an_altered_working_row_is_named(journalled):
    player = journalled.solo.id
    account, pair = Account.objects.filter(owner=player), SeedPair.objects.filter(owner=player)
    each_is_named(
        [
            *one_more(account, "held", "wagered", "lost", "deposited", "entry_count"),
            altered(account, limits={}),
            altered(account, suspended=True),
            altered(account, holds={}, held=0),
            altered(Account.objects.filter(owner=journalled.bank.id), holds={}, held=0),
            *one_more(pair, "nonce", "number"),
            altered(pair, in_use=False),
            altered(pair, sealed_next_seed=vault.seal(b"chosen")),
            altered(SeedPair.objects.filter(owner="table:card-room"), in_use=False),
            *one_more(StreamHead.objects.all(), "version", "replay_from"),
            altered(StreamHead.objects.filter(id=journalled.open["id"]), deadline=None),
            *one_more(HandSummary.objects.all(), "returned"),
            *one_more(Participation.objects.all(), "net"),
            *one_more(Seating.objects.all(), "seat"),
            *one_more(TableSummary.objects.all(), "seated"),
            *one_more(DailyTotal.objects.all(), "revenue"),
            *one_more(DailyReturn.objects.all(), "cut"),
            *(
                deleted(model.objects.all())
                for model in (StreamHead, HandSummary, Participation, Seating, DailyTotal)
            ),
        ]
    )


def test_the_journal_gives_away_what_no_rule_covers(journalled):
    each_is_named(
        [
            altered(StaffAction.objects.all(), reason="Another"),
            altered(ProtectionChange.objects.all(), by="operator"),
            *one_more(Entry.objects.filter(kind="stake"), "amount", "seat"),
            edited(Event.objects.filter(type="hand_voided"), "reason", lambda _: "Another"),
            deleted(Event.objects.filter(hand=journalled.open["id"], type="street_dealt")),
        ]
    )
    with deleted(JournalRecord.objects.filter(position=5)):
        assert names(audit.run(), "journal record", 5)


def test_a_row_that_nothing_accounts_for_is_named(played):
    hand = played.settled["id"]
    part = Participation.objects.get(hand=hand)
    part.player = played.guest.id
    part.save(force_insert=True)
    StreamHead.objects.create(id="made-up", kind="solo", version=1, replay_from=1)
    Seating.objects.create(player=played.solo.id, table="nowhere", seat=1)
    Account.objects.create(owner="nobody", currency="FUN")

    assert {mismatch.subject for mismatch in audit.run()} == {
        f"games_participation {played.guest.id} {hand}",
        "games_streamhead made-up",
        f"games_seating {played.solo.id}",
        "wallet_account nobody",
    }


def test_a_fact_that_was_kept_out_of_the_journal_is_named(played):
    queued = QueuedFact.objects.filter(kind="staff_action").earliest("id")
    queued.delete()
    assert [mismatch.subject for mismatch in audit.run()] == [f"compliance_staffaction {queued.key}"]


def test_a_dropped_trigger_is_named(casino):
    name = "games_event_is_journalled"
    with connection.cursor() as cursor:
        cursor.execute(
            f"DROP TRIGGER {name}" + (" ON games_event" if connection.vendor == "postgresql" else "")
        )
    try:
        assert [mismatch.subject for mismatch in audit.run()] == [f"trigger {name}"]
    finally:
        triggers.install()


def test_no_mismatch_shows_a_hidden_card_or_an_unrevealed_seed(played):
    pair = seeds.read(played.solo.id)
    secret, deck = vault.unseal(pair.sealed_seed).decode(), pair.deck(pair.client_seed, pair.nonce - 1)
    events = Event.objects.filter(hand=played.open["id"])
    for change in (
        edited(events.filter(type="street_dealt"), "board", lambda board: board * 2),
        edited(events.filter(type="decision_made"), "action", lambda _: "bet_4x"),
        edited(events, "fairness.nonce", lambda nonce: nonce + 1),
        altered(SeedPair.objects.filter(owner=pair.owner), server_seed_hash="0" * 64),
        altered(SeedPair.objects.filter(owner=pair.owner), sealed_seed=secret),
    ):
        with change:
            text = "\n".join(map(str, audit.run()))
        words = set("".join(c if c.isalnum() else " " for c in text).split())
        assert words
        assert not words & {secret, *deck}


def test_a_row_of_nonsense_is_a_mismatch_and_no_crash(journalled):
    sqlite = connection.vendor == "sqlite"
    event = Event.objects.get(hand=journalled.live["id"], type="hand_dealt").id
    entry = Entry.objects.filter(kind="stake").earliest("id").id
    owner = journalled.solo.id
    hold = HoldChange.objects.filter(kind="settled").earliest("id").id
    change = ProtectionChange.objects.get().id
    bad_time = "'2026-99-99 00:00:00'" if sqlite else "'infinity'"
    cases = [
        ("games_event", "id", event, "data", ["'{'", "'[]'", '\'{"hand":"\\u0000"}\'']),
        ("games_event", "id", event, "type", ["'unheard_of'", "'hand_settled'"]),
        ("games_event", "id", event, "at", [bad_time]),
        ("wallet_entry", "id", entry, "number", ["NULL", str(2**63 - 1)]),
        ("wallet_entry", "id", entry, "at", [bad_time]),
        ("wallet_holdchange", "id", hold, "kind", ["'lost'"]),
        ("wallet_holdchange", "id", hold, "at", [bad_time]),
        ("fairness_seedpair", "owner", owner, "active_since", ["'2999-01-01 00:00:00'"]),
        ("wallet_protectionchange", "id", change, "limits", ["'7'"]),
        ("wallet_account", "owner", owner, "holds", ["'[1]'", "'{\"a\": 1}'"]),
        ("wallet_account", "owner", owner, "limits", ["'{\"active\": 3}'"]),
        ("wallet_account", "owner", owner, "last_entry_at", [bad_time]),
        ("fairness_seedpair", "owner", owner, "sealed_seed", ["'é'"]),
        ("fairness_seedpair", "owner", owner, "number", [str(2**63 - 1)]),
        ("games_tablesummary", "slug", "card-room", "config", ["''"]),
    ]
    if sqlite:
        cases += [
            ("games_event", "id", event, "data", ["CAST(x'ff00' AS text)", "x'ff'"]),
            ("games_event", "id", event, "number", ["'x'"]),
            ("wallet_entry", "id", entry, "amount", ["0.5"]),
            ("wallet_account", "owner", owner, "balance", ["'x'"]),
            ("wallet_account", "owner", owner, "remote_wallet", ["CAST(x'ff' AS text)"]),
            ("fairness_seedpair", "owner", owner, "client_seed", ["client_seed || x'ff'"]),
        ]
    for table, key_column, key, column, values in cases:
        where = f"WHERE {key_column} = %s"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT CAST({column} AS text) FROM {table} {where}", [key])
            (original,) = cursor.fetchone()
        for value in values:
            run_sql(f"UPDATE {table} SET {column} = {value} {where}", key)
            found = audit.run()
            assert names(found, table, key), (table, column, value, found)
            assert all(str(mismatch).isprintable() for mismatch in found)
        run_sql(f"UPDATE {table} SET {column} = %s {where}", original, key)
    assert audit.run() == []
