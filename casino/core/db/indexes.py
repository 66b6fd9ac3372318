from django.db import connection


def drop_pattern_indexes() -> None:
    """Drop the second index that Django gives each text key, for LIKE. No query uses one, and each write pays."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT indexname FROM pg_indexes WHERE schemaname = current_schema() AND tablename = ANY(%s)"
                " AND indexname ~ '_like$'",
                [connection.introspection.django_table_names()],
            )
            for (name,) in cursor.fetchall():
                cursor.execute(f"DROP INDEX IF EXISTS {connection.ops.quote_name(name)}")
