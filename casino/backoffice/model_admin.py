"""The base classes of every `ModelAdmin`. Rows are read-only: each change is an `ActionForm` on a page of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar

from django.contrib import admin
from django.contrib.admin.utils import display_for_value, label_for_field, lookup_field
from django.contrib.admin.views.main import PAGE_VAR
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.text import capfirst
from django.views.decorators.http import require_safe

from casino.accounts.actors import Right
from casino.backoffice import display, search
from casino.backoffice.columns import CURRENCY
from casino.backoffice.display import Names, Panel, url
from casino.backoffice.filters import IdFilter
from casino.backoffice.forms import ActionForm, Breadcrumbs, action_view, actor_of, render
from casino.backoffice.paginator import CursorPaginator
from casino.core.currencies import exponents
from casino.core.errors import NotFound
from casino.operations import access_log

_SEARCHES = ("q", "hand", "seed", "transfer", "reference")


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Django's list at `/admin/SLUG/`, with a page for each row in place of the change form."""

    slug: ClassVar[str]
    title: ClassVar[str]
    noun: ClassVar[str]
    note: ClassVar[str] = ""
    right: ClassVar[Right] = "read"
    # A row's page shows `list_display`, and then these.
    detail_display: ClassVar[Sequence[Any]] = ()
    detail_template: ClassVar[str] = "backoffice/detail.html"
    name_fields: ClassVar[Sequence[str]] = ()
    list_forms: ClassVar[Sequence[type[ActionForm]]] = ()
    object_forms: ClassVar[Sequence[type[ActionForm]]] = ()
    # Methods that take a request and a row, each served under the row's address.
    object_views: ClassVar[Sequence[str]] = ()
    # Whether its pages show players' data, so that each view goes into the access log. A download always does.
    is_personal: ClassVar[bool] = False

    actions = None
    change_list_template = "backoffice/list.html"
    empty_value_display = display.NOTHING
    preserve_filters = False
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return actor_of(request).may(self.right)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_add_permission = has_delete_permission = has_change_permission

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        """Allow only `list_filter`. Django would filter on any column, a password's hash included."""
        return any(lookup == getattr(each, "parameter_name", each) for each in self.list_filter)

    def get_list_display(self, request: HttpRequest) -> Any:
        if CURRENCY in self.list_display and len(exponents()) < 2:
            return [each for each in self.list_display if each is not CURRENCY]
        return self.list_display

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        self.prefetch(list(changelist.result_list))
        return changelist

    def prefetch(self, rows: Sequence[Any]) -> None:
        """Attach what the columns need to a page of rows, in a fixed number of queries."""
        names = Names(getattr(row, field) or "" for row in rows for field in self.name_fields)
        for row in rows:
            row.names = names

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        if (row := super().get_object(request, object_id, from_field)) is None:
            raise NotFound(f"There is no such {self.noun.lower()}.")
        self.prefetch([row])
        return row

    def get_title(self, row: Any) -> str:
        return f"{self.noun} {str(row.pk)[: display.SHORT_ID_LENGTH]}"

    def offers(self, form: type[ActionForm], row: Any) -> bool:
        """Whether a row's page has the form's button."""
        return not form.why_unavailable(row)

    def get_player_ids(self, row: Any) -> list[str]:
        """Whose data a prefetched row shows. Ids that are no player's are ignored."""
        return [(getattr(row, field) or "").removeprefix("player:") for field in self.name_fields]

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        columns = self._by_heading([*self.get_list_display(request), *self.detail_display])
        return {
            "panels": [Panel(self.noun, [(text, self._cell(each, row)) for text, each in columns.items()])]
        }

    def preview(
        self,
        request: HttpRequest,
        title: str,
        count: int = 10,
        *,
        without: Sequence[str] = (),
        **filters: str,
    ) -> Panel:
        """The first rows of the filtered list, for another page. `without` names the headings to leave out."""
        queryset = self.get_queryset(request)
        declared: dict[Any, Any] = {getattr(each, "parameter_name", None): each for each in self.list_filter}
        for name, value in filters.items():
            queryset = (
                declared[name].narrow(queryset, value)
                if name in declared
                else queryset.filter(**{name: value})
            )
        rows = list((queryset if queryset.ordered else queryset.order_by("-pk"))[:count])
        self.prefetch(rows)
        columns = {
            text: each
            for text, each in self._by_heading(self.get_list_display(request)).items()
            if text not in without
        }
        cells = [[self._cell(each, row) for each in columns.values()] for row in rows]
        for row, line in zip(rows, cells, strict=True):
            line[0] = display.link(line[0], url(f"{self.slug}_detail", row.pk))
        return Panel(title, cells, list(columns), more=url(self.slug, **filters) if rows else "")

    def get_urls(self) -> list[URLPattern]:
        rights = {f"{self.slug}_{form.slug}": form.right for form in self.object_forms}

        def route(address: str, name: str, view: Callable[..., Any]) -> URLPattern:
            def checked(request: HttpRequest, key: str | None = None) -> Any:
                actor_of(request).require(self.right)
                # Before the row is read, which for a damaged table raises an alert.
                actor_of(request).require(rights.get(name, self.right))
                rows = [] if key is None else [self.get_object(request, key)]
                response = view(request, *rows)
                self._record_look(request, rows, response)
                return response

            return path(address, self.admin_site.admin_view(checked), name=name)

        slug, detail = self.slug, require_safe(self.detail_view)
        views: dict[str, Any] = {form.slug: partial(self.form_view, form) for form in self.object_forms}
        views |= {name: require_safe(getattr(self, name)) for name in self.object_views}
        return [
            route("", slug, require_safe(self.changelist_view)),
            # No id or slug starts with a dash, so these cannot hide a table named `add`.
            *(route(f"-/{f.slug}/", f"{slug}_{f.slug}", partial(self.form_view, f)) for f in self.list_forms),
            route("<slug:key>/", f"{slug}_detail", detail),
            # The name by which Django's list links to a row.
            route("<slug:key>/", f"{self.opts.app_label}_{self.opts.model_name}_change", detail),
            *(route(f"<slug:key>/{name}/", f"{slug}_{name}", view) for name, view in views.items()),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        buttons = self._buttons(request, self.list_forms)
        return super().changelist_view(request, {"title": self.title, "note": self.note, "buttons": buttons})

    def detail_view(self, request: HttpRequest, row: Any) -> HttpResponse:
        buttons = self._buttons(request, self.object_forms, row)
        context = {"title": self.get_title(row), "trail": [(self.title, url(self.slug))], "buttons": buttons}
        return render(request, self.detail_template, context | self.get_detail_context(request, row))

    def form_view(self, form_class: type[ActionForm], request: HttpRequest, row: Any = None) -> HttpResponse:
        trail: Breadcrumbs = [(self.title, url(self.slug))]
        if row:
            trail.append((self.get_title(row), url(f"{self.slug}_detail", row.pk)))
        return action_view(request, form_class, row, trail)

    def _record_look(self, request: HttpRequest, rows: Sequence[Any], response: Any) -> None:
        """A list is recorded for each player on its page if it was searched, and otherwise for no player."""
        is_download = access_log.is_file(response)
        changelist = (getattr(response, "context_data", None) or {}).get("cl")
        if response.status_code != 200 or not (is_download or (self.is_personal and (rows or changelist))):
            return
        if changelist and any(request.GET.get(name) for name in _SEARCHES):
            rows = changelist.result_list
        if changelist and request.GET.get("player"):
            players = [request.GET["player"]]
        else:
            players = [player for row in rows for player in self.get_player_ids(row)]
        access_log.record_look(request, actor_of(request), players, is_download=is_download)

    def _buttons(self, request: HttpRequest, forms: Sequence[type[ActionForm]], row: Any = None) -> list[Any]:
        return [
            (form.label, url(f"{self.slug}_{form.slug}", *([row.pk] if row else [])), form.is_drastic)
            for form in forms
            if actor_of(request).may(form.right) and self.offers(form, row)
        ]

    def _by_heading(self, columns: Sequence[Any]) -> dict[str, Any]:
        return {capfirst(str(label_for_field(each, self.model, self))): each for each in columns}

    def _cell(self, column: Any, row: Any) -> object:
        field, _, value = lookup_field(column, row, self)
        labels = dict(getattr(field, "flatchoices", ()))
        return display_for_value(labels.get(value, value), display.NOTHING)


class HistoryAdmin(ReadOnlyAdmin):
    """For a table that only grows. Its list is never counted or sorted, and a search looks up an id in an index."""

    id_filters: ClassVar[dict[str, type[IdFilter]]]

    is_personal = True
    list_max_show_all = 0
    list_per_page = 50
    sortable_by = ()

    def __init_subclass__(cls) -> None:
        """Give a search box to a list that has an `IdFilter`."""
        cls.id_filters = {
            each.parameter_name: each
            for each in cls.list_filter
            if isinstance(each, type) and issubclass(each, IdFilter)
        }
        if cls.id_filters:
            cls.search_fields = ("pk",)
            terms = "; or ".join(search.FINDERS[name][0] for name in cls.id_filters)
            cls.search_help_text = cls.search_help_text or f"Type {terms}."

    def get_paginator(self, request: HttpRequest, queryset: Any, per_page: int, *_: Any, **__: Any) -> Any:
        """The page's parameter holds the id of the row before the page, in place of a number."""
        after = request.GET.get(PAGE_VAR)
        return CursorPaginator(queryset, per_page, self.get_object(request, after) if after else None)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        for name, id_filter in self.id_filters.items():
            if found := search.FINDERS[name][1](term):
                if request.GET.get(name) not in (None, "", found):
                    break
                narrowed = id_filter(request, {name: [found]}, self.model, self).queryset(request, queryset)
                return narrowed, False
        return queryset.none(), False


def preview(model: Any, request: HttpRequest, title: str, count: int = 10, **options: Any) -> Panel:
    """Call `ReadOnlyAdmin.preview` on the admin of `model`."""
    model_admin: Any = admin.site.get_model_admin(model)
    panel: Panel = model_admin.preview(request, title, count, **options)
    return panel
