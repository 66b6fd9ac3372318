"""A `ModelAdmin` that only reads. It has none of Django's add, change, delete or bulk views.

Lists page by cursor and never count, so that their cost does not grow with history. Only the query parameters
that a list declares reach it: Django would filter on any column, a password's hash included.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import ValidationError
from django.core.validators import slug_re
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from casino.accounts.actors import Right
from casino.backoffice import display
from casino.backoffice.actions import Action, Trail, actor_of, perform, render
from casino.backoffice.columns import Column, add_names
from casino.backoffice.display import Names, Panel, url
from casino.backoffice.search import FINDERS
from casino.core.errors import Invalid, NotFound

MAX_PARAMETER_LENGTH = 255

Rows = QuerySet[Any]
Wanted = Mapping[str, str]


@dataclass(frozen=True)
class Scope:
    """The rows of one player, hand or table. `order` is the column that their index keeps them in."""

    lookup: str
    prefix: str = ""
    order: str | None = None


class Listing(admin.ModelAdmin):  # type: ignore[type-arg]
    slug: ClassVar[str]
    title: ClassVar[str]
    noun: ClassVar[str]
    right: ClassVar[Right] = "read"
    note: ClassVar[str] = ""
    # The first links to the row's page, which shows `columns` and then `details`.
    columns: ClassVar[Sequence[Column]]
    details: ClassVar[Sequence[Column]] = ()
    order: ClassVar[str] = "-pk"
    filters: ClassVar[Mapping[str, Sequence[str]]] = {}
    scopes: ClassVar[Mapping[str, Scope]] = {}
    list_actions: ClassVar[Sequence[type[Action]]] = ()
    row_actions: ClassVar[Sequence[type[Action]]] = ()
    detail_template: ClassVar[str] = "backoffice/detail.html"

    actions = None
    change_list_template = "backoffice/list.html"
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    sortable_by = ()

    def __init_subclass__(cls) -> None:
        if cls.scopes:
            cls.search_help_text = f"Type {'; or '.join(FINDERS[name][0] for name in cls.scopes)}."

    # What a page may override.

    def rows(self) -> Rows:
        return self.model._default_manager.all()  # type: ignore[no-any-return]

    def choices(self) -> Mapping[str, Sequence[str]]:
        return self.filters

    def narrow(self, rows: Rows, name: str, value: str) -> Rows:
        if scope := self.scopes.get(name):
            return rows.filter(**{scope.lookup: scope.prefix + value})
        return rows.filter(**{name: value})

    def order_for(self, wanted: Wanted) -> str:
        return next((s.order for name, s in self.scopes.items() if name in wanted and s.order), self.order)

    def complete(self, rows: Sequence[Any]) -> None:
        """Attach what the columns need, in a fixed number of queries."""

    def name_of(self, row: Any) -> str:
        return f"{self.noun} {row.pk}"

    def panels(self, row: Any) -> list[Panel]:
        return [Panel(self.noun, self.facts(row))]

    def page(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {"panels": self.panels(row)}

    def extra_views(self) -> dict[str, Callable[[HttpRequest, Any], HttpResponseBase]]:
        """Downloads and the like, under a row's address."""
        return {}

    # Reading.

    def fetch(self, wanted: Wanted, after: str | None, count: int) -> list[Any]:
        """`count` rows, starting with the one that follows the row `after`."""
        rows = self.rows()
        for name, value in wanted.items():
            rows = self.narrow(rows, name, value)
        order = self.order_for(wanted)
        column, tie, beyond = (order[1:], "-pk", "lt") if order.startswith("-") else (order, "pk", "gt")
        if after:
            last = self._find(after)
            value = getattr(last, column)
            if value is None:
                return []
            rows = rows.filter(**{f"{column}__{beyond}e": value}).filter(
                Q(**{f"{column}__{beyond}": value}) | Q(**{f"pk__{beyond}": last.pk})
            )
        return list(rows.order_by(*dict.fromkeys([order, tie]))[:count])

    def search(self, term: str) -> Wanted | None:
        """What to narrow the list by, or None if the term stands for nothing."""
        for name in self.scopes:
            if found := FINDERS[name][1](term):
                return {name: found}
        return None

    def facts(self, row: Any) -> list[tuple[str, object]]:
        by_heading = {column.short_description: column for column in (*self.columns, *self.details)}
        return [(heading, column(row)) for heading, column in by_heading.items()]

    def excerpt(self, title: str, count: int = 10, *, without: Sequence[str] = (), **wanted: str) -> Panel:
        """The head of this list, for another page."""
        rows = self._completed(self.fetch(wanted, None, count))
        first, *others = (column for column in self.columns if column.short_description not in without)
        return Panel(
            title,
            [
                [display.link(first(row), self.url_of(row)), *(column(row) for column in others)]
                for row in rows
            ],
            [column.short_description for column in (first, *others)],
            more=url(self.slug, **wanted) if rows else "",
        )

    def url_of(self, row: Any) -> str:
        return url(f"{self.slug}_detail", row.pk)

    def _find(self, key: str) -> Any:
        try:
            row = self.rows().filter(pk=key).first()
        except (ValueError, ValidationError):
            row = None
        if row is None:
            raise NotFound(f"There is no such {self.noun.lower()}.")
        return row

    def _completed(self, rows: list[Any]) -> list[Any]:
        self.complete(rows)
        add_names(rows, (*self.columns, *self.details))
        return rows

    # Views.

    def get_urls(self) -> list[URLPattern]:
        def route(address: str, name: str, view: Callable[..., HttpResponse]) -> URLPattern:
            def guarded(request: HttpRequest, key: str | None = None) -> HttpResponse:
                actor_of(request).require(self.right)
                return view(request) if key is None else view(request, self._completed([self._find(key)])[0])

            return path(address, self.admin_site.admin_view(guarded), name=self.slug + name)

        row_views: dict[str, Any] = {a.slug: partial(self._act, a) for a in self.row_actions}
        row_views |= {name: require_safe(view) for name, view in self.extra_views().items()}
        return [
            route("", "", require_safe(self.changelist_view)),
            # No id or slug starts with a dash, so these cannot hide a table named `add`.
            *(route(f"-/{a.slug}/", f"_{a.slug}", partial(self._act, a)) for a in self.list_actions),
            route("<slug:key>/", "_detail", require_safe(self._detail)),
            *(route(f"<slug:key>/{name}/", f"_{name}", view) for name, view in row_views.items()),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django's list, given only the parameters that this one declares."""
        known = QueryDict(mutable=True)
        for name in ("q", "after", *self.scopes, *self.filters):
            if value := request.GET.get(name, "").strip():
                if len(value) > MAX_PARAMETER_LENGTH:
                    raise Invalid(name, f"A search or a filter is at most {MAX_PARAMETER_LENGTH} characters.")
                if name in self.scopes and name != "reference" and not slug_re.match(value):
                    raise Invalid(name, f"This is not the id of a {name}.")
                known[name] = value
        request.GET = known  # type: ignore[assignment]
        scoped = [f"{name}:{known[name]}" for name in self.scopes if name in known]
        names = Names(scoped) if scoped else None
        context = {
            "title": self.title,
            "note": self.note,
            "scoped_to": [names.link(mention) for mention in scoped] if names else [],
            "buttons": self._buttons(request, self.list_actions),
        }
        return super().changelist_view(request, context)

    def _detail(self, request: HttpRequest, row: Any) -> HttpResponse:
        context: dict[str, Any] = {
            "title": self.name_of(row),
            "trail": self._trail(),
            "buttons": self._buttons(request, self.row_actions, row),
        }
        return render(request, self.detail_template, **context | self.page(request, row))

    def _act(self, action: type[Action], request: HttpRequest, row: Any = None) -> HttpResponse:
        return perform(request, action, row, self._trail(row))

    def _trail(self, row: Any = None) -> Trail:
        return [(self.title, url(self.slug)), *([(self.name_of(row), self.url_of(row))] if row else [])]

    def _buttons(
        self, request: HttpRequest, actions: Sequence[type[Action]], row: Any = None
    ) -> list[tuple[str, str, bool]]:
        return [
            (action.label, url(f"{self.slug}_{action.slug}", *([row.pk] if row else [])), action.is_drastic)
            for action in actions
            if actor_of(request).may(action.right) and not action.obstacle(row)
        ]

    # What Django's change list asks for.

    def get_changelist(self, request: HttpRequest, **options: Any) -> type[ChangeList]:
        return CursorList

    def get_list_display(self, request: HttpRequest) -> Any:
        return self.columns

    def get_list_filter(self, request: HttpRequest) -> Any:
        return [_filter(name, values) for name, values in self.choices().items()]

    def get_search_fields(self, request: HttpRequest) -> Any:
        return ["pk"] if self.search_help_text else []

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        return lookup in self.filters

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return actor_of(request).may(self.right)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class CursorList(ChangeList):
    model_admin: Listing

    def get_filters_params(self, params: Any = None) -> dict[str, Any]:
        return {name: value for name, value in self.filter_params.items() if name in self.model_admin.filters}

    def get_queryset(self, request: HttpRequest, exclude_parameters: Any = None) -> Rows:
        self.after = request.GET.get("after")
        # The links of the filters and the search form start again from the first page.
        self.params.pop("after", None)
        self.filter_params.pop("after", None)
        self.filter_specs, self.has_filters, _, _, self.has_active_filters = self.get_filters(request)
        self.clear_all_filters_qs = self.get_query_string(remove=list(self.model_admin.filters))
        return self.root_queryset

    def get_results(self, request: HttpRequest) -> None:
        listing, size = self.model_admin, self.list_per_page
        wanted = {name: str(value) for name, value in self.params.items() if name != "q"}
        found = listing.search(self.query) if self.query else {}
        rows = [] if found is None else listing.fetch({**wanted, **found}, self.after, size + 1)
        self.result_list = listing._completed(rows[:size])
        self.result_count = self.full_result_count = len(self.result_list)
        self.show_full_result_count = False
        self.first_page = self.get_query_string() if self.after else None
        self.next_page = self.get_query_string({"after": rows[size - 1].pk}) if len(rows) > size else None

    def url_for_result(self, result: Any) -> str:
        return self.model_admin.url_of(result)


def listing_of(model: Any) -> Listing:
    found = admin.site.get_model_admin(model)
    assert isinstance(found, Listing)
    return found


def _filter(name: str, values: Sequence[str]) -> type[admin.SimpleListFilter]:
    class Filter(admin.SimpleListFilter):
        """It only draws the links. `Listing.narrow` applies the choice."""

        title = parameter_name = name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(value, value if name == "table" else display.words(value)) for value in values]

    return Filter
