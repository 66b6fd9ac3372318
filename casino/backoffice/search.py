"""Finds the row that a search term names. Each lookup is one query on an index."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import Q, QuerySet

from casino.accounts.brands import brand_named
from casino.accounts.models import User
from casino.accounts.users import match_player
from casino.backoffice.display import SHORT_ID_LENGTH, url
from casino.core.errors import Invalid
from fairness.models import Commitment
from games.models import HandSummary, TableSummary
from wallet.models import Transfer


def id_starting(rows: QuerySet[Any], term: str, field: str = "pk") -> str | None:
    """Return the whole id that starts with `term`, which may be as short as the lists show it."""
    start = term.lower()
    if not re.fullmatch(f"[0-9a-f]{{{SHORT_ID_LENGTH},}}", start):
        return None
    ids = (
        rows.filter(**{f"{field}__gte": start, f"{field}__lt": f"{start}g"})
        .order_by(field)
        .values_list(field, flat=True)
    )
    found: list[str] = list(ids[:2])
    if len(found) > 1:
        raise Invalid("q", f"More than one id starts with {start}. Type the whole id.")
    return found[0] if found else None


def _table(term: str) -> str | None:
    named = TableSummary.objects.filter(Q(slug=term.lower()) | Q(name__iexact=term))
    return named.values_list("slug", flat=True).first()


def _reference(term: str) -> str | None:
    return term if Transfer.objects.filter(reference=term).exists() else None


# For each kind of id: how a search box describes it, and its lookup.
FINDERS: dict[str, tuple[str, Callable[[str], str | None]]] = {
    "player": ("a player's username, id or external id", match_player),
    "hand": ("a hand's id", partial(id_starting, HandSummary.objects.all())),
    "table": ("a table's name", _table),
    "seed": ("a server seed's hash", partial(id_starting, Commitment.objects.all())),
    "transfer": ("a transfer's id", partial(id_starting, Transfer.objects.all())),
    "reference": ("a payment's reference", _reference),
    "brand": ("a brand's short name", lambda term: term if brand_named(term) else None),
}


def address_of(term: str) -> str:
    """Return the page of what the term names, or else the list of players with such a name."""
    if User.objects.filter(external_id=term).count() > 1:
        # Each brand may have a player with this external id.
        return url("players", q=term)
    for name, (_, find) in FINDERS.items():
        if found := find(term):
            return url("transfers", reference=found) if name == "reference" else url(f"{name}s_detail", found)
    return url("players", q=term)
