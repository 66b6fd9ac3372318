"""Finds the row that a search term names. Each lookup is one query on an index."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db.models import Q

from casino.accounts.models import Role, User, name_key
from casino.backoffice.display import SHORT_ID_LENGTH, url
from casino.core.errors import Invalid
from fairness.models import Commitment
from games.models import HandSummary, TableSummary
from wallet.models import Transfer


def find_player(term: str) -> str | None:
    known_as = Q(username_key=name_key(term)) | Q(id=term) | Q(external_id=term)
    found = User.objects.filter(known_as, role=Role.PLAYER).values_list("id", "username_key")
    # One player's external id may be another's username, which is what staff see.
    return min(found, key=lambda user: user[1] != name_key(term), default=[None])[0]


def _id_starting(model: Any, term: str) -> str | None:
    start = term.lower()
    if not re.fullmatch(f"[0-9a-f]{{{SHORT_ID_LENGTH},}}", start):
        return None
    ids = model.objects.filter(pk__gte=start, pk__lt=f"{start}g").order_by("pk").values_list("pk", flat=True)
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
    "player": ("a player's username, id or external id", find_player),
    "hand": ("a hand's id", partial(_id_starting, HandSummary)),
    "table": ("a table's name", _table),
    "seed": ("a server seed's hash", partial(_id_starting, Commitment)),
    "transfer": ("a transfer's id", partial(_id_starting, Transfer)),
    "reference": ("a payment's reference", _reference),
}


def address_of(term: str) -> str:
    """Return the page of what the term names, or else the list of players with such a name."""
    for name, (_, find) in FINDERS.items():
        if found := find(term):
            return url("transfers", reference=found) if name == "reference" else url(f"{name}s_detail", found)
    return url("players", q=term)
