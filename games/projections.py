"""The derived rows that a state stands for. Commands, `rebuild` and `audit` all take them from here."""

from typing import Any, Literal

from games.engine import codec
from games.engine.hand_state import Hand
from games.engine.table_state import Table

Row = dict[str, Any]
PlayerResult = Literal["won", "lost", "even", "open", "void"]


def table_stream(slug: str) -> str:
    """The id of a table's stream, and the owner of its seeds."""
    return f"table:{slug}"


def stream_of(hand: Hand) -> str:
    return table_stream(hand.deal.table) if hand.live else hand.id


def bank_purpose(stream_id: str) -> str:
    """A bet is held under its stream's id, and a bank under this."""
    return f"{stream_id}/bank"


def seed_owner(hand: Hand) -> str:
    return table_stream(hand.deal.table) if hand.live else hand.spots[0].player


def head_row(stream: str, state: Hand | Table, version: int, replay_from: int) -> Row:
    kind, deadline = ("solo", state.deadline) if isinstance(state, Hand) else ("table", state.due)
    return {"id": stream, "kind": kind, "version": version, "replay_from": replay_from, "deadline": deadline}


def hand_row(hand: Hand) -> Row:
    return {
        "id": hand.id,
        "stream": stream_of(hand),
        "table": hand.deal.table,
        "ruleset": hand.deal.ruleset,
        "currency": hand.deal.currency,
        "status": hand.status,
        "dealt_at": hand.dealt_at,
        "ended_at": hand.ended_at,
        "server_seed_hash": hand.deal.fairness.server_seed_hash,
        "nonce": hand.deal.fairness.nonce,
        "staked": sum(sum(spot.bets.values()) for spot in hand.spots),
        "returned": sum(spot.result.returned for spot in hand.spots if spot.result),
        "rake": hand.bank_result.rake if hand.bank_result else 0,
    }


def participation_rows(hand: Hand) -> list[Row]:
    shared = {"hand": hand.id, "live": hand.live, "status": hand.status, "dealt_at": hand.dealt_at}
    rows: dict[str, Row] = {
        player: {"player": player, "game": hand.deal.ruleset, **shared, "staked": 0, "net": 0}
        for player in hand.players
    }
    for spot in hand.spots:
        rows[spot.player]["staked"] += sum(spot.bets.values())
        rows[spot.player]["net"] += spot.result.net if spot.result else 0
    if bank := hand.deal.bank:
        rows[bank.player].update(staked=bank.amount, net=hand.bank_result.net if hand.bank_result else 0)
    return [rows[player] | {"result": _result(hand, rows[player]["net"])} for player in sorted(rows)]


def _result(hand: Hand, net: int) -> PlayerResult:
    if hand.status != "settled":
        return hand.status
    return "won" if net > 0 else "lost" if net < 0 else "even"


def table_row(table: Table) -> Row:
    config = table.config
    return {
        "slug": config.slug,
        "name": config.name,
        "ruleset": config.ruleset,
        "mode": config.mode,
        "status": config.status,
        "config": codec.to_json(config),
        "phase": table.phase,
        "seated": len(table.seats),
        "needs_bank": table.needs_bank,
    }


def seating_rows(table: Table) -> list[Row]:
    return [{"player": seat.player, "table": table.config.slug, "seat": seat.number} for seat in table.seats]
