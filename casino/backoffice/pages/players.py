"""Finding a player, and everything about one on a single page."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html_join

from casino.accounts.models import Role, StaffAction, Token, User, name_key
from casino.backoffice import display
from casino.backoffice.columns import money_column, time_column
from casino.backoffice.display import NOTHING, Panel, url, when
from casino.backoffice.filters import Filter
from casino.backoffice.model_admin import HistoryAdmin, preview
from casino.backoffice.pages import cashier, player_actions, protection
from games import live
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


@admin.display(description="Status")
def _status(player: Any) -> str:
    now = timezone.now()
    states = {
        "suspended": player.account.suspended,
        "excluded": (player.account.excluded_until or now) > now,
        "locked_out": (player.locked_until or now) > now,
    }
    return format_html_join(
        " ", "{}", ([display.badge(state)] for state in states if states[state])
    ) or display.badge("active")


class StatusFilter(Filter):
    title = parameter_name = "status"
    values = ("suspended", "excluded", "locked_out")

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        if value == "locked_out":
            return queryset.filter(locked_until__gt=timezone.now())
        blocked = Q(suspended=True) if value == "suspended" else Q(excluded_until__gt=timezone.now())
        return queryset.filter(id__in=Account.objects.filter(blocked).values("owner"))


class PlayerAdmin(HistoryAdmin):
    slug, title, noun = "players", "Players", "Player"
    list_display = (
        "username",
        _status,
        money_column("account.balance"),
        money_column("account.held"),
        "external_id",
        time_column("created_at", "Registered"),
        time_column("last_login", "Last login"),
    )
    list_filter = (StatusFilter,)
    search_fields = ("username",)
    search_help_text = "Type part of a username, or a whole id or external id."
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
        protection.Reinstate,
        protection.Suspend,
        protection.Exclude,
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return User.objects.filter(role=Role.PLAYER)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        term = search_term.strip()
        matches = Q(username_key__contains=name_key(term)) | Q(id=term) | Q(external_id=term)
        return queryset.filter(matches) if term else queryset, False

    def prefetch(self, rows: Sequence[Any]) -> None:
        accounts = Account.objects.in_bulk([player.id for player in rows])
        for player in rows:
            player.account, player.currency = accounts[player.id], accounts[player.id].currency

    def get_title(self, row: Any) -> str:
        return str(row.username)

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        purse = read_purse(row.id, timezone.now())
        money = partial(display.money, currency=purse.currency)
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
            "links": [(title, url(slug, player=row.id)) for slug, title in _HISTORIES.items()],
            "panels": [
                self._account(row),
                protection.limits_panel(purse),
                preview(HandSummary, request, "Latest hands", player=row.id),
                preview(Entry, request, "Statement", without=["Account"], player=row.id),
                preview(StaffAction, request, "Staff actions", 5, without=["Subject"], player=row.id),
            ],
        }

    def _account(self, player: Any) -> Panel:
        now, seat = timezone.now(), live.seat_of(player.id)
        tokens = Token.objects.filter(player=player, kind=Token.Kind.BEARER, expires_at__gt=now)
        ends = {"Excluded until": player.account.excluded_until, "Locked out until": player.locked_until}
        facts = [
            ("Id", display.code(player.id)),
            ("External id", player.external_id or NOTHING),
            ("Date of birth", str(player.date_of_birth or NOTHING)),
            ("Registered", when(player.created_at)),
            ("Last login", when(player.last_login)),
            ("Valid tokens", str(tokens.count())),
            ("Seated at", display.table_link(seat.table) if seat else NOTHING),
            *((label, when(end)) for label, end in ends.items() if end and end > now),
        ]
        return Panel("Account", facts, half=True)
