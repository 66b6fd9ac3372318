from casino.api.inputs import PageSize
from casino.api.paging import CursorQuery, Page, next_url
from casino.api.routes import Call, route
from casino.serializers.guide import Guide, serialize_guide
from casino.serializers.rulesets import RuleSetDetails, serialize_ruleset
from casino.serializers.tables import TableDetails, serialize_table, serialize_tables
from games import queries, rulesets
from games.models import PublishedRuleSet, TableSummary


class CatalogueQuery(CursorQuery):
    limit: PageSize = 250


@route("GET", "/tables", "public")
def list_tables(call: Call, query: CatalogueQuery) -> Page[TableDetails]:
    """Every table, by slug."""
    return tables_page(call, query, latest=False)


@route("GET", "/tables/{slug}", "public")
def get_table(call: Call, slug: str) -> TableDetails:
    """A table. With your token, its hand shows your own cards."""
    return serialize_table(queries.table(slug), call.viewer)


@route("GET", "/rulesets", "public")
def list_rulesets(call: Call, query: CatalogueQuery) -> Page[RuleSetDetails]:
    """Every rule set, by slug."""
    slugs = _slugs(PublishedRuleSet, query)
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


def tables_page(call: Call, query: CatalogueQuery, *, latest: bool) -> Page[TableDetails]:
    slugs = _slugs(TableSummary, query)
    results = serialize_tables(queries.tables(slugs[: query.limit]), call.viewer, latest=latest)
    return Page(results=results, next=next_url(call, slugs, query.limit))


def _slugs(model: type[PublishedRuleSet | TableSummary], query: CatalogueQuery) -> list[str]:
    rows = model.objects.filter(slug__gt=query.cursor or "").order_by("slug")
    return list(rows.values_list("slug", flat=True)[: query.limit + 1])
