"""Commands on a hand: dealing a solo one, and deciding, showing or voiding in any."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from django.db import OperationalError

from fairness import seeds
from fairness.errors import SeedInUse
from fairness.models import Reveal
from fairness.shuffle import SCHEME
from games import batches, clock, rulesets, store, tables, timekeeping
from games.affordability import naming_largest_ante
from games.engine import hand as hands
from games.engine import table as table_rules
from games.engine.cards import Card
from games.engine.errors import DealTooSoon, HandOpen, Invalid
from games.engine.hand_state import DeckSource, Hand, HandEvent
from games.engine.stakes import open_stake
from games.engine.table_config import TableConfig
from games.engine.table_state import Table
from games.models import Participation
from games.store import Stream
from games.transactions import HeldUp, run_command
from games.turn import Turn
from games.visibility import SeenHand
from wallet.books import Books
from wallet.ids import new_id

T = TypeVar("T")


def deal(
    *,
    player: str,
    table: str,
    bets: Mapping[str, int],
    client_seed: str | None = None,
    terms: str | None = None,
) -> SeenHand:
    def work() -> SeenHand:
        config = tables.config_of(table)
        if config is None:
            raise store.no_such_table(table)
        if config.mode != "solo":
            raise Invalid("table", f"{table} is a live table: take a seat there, and bet.")
        table_rules.require_open(config)
        table_rules.require_terms(Table(config), terms)
        rules = rulesets.get(config.ruleset)
        stake = open_stake(rules, seat=1, player=player, bets=bets, limits=config.limits)
        try:
            seed, nonce = seeds.draw(player, client_seed)
        except SeedInUse:
            raise HandOpen("You have an open hand. Finish it before you deal another.") from None
        now = timekeeping.now()
        _require_cycle(player, config, now)
        turn = Turn(Stream(new_id(now)), seed, Books([player], now))
        dealt = hands.deal(
            hands.Dealing(rules, turn.deck(seed.client_seed, nonce), now),
            hand_id=turn.stream.id,
            table=config.slug,
            currency=config.currency,
            source=DeckSource(SCHEME, seed.server_seed_hash, seed.client_seed, nonce),
            stakes=[stake],
            max_payout=config.max_payout,
            max_payout_covers=config.max_payout_covers,
            may_show=config.may_show,
        )
        with naming_largest_ante(turn.books, turn.stream.id, config, [stake]):
            turn.apply([dealt])
        turn.save()
        return turn.seen_by(player)

    return _after_abandoned_hand(player, work)


def act(*, player: str, hand_id: str, street: str, action: str) -> SeenHand:
    def solo(turn: Turn, hand: Hand) -> list[HandEvent]:
        available = turn.books.purse(player).trusting_the_debit().available
        return hands.act(
            turn.solo_dealing(), hand, player=player, street=street, action=action, available=available
        )

    live = partial(table_rules.act, hand_id=hand_id, player=player, street=street, action=action)
    return _command(hand_id, player, solo, live)


def show(*, player: str, hand_id: str, cards: Sequence[Card]) -> SeenHand:
    return _command(
        hand_id,
        player,
        lambda turn, hand: hands.show(turn.solo_dealing(), hand, player=player, cards=cards),
        partial(table_rules.show, hand_id=hand_id, player=player, cards=cards),
    )


def void(*, hand_id: str, reason: str) -> SeenHand:
    live = partial(table_rules.void, hand_id=hand_id, reason=reason)
    return _command(hand_id, None, lambda turn, hand: hands.void(hand, reason), live)


def rotate_seed(*, player: str, client_seed: str | None = None) -> Reveal:
    def work() -> Reveal:
        try:
            reveal = seeds.rotate(player, Reveal.Reason.PLAYER, timekeeping.now())
        except SeedInUse:
            raise HandOpen("Your seed cannot be revealed until your open hand is over.") from None
        seeds.choose_client_seed(player, client_seed)
        return reveal

    return _after_abandoned_hand(player, work)


def _command(
    hand_id: str, player: str | None, solo: Callable[[Turn, Hand], list[HandEvent]], live: table_rules.Command
) -> SeenHand:
    def work() -> SeenHand:
        try:
            return under_locks()
        except OperationalError as error:
            if batches.is_lock_timeout(error):
                raise HeldUp(hand_id) from error
            raise

    def under_locks() -> SeenHand:
        stream = store.lock_stream_of_hand(hand_id)
        if isinstance(stream.state, Hand):
            if player is not None and player not in stream.state.players:
                raise store.no_such_hand()
            hands.require_open(stream.state)
        turn = Turn.on(stream, clock.command_time(stream), newcomer=player)
        if isinstance(stream.state, Hand):
            turn.apply(solo(turn, stream.state))
        else:
            turn.run(live)
        turn.save()
        return turn.seen_by(player)

    return run_command(work)


def _after_abandoned_hand(player: str, work: Callable[[], T]) -> T:
    """An open hand stands in the way only while its clock is running."""

    def guarded() -> T:
        try:
            return work()
        except HandOpen:
            open_hands = Participation.objects.filter(player=player, status="open", live=False)
            for stream in store.read(list(open_hands.values_list("hand", flat=True))):
                clock.command_time(stream)
            raise

    return run_command(guarded)


def _require_cycle(player: str, config: TableConfig, now: datetime) -> None:
    if not config.min_cycle:
        return
    solo_hands = Participation.objects.filter(player=player, live=False).order_by("-hand")
    if last_deal := solo_hands.values_list("dealt_at", flat=True).first():
        allowed_at = last_deal + timedelta(seconds=config.min_cycle)
        if last_deal <= now < allowed_at:
            raise DealTooSoon(allowed_at, math.ceil((allowed_at - now).total_seconds() * 10) / 10)
