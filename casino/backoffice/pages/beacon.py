"""The beacon's health: its relays, the tables that use it, and the rounds that were dropped."""

import json
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from casino.backoffice import display
from casino.backoffice.display import NOTHING, Panel, url
from casino.backoffice.forms import actor_of, render
from casino.compliance import reports
from casino.core.periods import Period
from fairness import draws, test_chain
from fairness.models import Relay
from games import timekeeping
from games.models import TableSummary

_RECENT = timedelta(days=1)
_MOST_DROPPED = 20


def beacon_page(request: HttpRequest) -> HttpResponse:
    actor_of(request).require("read")
    relays = draws.relay_states()
    dropped = reports.dropped_rounds(Period(timekeeping.now() - _RECENT))
    answering = sum(_state(relay) == "passed" for relay in relays)
    tiles = [
        ("Relays that answered last time", f"{answering} of {len(relays)}", ""),
        (
            "Rounds dropped in 24 hours",
            display.number(f"{len(dropped):,}", negative=bool(dropped)),
            url("reports", report="dropped-rounds"),
        ),
    ]
    panels = [_relays(relays), _chain(), _tables(), _dropped(dropped)]
    return render(request, "backoffice/detail.html", {"title": "Beacon", "tiles": tiles, "panels": panels})


def _state(relay: Relay) -> str:
    if relay.failed_at and (relay.answered_at is None or relay.answered_at < relay.failed_at):
        return "failed"
    return "passed" if relay.answered_at else "waiting"


def _relays(relays: list[Relay]) -> Panel:
    rows = [
        [
            display.code(relay.url),
            display.badge(_state(relay)),
            display.when(relay.answered_at),
            display.when(relay.failed_at),
            relay.fault or NOTHING,
        ]
        for relay in relays
    ]
    return Panel(
        "Relays",
        rows,
        ["Relay", "Last request", "Last gave a round", "Last failed", "Why"],
        empty="None. Until CASINO_BEACON_URLS names one, no table can have a beacon.",
        note="The relay that answered last is asked first, and the others only if it is slow or fails.",
    )


def _chain() -> Panel:
    chain = settings.CASINO_BEACON_CHAIN
    rows = [("Name", chain.name), ("Hash", display.code(chain.hash)), ("A round every", f"{chain.period} s")]
    note = "This is the test chain, which anyone can predict." if test_chain.is_test_chain(chain) else ""
    return Panel("Chain", rows, note=note, half=True)


def _tables() -> Panel:
    live = TableSummary.objects.filter(mode="live").order_by("slug")
    rows = [
        [display.table_link(row.slug), display.badge(row.phase if row.status == "open" else row.status)]
        for row in live
        if json.loads(row.config).get("beacon")
    ]
    return Panel("Tables with a beacon", rows, ["Table", "Now"], half=True)


def _dropped(dropped: list[reports.DroppedRoundRow]) -> Panel:
    rows = [
        [
            display.when(row["at"]),
            display.table_link(row["table"]),
            display.hand_link(row["hand"]),
            display.number(str(row["beacon_round"])),
            display.money(row["staked"], row["currency"]),
        ]
        for row in reversed(dropped[-_MOST_DROPPED:])
    ]
    return Panel(
        "Dropped in 24 hours",
        rows,
        ["Time", "Table", "Hand", "Beacon round", "Returned"],
        note="Dropping a round is the only way left to steer the cards, so players see each one in their history.",
    )
