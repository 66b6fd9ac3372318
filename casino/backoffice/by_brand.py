"""A Brand column and filter for the lists of what players did. A casino with one brand is shown neither."""

from collections.abc import Sequence
from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from casino.accounts.brands import find_brand, players_of
from casino.accounts.models import DEFAULT_BRAND, Brand, User
from casino.accounts.users import match_player
from casino.backoffice.display import NOTHING, link, url
from casino.backoffice.model_admin import HistoryAdmin


class BrandFilter(admin.SimpleListFilter):
    title = parameter_name = "brand"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.model_admin = model_admin
        brands = list(Brand.objects.order_by("name").values_list("slug", "name"))
        return brands if len(brands) > 1 or self.value() else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        slug = self.value()
        return self.model_admin.of_players(queryset, players_of(find_brand(slug).slug)) if slug else queryset


@admin.display(description="Brand")
def _brands(row: Any) -> str:
    links = ([link(name, url("brands_detail", slug))] for slug, name in sorted(row.brands))
    return format_html_join(", ", "{}", links) or NOTHING


class ByBrandAdmin(HistoryAdmin):
    """Name the `player_field`. If a row can have several players, override `of_players` and `players_in`."""

    player_field: ClassVar[str]

    def of_players(self, rows: QuerySet[Any], players: QuerySet[User]) -> QuerySet[Any]:
        return rows.filter(**{f"{self.player_field}__in": players.values("id")})

    def players_in(self, rows: Sequence[Any]) -> list[tuple[Any, str]]:
        """Return the key of each row with each of its players."""
        return [(row.pk, getattr(row, self.player_field)) for row in rows]

    def get_list_filter(self, request: HttpRequest) -> Any:
        return [BrandFilter, *super().get_list_filter(request)]

    def lookup_allowed(self, lookup: str, value: Any, request: HttpRequest | None = None) -> bool:
        return lookup == BrandFilter.parameter_name or super().lookup_allowed(lookup, value, request)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """An external id is looked up in the chosen brand, since another may have it too."""
        if search_term and (brand := request.GET.get("brand")):
            search_term = match_player(search_term, brand) or search_term
        return super().get_search_results(request, queryset, search_term)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        if Brand.objects.exclude(slug=DEFAULT_BRAND).exists():
            changelist.list_display = [*changelist.list_display, _brands]
            rows = list(changelist.result_list)
            pairs = self.players_in(rows)
            users = User.objects.filter(id__in={player for _, player in pairs})
            brands = {
                player: (slug, name) for player, slug, name in users.values_list("id", "brand", "brand__name")
            }
            for row in rows:
                row.brands = {brands[player] for key, player in pairs if key == row.pk and player in brands}
        return changelist
