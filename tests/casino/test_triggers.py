import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

from casino.core.db import triggers
from casino.journal import sequencer
from games import timekeeping
from games.models import Event
from tests.support.stored import everything_stored
from wallet.models import WalletCallChange


def run(sql):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)


def test_no_fact_can_be_changed_or_deleted(casino):
    player = casino.register()
    player.play()
    player.post("/seeds/rotate")
    player.put("/limits", {"loss": {"day": 100}})
    WalletCallChange.objects.create(call=1, transactions=[], finished=False, at=timekeeping.now())
    casino.operator.get("/operator/players")
    sequencer.drain()
    before = everything_stored(with_access_log=True)
    for table in triggers.FACT_TABLES:
        assert before[table], f"{table} is empty, so its triggers are not tried"
        erase = f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}"
        if connection.vendor == "postgresql":
            erase = f"TRUNCATE {table} CASCADE"
        for statement in (f"UPDATE {table} SET at = at", f"DELETE FROM {table}", erase):
            with pytest.raises(IntegrityError, match="append-only"):
                run(statement)
    assert everything_stored(with_access_log=True) == before


def test_a_migration_puts_back_a_trigger_that_was_dropped(casino):
    if connection.vendor == "postgresql":
        run("ALTER TABLE games_event DISABLE TRIGGER USER")
    else:
        run("DROP TRIGGER games_event_refuses_delete")
    assert triggers.missing()
    call_command("migrate", verbosity=0)
    assert triggers.missing() == []
    with pytest.raises(IntegrityError):
        Event.objects.all().delete()
