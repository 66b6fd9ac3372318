from typing import Any

from django.db.models import QuerySet

from casino.api.inputs import PageSize
from casino.api.paging import CursorQuery, Page, next_url
from casino.api.routes import Call, route
from casino.core.currencies import CurrencyCode, known_or_default
from casino.serializers.guide import Guide, serialize_guide
from casino.serializers.rulesets import RuleSetDetails, serialize_ruleset
from casino.serializers.tables import TableDetails, serialize_table, serialize_tables
from games import queries, rulesets, tables
from games.models import PublishedRuleSet, TableSummary


class CatalogueQuery(CursorQuery):
    limit: PageSize = 250


class TablesQuery(CatalogueQuery):
    currency: CurrencyCode | None = None


@route("GET", "/tables", "public")
def list_tables(call: Call, query: TablesQuery) -> Page[TableDetails]:
    """Every table, by slug. With a player's token, only those that they can play."""
    return tables_page(call, query, latest=False)


@route("GET", "/tables/{slug}", "public")
def get_table(call: Call, slug: str) -> TableDetails:
    """A table. With your token, its hand shows your own cards."""
    return serialize_table(queries.table(slug), call.viewer)


@route("GET", "/rulesets", "public")
def list_rulesets(call: Call, query: CatalogueQuery) -> Page[RuleSetDetails]:
    """Every rule set, by slug."""
    slugs = _slugs(PublishedRuleSet.objects.all(), query)
    results = [serialize_ruleset(rulesets.get(slug)) for slug in slugs[: query.limit]]
    return Page(results=results, next=next_url(call, slugs, query.limit))


@route("GET", "/rulesets/{slug}", "public")
def get_ruleset(call: Call, slug: str) -> RuleSetDetails:
    """A game's streets, bets, paytables and exact figures."""
    return serialize_ruleset(rulesets.get(slug))


@route("GET", "/rulesets/{slug}/guide", "public")
def get_guide(call: Call, slug: str) -> Guide:
    """For teaching a game: the hands in order, a worked hand, and the simple strategy if it has one."""
    return serialize_guide(rulesets.get(slug))


def tables_page(call: Call, query: TablesQuery, *, latest: bool) -> Page[TableDetails]:
    rows = tables.playable_by(call.viewer) if call.viewer else TableSummary.objects.all()
    if query.currency:
        rows = rows.filter(tables.in_currency(known_or_default(query.currency)))
    slugs = _slugs(rows, query)
    results = serialize_tables(queries.tables(slugs[: query.limit]), call.viewer, latest=latest)
    return Page(results=results, next=next_url(call, slugs, query.limit))


def _slugs(rows: QuerySet[Any], query: CatalogueQuery) -> list[str]:
    rows = rows.filter(slug__gt=query.cursor or "").order_by("slug")
    return list(rows.values_list("slug", flat=True)[: query.limit + 1])
