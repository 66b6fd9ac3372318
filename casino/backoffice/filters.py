"""Filters for `list_filter`. They read no rows to find their choices, as Django's filters on a field do."""

from collections.abc import Sequence
from typing import Any, ClassVar

from django.contrib import admin
from django.core.validators import slug_re
from django.db.models import QuerySet
from django.http import HttpRequest

from casino.backoffice.display import Names, words
from casino.core.currencies import exponents
from casino.core.errors import Invalid
from games import tables
from games.models import TableSummary
from wallet.models import Account


class Filter(admin.SimpleListFilter):
    """Offers fixed `values`. Searches and other pages call `narrow` to get the same rows."""

    parameter_name: str
    values: ClassVar[Sequence[str]] = ()

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, words(value)) for value in self.values]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        return self.narrow(queryset, value) if value else queryset


class CurrencyFilter(Filter):
    """Shows the tables or the players of one currency."""

    title = parameter_name = "currency"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(code, code) for code in exponents()]

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        if queryset.model is TableSummary:
            return queryset.filter(tables.in_currency(value))
        return queryset.filter(id__in=Account.objects.filter(currency=value).values("owner"))


class IdFilter(Filter):
    """Shows the rows of the player, hand or table that the address names, and only then appears in the sidebar."""

    lookup: ClassVar[str]
    prefix: ClassVar[str] = ""
    ordering: ClassVar[str | None] = None

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        queryset = queryset.filter(**{cls.lookup: cls.prefix + value})
        return queryset.order_by(cls.ordering) if cls.ordering else queryset

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        if not (value := self.value()):
            return []
        if self.parameter_name != "reference" and not slug_re.match(value):
            raise Invalid(self.parameter_name, f"This is not the id of a {self.parameter_name}.")
        mention = f"{self.parameter_name}:{value}"
        names = Names([mention])
        self.link = names.link(mention)
        return [(value, names.text(value))]


def by(name: str, lookup: str = "", *, prefix: str = "", ordering: str | None = None) -> type[IdFilter]:
    """Make an `IdFilter` for the query parameter `name`. Give the `ordering` of the index that serves `lookup`."""
    options = {"lookup": lookup or name, "prefix": prefix, "ordering": ordering}
    return type(f"{name.title()}Filter", (IdFilter,), {"title": name, "parameter_name": name, **options})
