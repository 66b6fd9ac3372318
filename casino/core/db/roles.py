"""A PostgreSQL role for the running casino. It owns no table, so it cannot switch off a trigger."""

from django.core.exceptions import ImproperlyConfigured
from django.db import connection, transaction
from psycopg import sql

_GRANTS = """
    ALTER ROLE {role} LOGIN PASSWORD {verifier};
    GRANT USAGE ON SCHEMA {schema} TO {role};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role};
    GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role}
"""


@transaction.atomic
def prepare_app_role(name: str, password: str) -> None:
    """Create the role if it is missing, set its password, and let it read and write the rows of every table."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_has_role(oid, current_user, 'MEMBER') FROM pg_roles WHERE rolname = %s", [name]
        )
        existing = cursor.fetchone()
        if existing == (True,):
            raise ImproperlyConfigured(f"The role {name} can act as the tables' owner. Name another.")
        if existing is None:
            cursor.execute(sql.SQL("CREATE ROLE {}").format(sql.Identifier(name)).as_string())
        cursor.execute("SELECT current_schema()")
        schema = sql.Identifier(cursor.fetchone()[0])
        # Hashed here, so that the password reaches no log of statements.
        verifier = connection.connection.pgconn.encrypt_password(
            password.encode(), name.encode(), b"scram-sha-256"
        )
        grants = sql.SQL(_GRANTS).format(role=sql.Identifier(name), schema=schema, verifier=verifier.decode())
        cursor.execute(grants.as_string())
