"""A month's hands on PostgreSQL, written straight into the rows that the games report reads.

They have no events and no ledger, so such a database is good for timing that report and fails `audit`.
"""

from django.db import connection

from games.engine.builtin import BUILT_IN

_HANDS = """
INSERT INTO games_handsummary (id, stream, "table", ruleset, currency, status, dealt_at, ended_at, server_seed_hash,
    nonce, staked, returned, rake)
SELECT id, id, 'table-' || place, (%(rulesets)s::text[])[place %% cardinality(%(rulesets)s::text[]) + 1], 'FUN',
    'settled', ended_at - interval '20 s', ended_at, '', n, staked, staked * floor(random() * 3), 0
FROM (
    SELECT n, lpad(to_hex(n), 32, '0') AS id, n %% %(tables)s AS place, 200 * ceil(random() * 50) AS staked,
        %(since)s::timestamptz + (%(until)s::timestamptz - %(since)s::timestamptz) * (n::float / %(hands)s) AS ended_at
    FROM generate_series(1, %(hands)s::int) AS n
) AS made
"""
# A hand adds to the period in which it ended, and is open at the end of the one before if it was dealt in that.
_TOTALS = """
INSERT INTO {table} (day, "table", ruleset, currency, hands, wagered, returned, revenue, open_hands, open_stakes,
    rake, voids, voided {columns})
SELECT start::date, "table", ruleset, currency, sum(ended), sum(ended * staked), sum(ended * returned),
    sum(ended * (staked - returned)), sum(1 - ended), sum((1 - ended) * staked), 0, 0, 0 {values}
FROM games_handsummary, LATERAL (
    SELECT date_bin('{step}', dealt_at, 'epoch') AS first, date_bin('{step}', ended_at, 'epoch') AS last
) AS periods, LATERAL (VALUES (last, 1), (nullif(first, last), 0)) AS parts (start, ended)
WHERE start IS NOT NULL GROUP BY start, "table", ruleset, currency ORDER BY start
"""


def load(hands, tables, since, until):
    """Spread the hands evenly over the tables and the time, so that every quarter of an hour has a row for each."""
    rulesets = [slug for slug, rules in BUILT_IN.items() if not rules.player_banked]
    values = {"hands": hands, "tables": tables, "since": since, "until": until, "rulesets": rulesets}
    of_quarters = {
        "columns": ", quarter, brand, is_share, from_other_brands",
        "values": ", extract(epoch FROM start::time) / 900, 'default', false, 0",
    }
    with connection.cursor() as cursor:
        cursor.execute("SET statement_timeout = 0; SET work_mem = '256MB'")
        cursor.execute(_HANDS, values)
        cursor.execute(_TOTALS.format(table="compliance_dailytotal", step="1 day", columns="", values=""))
        cursor.execute(_TOTALS.format(table="compliance_quartertotal", step="15 min", **of_quarters))
        cursor.execute("RESET work_mem")
        cursor.execute("VACUUM ANALYZE")


def revenue_by_day(zone, since, until):
    """Sum the raw hands, by PostgreSQL's own time zone rules."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT (ended_at AT TIME ZONE %s)::date, sum(staked - returned) FROM games_handsummary GROUP BY 1",
            [zone],
        )
        return {day: int(revenue) for day, revenue in cursor if since <= day < until}
