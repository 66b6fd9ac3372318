"""Finding a player, and everything about one on a single page."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from casino.accounts.models import Role, StaffAction, Token, User, name_key
from casino.backoffice import display
from casino.backoffice.columns import Column, at
from casino.backoffice.display import NOTHING, Panel, money, url, when
from casino.backoffice.listing import Listing, Rows, Wanted, listing_of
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
}


def _standing(player: Any) -> str:
    now = timezone.now()
    states = {
        "suspended": player.account.suspended,
        "excluded": (player.account.excluded_until or now) > now,
        "locked_out": (player.locked_until or now) > now,
    }
    return display.badges([state for state, applies in states.items() if applies] or ["active"])


class Players(Listing):
    slug, title, noun = "players", "Players", "Player"
    columns = (
        Column("username"),
        Column("", _standing, "Status"),
        Column("account.balance", money),
        Column("account.held", money),
        Column("external_id"),
        at("created_at", "Registered"),
        at("last_login", "Last login"),
    )
    filters = {"status": ("suspended", "excluded", "locked_out")}
    search_help_text = "Type part of a username, or a whole id or external id."
    list_actions = (player_actions.AddPlayer,)
    row_actions = (
        cashier.Deposit,
        cashier.Withdraw,
        cashier.Adjust,
        protection.SetLimits,
        protection.ConfirmLimits,
        player_actions.IssueLink,
        player_actions.EndLockOut,
        player_actions.RevealSeed,
        player_actions.RevokeTokens,
        protection.Reinstate,
        protection.Suspend,
        protection.Exclude,
    )

    def rows(self) -> Rows:
        return User.objects.filter(role=Role.PLAYER)

    def search(self, term: str) -> Wanted:
        return {"name": term}

    def narrow(self, rows: Rows, name: str, value: str) -> Rows:
        if name == "name":
            return rows.filter(Q(username_key__contains=name_key(value)) | Q(id=value) | Q(external_id=value))
        now = timezone.now()
        if value == "locked_out":
            return rows.filter(locked_until__gt=now)
        blocked = Q(suspended=True) if value == "suspended" else Q(excluded_until__gt=now)
        return rows.filter(id__in=Account.objects.filter(blocked).values("owner"))

    def complete(self, rows: Sequence[Any]) -> None:
        accounts = Account.objects.in_bulk([player.id for player in rows])
        for player in rows:
            player.account = accounts[player.id]

    def name_of(self, row: Any) -> str:
        return str(row.username)

    def page(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        purse = read_purse(row.id, timezone.now())
        hands, entries = listing_of(HandSummary), listing_of(Entry)
        return {
            "badge": _standing(row),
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
                hands.excerpt("Latest hands", player=row.id),
                entries.excerpt("Statement", without=["Account"], player=row.id),
                listing_of(StaffAction).excerpt("Staff actions", 5, without=["Subject"], player=row.id),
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
