from casino.accounts import play_money
from casino.api.inputs import PageSize, Query, QueryNumber
from casino.api.paging import Page, next_url
from casino.api.routes import Call, route
from casino.integrations.wallets.commands import refresh_balance
from casino.serializers.accounts import StatementEntry, Wallet, serialize_entry, wallet_of
from wallet.models import Entry


class StatementQuery(Query):
    cursor: QueryNumber | None = None
    limit: PageSize = 100


@route("GET", "/wallet", "player", waits_for=lambda call: refresh_balance(call.session))
def get_wallet(call: Call) -> Wallet:
    """Your money. If it is in the operator's own wallet, that is asked first."""
    return wallet_of(call.player)


@route("POST", "/wallet/top-up", "player")
def top_up(call: Call) -> Wallet:
    """Bring a play-money balance that is below 100.00 back to 25,000.00."""
    play_money.top_up(call.player)
    return wallet_of(call.player)


@route("GET", "/wallet/entries", "player")
def list_entries(call: Call, query: StatementQuery) -> Page[StatementEntry]:
    """Your statement, newest first."""
    return statement(call, call.player, query)


def statement(call: Call, player: str, query: StatementQuery) -> Page[StatementEntry]:
    rows = Entry.objects.filter(account=player).select_related("transfer").order_by("-number")
    if query.cursor is not None:
        rows = rows.filter(number__lt=query.cursor)
    entries = list(rows[: query.limit + 1])
    return Page(
        results=[serialize_entry(entry) for entry in entries[: query.limit]],
        next=next_url(call, [entry.number for entry in entries], query.limit),
    )
