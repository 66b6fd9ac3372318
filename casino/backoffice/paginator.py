"""Paging for lists that grow with history."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q, QuerySet


class CursorPaginator(Paginator):  # type: ignore[type-arg]
    """Gives the page that follows the row `after`. It never counts or skips rows, so every page costs the same."""

    is_cursor = True

    def __init__(self, object_list: QuerySet[Any], per_page: int, after: Any) -> None:
        super().__init__(object_list, per_page)
        self.queryset, self.after, self.next_cursor = object_list, after, None

    @property
    def count(self) -> int:
        """Always more than a page, or the admin would fetch the whole list."""
        return self.per_page + 1

    def page(self, number: int | str) -> "Page[Any]":
        order = str(self.queryset.query.order_by[0])
        tie_break, beyond = ("-pk", "lt") if order.startswith("-") else ("pk", "gt")
        queryset, field = self.queryset.order_by(*dict.fromkeys([order, tie_break])), order.removeprefix("-")
        if self.after:
            if (value := getattr(self.after, field, None)) is None:
                return Page([], 1, self)
            # The first condition is implied by the second, but only it can start an index scan.
            queryset = queryset.filter(
                Q(**{f"{field}__{beyond}e": value}),
                Q(**{f"{field}__{beyond}": value}) | Q(**{f"pk__{beyond}": self.after.pk}),
            )
        rows = list(queryset[: self.per_page + 1])
        if len(rows) > self.per_page:
            self.next_cursor = rows[-2].pk
        return Page(rows[: self.per_page], 1, self)
