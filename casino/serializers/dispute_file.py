"""A hand's dispute file: its proof, steps and money in one zip, with a summary for someone who reads no JSON.

It shows what a spectator could see, and what the hand paid. No balance is in it, since other players may get it.
"""

import io
import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import HttpResponse
from pydantic_core import to_json

from casino.accounts.names import usernames
from casino.compliance import spreadsheet
from casino.core.money import format_money
from casino.journal.scopes import adjustments_of
from casino.serializers import narration
from casino.serializers.events import serialize_events
from casino.serializers.readable import Table, html_document
from fairness import keys
from games import queries, receipts, rulesets
from games.engine.hand_state import Hand, HandEvent, HandSettled, StreetDealt
from games.engine.proof import read_proof, verify_proof
from games.engine.reasons import reasons_for
from games.models import Event
from wallet.models import Entry, Transfer

_MONEY_COLUMNS = ("at", "transfer", "account", "seat", "bet", "kind", "amount", "currency", "reason")
_RESULTS = {True: "Passed", False: "FAILED", None: "Not made yet"}


def response(hand_id: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="dispute-{hand_id}.zip"'}
    return HttpResponse(_zip(hand_id), content_type="application/zip", headers=headers)


def _zip(hand_id: str) -> bytes:
    # Reading the hand applies an overdue clock. All else comes from one reading of its events, in case it moves on.
    events = queries.hand_events(queries.hand(hand_id).id)
    hand = narration.history(events)[-1][2]
    proof, entries = receipts.proof_of(hand, 2), _entries(hand)
    files = {
        "summary.html": "".join(_summary(hand, events, proof, entries)).encode(),
        "proof.json": to_json(proof, indent=2),
        "steps.json": to_json(serialize_events(events), indent=2),
        "money.csv": spreadsheet.document(_MONEY_COLUMNS, map(_money_row, entries)).encode(),
    }
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def _entries(hand: Hand) -> list[Entry]:
    transfers = adjustments_of(hand.id)[0]
    if hand.status == "settled":
        transfers += Transfer.objects.filter(hand=hand.id, kind="settlement").values_list("id", flat=True)
    return list(Entry.objects.filter(transfer__in=transfers).select_related("transfer").order_by("id"))


def _money_row(entry: Entry) -> list[object]:
    transfer = entry.transfer
    what = [entry.account, entry.seat, entry.bet, entry.kind, entry.amount]
    return [entry.at, transfer.id, *what, transfer.currency, transfer.reason]


def _summary(
    hand: Hand, events: Sequence[Event], proof: dict[str, Any], entries: Sequence[Entry]
) -> Iterator[str]:
    names, money = usernames(hand.players), partial(format_money, currency=hand.deal.currency)
    verdict = verify_proof(read_proof(json.dumps(proof)), receipts.own_trust())
    if verdict.valid:
        finding = "The cards came from the committed seed, and every bet was paid by the rules."
    elif any(check.ok is False for check in verdict.checks):
        finding = "This hand FAILS its proof."
    else:
        finding = (
            "This hand cannot be fully checked until it is over and its server seed is revealed."
            " Ask for the reveal, and then download this file again."
        )
    steps = [
        (at, narration.caption(after, event, names.__getitem__), _cards_turned(event))
        for at, event, after in narration.history(events)
    ]
    payments = [
        (
            entry.at,
            names.get(entry.account, "The house"),
            entry.kind.capitalize(),
            entry.bet,
            money(entry.amount, signed=True),
            entry.transfer.reason,
        )
        for entry in entries
    ]
    checks = [
        (check.name.replace("_", " ").capitalize(), _RESULTS[check.ok], check.detail)
        for check in verdict.checks
    ]
    paragraphs = [
        finding,
        "To check that without trusting the casino, open proof.json on its Provably Fair page, or run"
        " “casino verify proof.json”. steps.json has each step as it was recorded, and money.csv each payment, in"
        f" the currency's minor unit. Amounts here are in {hand.deal.currency}.",
    ]
    tables = [
        Table("The hand", _terms(hand, names)),
        Table("Cards", _cards(hand, names), ["Whose", "Cards", "Best hand"]),
        Table("Bets", _bets(hand, names), ["Seat", "Bet", "Stake", "Returned", "Why"]),
        Table("Step by step", steps, ["Time", "Step", "Cards"]),
        Table("Money", payments, ["Time", "Account", "Kind", "Bet", "Amount", "Reason"]),
        Table("Seeds", _seeds(hand, proof["server_seed"])),
        Table("The casino's own check of the proof", checks, ["Check", "Result", "Detail"]),
    ]
    return html_document(f"Hand {hand.id}", paragraphs, tables)


def _terms(hand: Hand, names: dict[str, str]) -> Iterator[tuple[str, object]]:
    deal, money = hand.deal, partial(format_money, currency=hand.deal.currency)
    yield "Game", f"{rulesets.get(deal.ruleset).name} ({deal.ruleset})"
    yield "Table", deal.table
    yield "Status", hand.status.capitalize() + (f": {hand.void_reason}" if hand.void_reason else "")
    yield "Dealt", hand.dealt_at
    yield "Ended", hand.ended_at
    yield "Payout cap", "None" if deal.max_payout is None else money(deal.max_payout)
    for spot in hand.spots:
        net = f"; net {money(spot.result.net, signed=True)}" if spot.result else ""
        yield f"Seat {spot.seat}", f"{names[spot.player]} ({spot.player}){net}"
    if deal.bank:
        yield "Bank", f"{money(deal.bank.amount)}, by {names[deal.bank.player]} ({deal.bank.player})"
    if result := hand.bank_result:
        yield "Bank's net", f"{money(result.net, signed=True)}, after a rake of {money(result.rake)}"


def _cards(hand: Hand, names: dict[str, str]) -> Iterator[Sequence[object]]:
    yield "Board", narration.cards(hand.board), ""
    yield "Dealer", narration.cards(hand.dealer), narration.dealer_remark(hand)
    for spot in hand.spots:
        best = spot.result and narration.hand_name(spot.result.category, spot.result.best_five)
        yield f"Seat {spot.seat}: {names[spot.player]}", narration.cards(spot.cards), best


def _bets(hand: Hand, names: dict[str, str]) -> Iterator[Sequence[object]]:
    rules, money = rulesets.get(hand.deal.ruleset), partial(format_money, currency=hand.deal.currency)
    reasons = reasons_for(rules, hand) if hand.status == "settled" else {}
    for spot in hand.spots:
        who = f"{spot.seat}: {names[spot.player]}"
        for bet in rules.bets:
            if spot.result and (paid := spot.result.bets.get(bet.name)):
                why = narration.why(reasons[spot.seat][bet.name], hand.deal.currency)
                yield who, bet.label, money(paid.stake), money(paid.returned), why
            elif stake := spot.bets.get(bet.name):
                is_void = hand.status == "void"
                yield (
                    who,
                    bet.label,
                    money(stake),
                    money(stake) if is_void else "",
                    "Void." if is_void else "",
                )


def _cards_turned(event: HandEvent) -> str:
    if isinstance(event, HandSettled):
        return f"Dealer: {narration.cards(event.dealer)}"
    return narration.cards(event.board) if isinstance(event, StreetDealt) else ""


def _seeds(hand: Hand, server_seed: str | None) -> Iterator[tuple[str, object]]:
    source = hand.deal.fairness
    yield "Server seed's hash, given before the deal", source.server_seed_hash
    yield "Server seed", server_seed or "Not revealed yet"
    yield "Client seed", source.client_seed
    yield "Nonce", source.nonce
    if source.beacon:
        yield "Beacon round", source.beacon.round
    yield "The casino's public key", keys.public_key()
