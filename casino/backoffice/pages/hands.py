"""Hands: the list, and one hand with its replay, its money and its proof."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db.models import F, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse

from casino.backoffice import display
from casino.backoffice.by_brand import ByBrandAdmin
from casino.backoffice.columns import CURRENCY, column, money_column, time_column
from casino.backoffice.display import NOTHING, Names, Panel, url, when
from casino.backoffice.filters import Filter, IdFilter, by
from casino.backoffice.forms import (
    ActionForm,
    Outcome,
    reason_field,
)
from casino.backoffice.model_admin import preview
from casino.backoffice.pages.cashier import AdjustForHand
from casino.backoffice.pages.replay import replay
from casino.backoffice.pages.seeds import reveal_outcome
from casino.operations import games
from casino.serializers import dispute_file
from fairness import seeds
from games import queries, receipts
from games.damage import REPLAY_ERRORS, OutOfOrder
from games.engine.codec import HAND_STARTS
from games.engine.hand_state import Hand
from games.engine.proof import read_proof, verify_proof
from games.models import Event, HandSummary, Participation, TableSummary
from wallet.models import Entry, WalletCall


class Void(ActionForm):
    slug, label, is_drastic = "void", "Void hand", True
    explanation = "Cancels the hand and returns every stake. No card is turned up. This cannot be undone."

    reason = reason_field("The hand's players see this.")

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return None if instance.status == "open" else "This hand is over. Correct it by adjusting a balance."

    def save(self) -> Outcome:
        games.void_hand(self.actor, self.instance.id, **self.cleaned_data)
        return Outcome("The hand is void, and its stakes are returned.")


class RevealSeed(ActionForm):
    slug, label, right = "reveal", "Reveal seed", "investigate"
    explanation = (
        "Retires the server seed that dealt this hand and makes it public, so that anyone can check the hand."
        " While the seed has a hand in play, this waits for that hand to end."
    )

    @classmethod
    def why_unavailable(cls, instance: Any) -> str | None:
        return (
            "This hand's seed is already revealed." if seeds.revealed([instance.server_seed_hash]) else None
        )

    def save(self) -> Outcome:
        return reveal_outcome(games.reveal_seed_of_hand(self.actor, self.instance.id, **self.cleaned_data))


def _players_of(hand_id: str, stored_deal: str) -> list[str]:
    """Return a hand's players in the order of its deal, or of their ids if that is damaged."""
    try:
        deal = json.loads(stored_deal)
        return list(dict.fromkeys(part["player"] for part in [*deal["stakes"], deal["bank"]] if part))
    except REPLAY_ERRORS:
        return sorted(Participation.objects.filter(hand=hand_id).values_list("player", flat=True))


class StatusFilter(Filter):
    title = parameter_name = "status"
    values = ("open", "settled", "void")

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> QuerySet[Any]:
        queryset = queryset.filter(status=value)
        # The database uses its small index of open and void hands only when its condition is spelled out.
        return queryset if value == "settled" else queryset.exclude(status="settled")


class PlayerFilter(IdFilter):
    title = parameter_name = "player"

    @classmethod
    def narrow(cls, queryset: QuerySet[Any], value: str) -> Any:
        parts = Participation.objects.filter(player=value)
        own = parts.filter(hand=OuterRef("id"))
        return queryset.filter(id__in=parts.values("hand")).annotate(
            stake=own.values("staked"), net=own.values("net")
        )


class TableFilter(IdFilter):
    title = parameter_name = lookup = "table"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        chosen = super().lookups(request, model_admin)
        return list(TableSummary.objects.order_by("name").values_list("slug", "name")) or chosen


