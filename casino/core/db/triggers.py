"""The database itself queues each new fact for the journal, and refuses to change or delete one."""

from typing import NamedTuple

from django.db import connection, transaction

FACT_TABLES = (
    "compliance_journalrecord",
    "compliance_playeractivity",
    "compliance_staffaction",
    "fairness_commitment",
    "fairness_reveal",
    "games_event",
    "games_publishedruleset",
    "operations_accessrecord",
    "wallet_entry",
    "wallet_holdchange",
    "wallet_protectionchange",
    "wallet_transfer",
    "wallet_walletcallchange",
)


class Source(NamedTuple):
    """A table whose rows become journal records of one kind."""

    kind: str
    table: str
    key: str


# A transfer's record holds its entries.
JOURNALLED = (
    Source("activity", "compliance_playeractivity", "id"),
    Source("commitment", "fairness_commitment", "server_seed_hash"),
    Source("event", "games_event", "id"),
    Source("hold", "wallet_holdchange", "id"),
    Source("protection", "wallet_protectionchange", "id"),
    Source("reveal", "fairness_reveal", "server_seed_hash"),
    Source("ruleset", "games_publishedruleset", "slug"),
    Source("staff_action", "compliance_staffaction", "id"),
    Source("transfer", "wallet_transfer", "id"),
    Source("wallet_call", "wallet_walletcallchange", "id"),
)
QUEUE_TABLE = "compliance_queuedfact"

_REFUSE_FUNCTION = """
    CREATE OR REPLACE FUNCTION refuse_to_change_facts() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' is append-only';
    END $$
"""


def install() -> None:
    tables = set(connection.introspection.table_names())
    absent = missing()
    with transaction.atomic(), connection.cursor() as cursor:
        if absent and connection.vendor == "postgresql":
            cursor.execute(_REFUSE_FUNCTION)
        for name, trigger in _wanted().items():
            if name in absent and trigger.tables <= tables:
                for statement in trigger.statements:
                    cursor.execute(statement)


def missing() -> list[str]:
    """The names of triggers that are absent or switched off."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A') AND pg_table_is_visible(tgrelid)"
            )
        else:
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        present = {name for (name,) in cursor.fetchall()}
    return [name for name in _wanted() if name not in present]


class _Trigger(NamedTuple):
    tables: set[str]
    statements: list[str]


def _wanted() -> dict[str, _Trigger]:
    return _for_postgresql() if connection.vendor == "postgresql" else _for_sqlite()


def _for_postgresql() -> dict[str, _Trigger]:
    wanted = {}
    for table in FACT_TABLES:
        name = f"{table}_is_append_only"
        definition = (
            f"CREATE OR REPLACE TRIGGER {name} BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}"
            " FOR EACH STATEMENT EXECUTE FUNCTION refuse_to_change_facts()"
        )
        wanted[name] = _Trigger({table}, [definition])
    for kind, table, key in JOURNALLED:
        name = f"{table}_is_journalled"
        function = f"""
            CREATE OR REPLACE FUNCTION queue_{kind}() RETURNS trigger LANGUAGE plpgsql AS $$
            BEGIN
                INSERT INTO {QUEUE_TABLE} (kind, key, transaction, queued_at)
                SELECT '{kind}', added.{key}, txid_current(), statement_timestamp() FROM added ORDER BY added.{key};
                RETURN NULL;
            END $$
        """
        definition = (
            f"CREATE OR REPLACE TRIGGER {name} AFTER INSERT ON {table} REFERENCING NEW TABLE AS added"
            f" FOR EACH STATEMENT EXECUTE FUNCTION queue_{kind}()"
        )
        wanted[name] = _Trigger({table, QUEUE_TABLE}, [function, definition])
    return wanted


def _for_sqlite() -> dict[str, _Trigger]:
    wanted = {}
    for table in FACT_TABLES:
        for change in ("update", "delete"):
            name = f"{table}_refuses_{change}"
            definition = (
                f"CREATE TRIGGER {name} BEFORE {change} ON {table}"
                f" BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
            )
            wanted[name] = _Trigger({table}, [definition])
    for kind, table, key in JOURNALLED:
        name = f"{table}_is_journalled"
        definition = (
            f"CREATE TRIGGER {name} AFTER INSERT ON {table} BEGIN INSERT INTO {QUEUE_TABLE} (kind, key, queued_at)"
            f" VALUES ('{kind}', NEW.{key}, strftime('%Y-%m-%d %H:%M:%f', 'now')); END"
        )
        wanted[name] = _Trigger({table, QUEUE_TABLE}, [definition])
    return wanted
