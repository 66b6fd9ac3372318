"""Finding a player, and everything about one on a single page."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpRequest
from django.utils.html import format_html_join

from casino.accounts.models import Role, StaffAction, Token, User, name_key
from casino.backoffice import display
from casino.backoffice.by_brand import ByBrandAdmin
from casino.backoffice.columns import CURRENCY, money_column, time_column
from casino.backoffice.display import NOTHING, Panel, url, when
from casino.backoffice.filters import CurrencyFilter, Filter
from casino.backoffice.forms import ActionForm, actor_of
from casino.backoffice.model_admin import preview
from casino.backoffice.pages import cashier, personal_data, player_actions, protection
from casino.core.models import Alert
from casino.serializers import personal_data as personal_files
from games import live, timekeeping
from games.models import HandSummary
from wallet.models import Account, Entry
from wallet.purse import read_purse

_HISTORIES = {
    "hands": "Hands",
    "entries": "Statement",
    "holds": "Holds",
    "activity": "Logins and refusals",
    "protection": "Protection changes",
    "seeds": "Seeds",
    "staff-actions": "Staff actions",
    "journal": "Journal",
}
# The forms that a closed account has no use for.
_WHILE_OPEN = ("deposit", "token", "reset", "revoke", "unlock", "suspend", "reinstate")


@admin.display(description="Status")
def _status(player: Any) -> str:
    now = timekeeping.roughly_now()
    states = {
        "erased" if player.erased_at else "closed": player.closed_at,
        "suspended": player.account.suspended and not player.closed_at,
        "excluded": (player.account.excluded_until or now) > now,
        "locked_out": (player.locked_until or now) > now,
    }
    return format_html_join(
        " ", "{}", ([display.badge(state)] for state in states if states[state])
    ) or display.badge("active")


class StatusFilter(Filter):
    title = parameter_name = "status"
    values = ("suspended", "excluded", "locked_out", "closed", "erased")

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        if value in ("closed", "erased"):
            return queryset.filter(closed_at__isnull=False, erased_at__isnull=value == "closed")
        if value == "suspended":
            queryset = queryset.filter(closed_at=None)
        if value == "locked_out":
            return queryset.filter(locked_until__gt=timekeeping.roughly_now())
        blocked = (
            Q(suspended=True) if value == "suspended" else Q(excluded_until__gt=timekeeping.roughly_now())
        )
        return queryset.filter(id__in=Account.objects.filter(blocked).values("owner"))


class PlayerAdmin(ByBrandAdmin):
    slug, title, noun = "players", "Players", "Player"
    player_field = "id"
    list_display = (
        "username",
        _status,
        CURRENCY,
        money_column("account.balance"),
        money_column("account.held"),
        "external_id",
        time_column("created_at", "Registered"),
        time_column("last_login", "Last login"),
    )
    list_filter = (StatusFilter, CurrencyFilter)
    search_fields = ("username",)
    search_help_text = "Type part of a username or a display name, or a whole id or external id."
    list_forms = (player_actions.AddPlayer,)
    object_forms = (
        cashier.Deposit,
        cashier.Withdraw,
        cashier.Adjust,
        protection.SetLimits,
        protection.ConfirmLimits,
        player_actions.IssueLink,
        player_actions.IssueResetLink,
        player_actions.EndLockOut,
        player_actions.RevealSeed,
        player_actions.RevokeTokens,
        personal_data.CorrectDetails,
        personal_data.ReopenAccount,
        protection.Reinstate,
        protection.Suspend,
        protection.Exclude,
        personal_data.CloseAccount,
        personal_data.Erase,
    )
    object_views = ("data", "json")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return User.objects.filter(role=Role.PLAYER)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        term = search_term.strip()
        matches = Q(username_key__contains=name_key(term)) | Q(id=term) | Q(external_id=term)
        matches |= Q(display_name__icontains=term)
        return queryset.filter(matches) if term else queryset, False

    def prefetch(self, rows: Sequence[Any]) -> None:
        accounts = Account.objects.in_bulk([player.id for player in rows])
        for player in rows:
            player.account, player.currency = accounts[player.id], accounts[player.id].currency

    def get_player_ids(self, row: Any) -> list[str]:
        return [row.id]

    def offers(self, form: type[ActionForm], row: Any) -> bool:
        if row and (form.slug != "reveal" if row.erased_at else row.closed_at and form.slug in _WHILE_OPEN):
            return False
        return super().offers(form, row)

    def data(self, request: HttpRequest, row: User) -> FileResponse:
        return personal_files.response(actor_of(request), row.id, "html")

    def json(self, request: HttpRequest, row: User) -> FileResponse:
        return personal_files.response(actor_of(request), row.id, "json")

    def get_title(self, row: Any) -> str:
        return str(row.username)

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        purse = read_purse(row.id, timekeeping.roughly_now())
        money = partial(display.money, currency=purse.currency)
        links = [(title, url(slug, player=row.id)) for slug, title in _HISTORIES.items()]
        if actor_of(request).may("export"):
            links += [
                ("Who looked", url("access-log", player=row.id)),
                ("Personal data", url("players_data", row.id)),
                ("Personal data as JSON", url("players_json", row.id)),
            ]
        signs = preview(Alert, request, "Signs of harm", 5, without=["Kind", "Subject"], player=row.id)
        return {
            "badge": _status(row),
            "tiles": [
                (f"Balance, {purse.currency}", money(purse.totals.balance), ""),
                ("Held in play", money(purse.held), url("holds", player=row.id)),
                ("Available", money(purse.available), ""),
                ("Deposited", money(purse.totals.deposited), ""),
                ("Wagered", money(purse.totals.wagered), ""),
                ("Player's net result", money(-purse.totals.lost, signed=True), ""),
            ],
            "links": links,
            "panels": [
                self._account(row),
                protection.limits_panel(purse),
                *([signs] if signs.rows else []),
                preview(HandSummary, request, "Latest hands", player=row.id),
                preview(Entry, request, "Statement", without=["Account"], player=row.id),
                preview(StaffAction, request, "Staff actions", 5, without=["Subject"], player=row.id),
            ],
        }

    def _account(self, player: Any) -> Panel:
        now, seat = timekeeping.roughly_now(), live.seat_of(player.id)
        tokens = Token.objects.filter(player=player, kind=Token.Kind.BEARER, expires_at__gt=now)
        ends = {"Excluded until": player.account.excluded_until, "Locked out until": player.locked_until}
        facts = [
            ("Id", display.code(player.id)),
            ("Brand", display.link(player.brand.name, url("brands_detail", player.brand_id))),
            ("Shown to others as", player.display_name or player.username),
            ("External id", player.external_id or NOTHING),
            ("Date of birth", str(player.date_of_birth or NOTHING)),
            ("Registered", when(player.created_at)),
            ("Last login", when(player.last_login)),
            ("Valid tokens", str(tokens.count())),
            ("Seated at", display.table_link(seat.table) if seat else NOTHING),
            *((label, when(end)) for label, end in ends.items() if end and end > now),
            *([("Closed", when(player.closed_at))] if player.closed_at else []),
            *([("Erased", when(player.erased_at))] if player.erased_at else []),
        ]
        return Panel("Account", facts, half=True)