class HandAdmin(ByBrandAdmin):
    slug, title, noun = "hands", "Hands", "Hand"
    note = "Amounts are over all of a hand's spots, or in one player's list, that player's own."
    list_display = (
        column("id", display.short_id, "Hand"),
        time_column("dealt_at", "Dealt"),
        column("table", display.table_link),
        column("players", str),
        column("status", display.badge),
        CURRENCY,
        money_column("stake", "Staked"),
        money_column("net", "Player's net", signed=True),
    )
    list_filter = (
        StatusFilter,
        PlayerFilter,
        by("hand", "id"),
        TableFilter,
        by("seed", "server_seed_hash", ordering="-nonce"),
    )
    object_forms = (RevealSeed, AdjustForHand, Void)
    object_views = ("proof", "dispute")
    detail_template = "backoffice/hand.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return HandSummary.objects.annotate(stake=F("staked"), net=F("returned") - F("staked"))

    def of_players(self, rows: QuerySet[Any], players: QuerySet[Any]) -> QuerySet[Any]:
        return rows.filter(queries.played_by(players))

    def players_in(self, rows: Sequence[Any]) -> list[tuple[Any, str]]:
        return list(
            Participation.objects.filter(hand__in=[row.id for row in rows]).values_list("hand", "player")
        )

    def prefetch(self, rows: Sequence[Any]) -> None:
        deals = Event.objects.filter(hand__in=[row.id for row in rows], type__in=HAND_STARTS)
        stored = dict(deals.values_list("hand", "data"))
        players = {row.id: _players_of(row.id, stored.get(row.id, "")) for row in rows}
        names = Names(player for group in players.values() for player in group)
        for row in rows:
            row.player_ids, row.players, row.names = players[row.id], names.links(players[row.id]), names
            row.net = row.net if row.status == "settled" else None

    def get_player_ids(self, row: Any) -> list[str]:
        return list(row.player_ids)

    def dispute(self, request: HttpRequest, row: HandSummary) -> HttpResponse:
        return dispute_file.response(row.id)

    def proof(self, request: HttpRequest, row: HandSummary) -> HttpResponse:
        saved_as = {"Content-Disposition": f'attachment; filename="proof-{row.id}.json"'}
        return JsonResponse(receipts.proof_of(queries.hand(row.id), 2), headers=saved_as)

    def get_detail_context(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        ledger = preview(Entry, request, "Ledger entries", 50, without=["Hand"], hand=row.id)
        try:
            hand = queries.hand(row.id)
        except OutOfOrder as fault:
            return {"badge": display.badge("out_of_order"), "panels": [_summary(row, fault), ledger]}
        proof = receipts.proof_of(hand, 2)
        has_wallet_calls = WalletCall.objects.filter(hand=hand.id).exists()
        return {
            "badge": display.badge(hand.status),
            "steps": replay(queries.hand_events(hand.id), row.names),
            "links": [
                ("Events", url("events", hand=hand.id)),
                ("Journal", url("journal", hand=hand.id)),
                *([("Wallet calls", url("wallet_calls", hand=hand.id))] if has_wallet_calls else []),
                ("Download the proof", url("hands_proof", hand.id)),
                ("Download the dispute file", url("hands_dispute", hand.id)),
            ],
            "panels": [
                _terms(hand, row.names),
                _checks(proof),
                _fairness(hand, proof["server_seed"]),
                ledger,
            ],
        }


def _summary(row: Any, fault: OutOfOrder) -> Panel:
    """What is known of a hand without its events."""
    facts = [
        ("Id", display.code(row.id)),
        ("Table", display.table_link(row.table)),
        ("Players", row.players),
        ("Dealt", when(row.dealt_at)),
        ("Status", display.badge(row.status)),
    ]
    remedy = "Void it to return its stakes, and run" if row.status == "open" else "Run"
    return Panel("Hand", facts, note=f"This hand is out of order: {fault.cause}. {remedy} casino audit.")


def _terms(hand: Hand, names: Names) -> Panel:
    deal, money = hand.deal, partial(display.money, currency=hand.deal.currency)
    facts = [
        ("Id", display.code(hand.id)),
        ("Table", display.table_link(deal.table)),
        ("Rule set", display.ruleset_link(deal.ruleset)),
        ("Currency", deal.currency),
        ("Dealt", when(hand.dealt_at)),
        ("Clock runs out", when(hand.deadline)) if hand.status == "open" else ("Ended", when(hand.ended_at)),
        ("Payout cap", money(deal.max_payout)),
    ]
    if hand.void_reason:
        facts.append(("Voided because", hand.void_reason))
    if deal.bank:
        facts += [("Banked by", names.link(deal.bank.player)), ("Bank", money(deal.bank.amount))]
    if result := hand.bank_result:
        facts += [("Rake", money(result.rake)), ("Bank's net", money(result.net, signed=True))]
    return Panel("Terms", facts, half=True)


def _fairness(hand: Hand, server_seed: str | None) -> Panel:
    source, digest = hand.deal.fairness, hand.deal.fairness.server_seed_hash
    facts = [
        ("Server seed's hash", display.link(display.code(digest), url("seeds_detail", digest))),
        ("Server seed", display.code(server_seed) if server_seed else "Not revealed yet"),
        ("Client seed", display.code(source.client_seed)),
        ("Nonce", str(source.nonce)),
        ("Round", source.round_id or NOTHING),
    ]
    if source.beacon:
        facts.append(("Beacon round", f"{source.beacon.round}{', dropped' if hand.dropped else ''}"))
    return Panel("Seeds", facts)


def _checks(proof: dict[str, Any]) -> Panel:
    verdict = verify_proof(read_proof(json.dumps(proof)), receipts.own_trust())
    states = {True: "passed", False: "failed", None: "waiting"}
    rows = [
        [display.words(check.name), display.badge(states[check.ok]), "" if check.ok is None else check.detail]
        for check in verdict.checks
    ]
    if verdict.valid:
        note = "Verified: the cards came from the committed seed, and every bet was paid by the rules."
    elif any(check.ok is False for check in verdict.checks):
        note = "This hand FAILS its proof. Run casino audit."
    else:
        note = "Not verified yet. Some checks wait until the hand is over and its seed is revealed."
    return Panel("Proof", rows, ["Check", "Result", "Detail"], note=note, half=True)
