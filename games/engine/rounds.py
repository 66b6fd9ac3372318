"""Dealing a live round once its window has closed: at once, or after drawing a beacon's round."""

from dataclasses import replace
from datetime import datetime, timedelta

from fairness.beacon import Chain, randomness_of
from fairness.shuffle import BEACON_SCHEME, SCHEME, beacon_line, combine_client_seeds
from games.engine import hand as hands
from games.engine.cards import CARDS
from games.engine.facts import Facts
from games.engine.hand_state import BeaconRound, DeckSource, HandDealt, HandVoided, RoundDropped
from games.engine.rules import RuleSet
from games.engine.table import Events, pace
from games.engine.table_state import Checkpoint, DrawingStarted, SeatSeed, Table

# However short its clock, a drawing lasts this long after its round is due.
_LEAST_WAIT = timedelta(seconds=1)


def start_drawing(
    table: Table, chain: Chain, server_seed_hash: str, nonce: int, now: datetime
) -> DrawingStarted:
    number = chain.round_to_name(now)
    due_at = chain.due_at(number)
    return DrawingStarted(
        round_id=_next_round_id(table),
        server_seed_hash=server_seed_hash,
        nonce=nonce,
        client_seeds=_seat_seeds(table),
        stakes=table.stakes,
        bank=table.bank,
        beacon=BeaconRound(chain.hash, number, named_at=now, signature=None, randomness=None),
        due_at=due_at,
        deadline=max(now + timedelta(seconds=table.terms.clocks.drawing), due_at + _LEAST_WAIT),
    )


def deal(table: Table, facts: Facts, signature: str | None = None) -> Events:
    source = deck_source(table, facts.server_seed_hash, facts.nonce, signature)
    deck = facts.deck(source.client_seed, source.nonce)
    cards = hands.Dealing(facts.rules(table.terms.ruleset), deck, facts.now, pace(table))
    return [_checkpoint(table), deal_round(table, cards, facts.new_hand_id, source)]


def deal_if_drawn(table: Table, facts: Facts) -> Events:
    """Deal if the round that the table named has arrived. No other round will do."""
    named = table.drawing and table.drawing.beacon
    signature = named and facts.beacon_signature(named.chain, named.round)
    return deal(table, facts, signature) if signature else []


def drop(table: Table, facts: Facts) -> Events:
    """Give up a drawing, if there is one. The bets go back, and a void hand keeps it in each player's history."""
    if table.drawing is None:
        return []
    dropped = dropped_round(table, facts.rules(table.terms.ruleset), facts.new_hand_id, facts.now)
    reason = f"Round {table.drawing.beacon.round} of the beacon did not arrive in time."
    return [_checkpoint(table), dropped, HandVoided(reason)]


def dropped_round(table: Table, rules: RuleSet, hand_id: str, now: datetime) -> RoundDropped:
    assert table.drawing
    source = deck_source(table, table.drawing.server_seed_hash, table.drawing.nonce)
    # Any deck will do, since the board is taken away again.
    terms = deal_round(table, hands.Dealing(rules, sorted(CARDS), now), hand_id, source)
    return RoundDropped(**vars(replace(terms, board=(), deadline=now)))


def deck_source(table: Table, server_seed_hash: str, nonce: int, signature: str | None = None) -> DeckSource:
    """Return what the next round's deck comes from. `signature` is that of the round which the table is drawing."""
    drawing, round_id = table.drawing, _next_round_id(table)
    # An offer to bank changes a seat's seed at any time, but not the one that a drawing fixed.
    seeds = tuple(each.client_seed for each in (drawing.client_seeds if drawing else _seat_seeds(table)))
    if drawing is None:
        return DeckSource(
            SCHEME, server_seed_hash, combine_client_seeds(round_id, seeds), nonce, round_id, seeds
        )
    beacon = replace(drawing.beacon, signature=signature, randomness=signature and randomness_of(signature))
    combined = combined_seed(round_id, seeds, beacon)
    return DeckSource(
        BEACON_SCHEME, drawing.server_seed_hash, combined, drawing.nonce, round_id, seeds, beacon
    )


def combined_seed(round_id: str, client_seeds: tuple[str, ...], beacon: BeaconRound | None) -> str:
    if beacon and beacon.randomness:
        client_seeds += (beacon_line(beacon.chain, beacon.round, beacon.randomness),)
    return combine_client_seeds(round_id, client_seeds)


def deal_round(table: Table, cards: hands.Dealing, hand_id: str, source: DeckSource) -> HandDealt:
    terms = table.terms
    return hands.deal(
        cards,
        hand_id=hand_id,
        table=terms.slug,
        currency=terms.currency,
        source=source,
        stakes=table.stakes,
        max_payout=terms.max_payout,
        max_payout_covers=terms.max_payout_covers,
        may_show=terms.may_show,
        bank=table.bank,
        rake=terms.rake,
    )


def _checkpoint(table: Table) -> Checkpoint:
    # The last hand is about to be replaced, so the checkpoint need not carry it.
    return Checkpoint(replace(table, hand=None))


def _next_round_id(table: Table) -> str:
    return f"{table.terms.slug}-{table.rounds_dealt + 1}"


def _seat_seeds(table: Table) -> tuple[SeatSeed, ...]:
    seeds = {stake.seat: seat.client_seed for seat in table.seats for stake in seat.stakes}
    if table.bank:
        seeds[table.bank.seat] = table.bank_client_seed
    return tuple(SeatSeed(number, seeds[number]) for number in sorted(seeds))
