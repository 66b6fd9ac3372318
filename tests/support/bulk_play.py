"""The bulk loader's players and tables."""

import random
import secrets
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from unittest import mock

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from casino.accounts import users
from casino.journal import sequencer
from fairness.shuffle import SCHEME
from games import money, projections, rulesets, store, tables, timekeeping
from games.engine import hand as hands
from games.engine import table as table_rules
from games.engine import upkeep
from games.engine.cards import seat_cards
from games.engine.facts import Facts
from games.engine.hand_state import DeckSource, HandDealt, HandSettled, HandVoided
from games.engine.stakes import open_stake
from games.models import HandSummary, Participation, StreamHead
from tests.support.bulk_rows import Rows, Seed
from wallet import cashier, protection
from wallet.books import Books, Posting
from wallet.ids import new_id
from wallet.limits import KINDS, PERIODS
from wallet.models import CASHIER, HOUSE

SOLO_TABLES = ("ultimate-solo", "ultimate-solo", "holdem-bonus-solo", "casino-holdem-solo")
ANTES = (500, 500, 1000, 1000, 1000, 2500, 2500, 10_000)
FUNDS = 10**9
HANDS_A_SEED = 200
HANDS_A_WRITE = 2000


class History:
    def __init__(self, players, length, ago, seed):
        self.chance = random.Random(seed)
        # The last round needs time to finish.
        self.end = timezone.now() - ago - timedelta(minutes=5)
        self.now = self.end - length
        self.solo_tables = [tables.config_of(slug) for slug in SOLO_TABLES]
        name = f"bulk-{secrets.token_hex(3)}"
        with (
            mock.patch.object(timekeeping, "now", lambda: self.now),
            mock.patch.object(timezone, "now", lambda: self.now),
            transaction.atomic(),
        ):
            self.players = [self._new_player(f"{name}-{number}") for number in range(players)]
            self.floor, self.room = (
                self._new_table(f"{name}-{like}", like) for like in ("main-floor", "card-room")
            )
        self.rows, self.books = Rows(), Books(self.players, self.now)
        self.seeds = {owner: Seed(owner, self.rows) for owner in (*self.players, self.floor.id, self.room.id)}

    def play(self, count, rounds):
        start, length = self.now, self.end - self.now
        places = [self.floor] * rounds + [self.room] * min(rounds // 10, count - rounds)
        places += [None] * (count - len(places))
        self.chance.shuffle(places)
        seated = {self.floor.id: self.players[1:4], self.room.id: self.players[4:7]}
        for number, stream in enumerate(places):
            self.now = max(self.now, start + length * number / count)
            if stream:
                self._round(stream, seated[stream.id])
            else:
                self._solo_hand(self.players[0] if number % 10 == 0 else self.chance.choice(self.players))
            if number % 100 == 50:
                self._move_money()
            if number % HANDS_A_WRITE == HANDS_A_WRITE - 1:
                self.rows.write()
                sequencer.drain()
        self._finish(seated)

    def _new_player(self, username):
        user = users.new_user(username, None)
        user.created_at = self.now
        with mock.patch.object(users.PlayerActivity._meta.get_field("at"), "get_default", lambda: self.now):
            users.add_player(user, date_of_birth=date(1990, 1, 1), by="operator")
        cashier.move(user.id, "deposit", FUNDS, now=self.now)
        return user.id

    def _new_table(self, slug, like):
        tables.create(replace(tables.config_of(like), slug=slug, name=slug))
        return store.read([projections.table_stream(slug)])[0]

    def _finish(self, seated):
        for stream in (self.floor, self.room):
            for player in seated[stream.id]:
                if stream.table.seat_of(player):
                    self._run(stream, partial(table_rules.leave, player=player))
        self.rows.write()
        with transaction.atomic():
            for stream in (self.floor, self.room):
                stream.save_state()
            for seed in self.seeds.values():
                seed.save()
            self.books.save()
        limits = {(kind, period): 100 * FUNDS for kind in KINDS for period in PERIODS}
        protection.set_limits(self.players[0], limits, by="player", now=self.end)

    def _move_money(self):
        kind = self.chance.choice(["deposit"] * 12 + ["withdrawal"] * 7 + ["adjustment"])
        amount = self.chance.randrange(10, 500) * (-100 if kind == "withdrawal" else 100)
        other_side, reason = (HOUSE, "Goodwill") if kind == "adjustment" else (CASHIER, "")
        postings = [
            Posting(self.chance.choice(self.players), kind, amount),
            Posting(other_side, kind, -amount),
        ]
        self.books.now = self.now
        self.books.transfer(kind, postings, currency=settings.CASINO_CURRENCY, reason=reason)
        self.rows.add_command(None, self.books)

    def _solo_hand(self, player):
        config, seed = self.chance.choice(self.solo_tables), self.seeds[player]
        rules, pair = rulesets.get(config.ruleset), seed.pair
        stream, deck = store.Stream(new_id(self.now)), seed.deck(pair.client_seed, pair.nonce)
        dealt = hands.deal(
            hands.Dealing(rules, deck, self.now),
            hand_id=stream.id,
            table=config.slug,
            currency=config.currency,
            source=DeckSource(SCHEME, pair.server_seed_hash, pair.client_seed, pair.nonce),
            stakes=[open_stake(rules, seat=1, player=player, bets=self._bets(config))],
            max_payout=config.max_payout,
        )
        self._apply(stream, seed, [dealt])
        if self.chance.random() < 0.001:
            self._apply(stream, seed, hands.void(stream.hand, "Table fault"))
        while (hand := stream.hand).status == "open":
            self.now += timedelta(seconds=1)
            dealing, action = hands.Dealing(rules, deck, self.now), _choose(rules, hand, seat_cards(deck, 1))
            events = hands.act(
                dealing, hand, player=player, street=hand.street, action=action, available=FUNDS
            )
            self._apply(stream, seed, events)
        self.rows.add(StreamHead, [projections.head_row(stream.id, hand, stream.version, 1)])

    def _round(self, stream, players):
        seed, rules = self.seeds[stream.id], rulesets.get(stream.table.config.ruleset)
        for player in players:
            if not stream.table.seat_of(player):
                self._run(stream, partial(table_rules.sit, player=player))
                if rules.player_banked:
                    amount = stream.table.config.min_bank
                    self._run(
                        stream, partial(table_rules.offer_bank, player=player, amount=amount, client_seed="b")
                    )
        for player in players:
            if not stream.table.holds_button(stream.table.seat_of(player)):
                bets, own_seed = self._bets(stream.table.config), self.seeds[player].pair.client_seed
                self._run(
                    stream, partial(table_rules.place_bet, player=player, bets=bets, client_seed=own_seed)
                )
        while (table := stream.table).phase != "waiting":
            hand = table.hand
            if table.phase == "playing" and (waiting := hands.waiting_on(rules, hand)):
                deck = seed.deck(hand.deal.fairness.client_seed, hand.deal.fairness.nonce)
                action = _choose(rules, hand, seat_cards(deck, waiting[0].seat))
                self.now += timedelta(seconds=1)
                decision = {"player": waiting[0].player, "street": hand.street, "action": action}
                self._run(stream, partial(table_rules.act, hand_id=hand.id, **decision))
            else:
                self.now = table.due
                self._run(stream, upkeep.run_clock)

    def _run(self, stream, command):
        seed = self.seeds[stream.id]
        while True:
            hash_and_nonce = seed.pair.server_seed_hash, seed.pair.nonce
            facts = Facts(
                self.now, new_id(self.now), *hash_and_nonce, seed.deck, rulesets.get, self.books.purse
            )
            if not (events := command(stream.table, facts)):
                return
            self._apply(stream, seed, events)
            command = upkeep.next_step

    def _apply(self, stream, seed, events):
        self.books.now = self.now
        for event in events:
            stream.add(event, self.now)
            money.follow(self.books, stream, event)
            seed.pair.nonce += isinstance(event, HandDealt)
        self.rows.add_command(stream, self.books)
        if isinstance(events[-1], HandSettled | HandVoided):
            stream.changed_hands.clear()
            self.rows.add(HandSummary, [projections.hand_row(stream.hand)])
            self.rows.add(Participation, projections.participation_rows(stream.hand))
            if seed.pair.nonce >= HANDS_A_SEED:
                seed.rotate("rounds" if stream.hand.live else "player", self.now)

    def _bets(self, config):
        bets = {"ante": min(self.chance.choice(ANTES), config.limits["ante"].max)}
        sides = [name for name in config.limits if name != "ante" and self.chance.random() < 0.4]
        return bets | dict.fromkeys(sides, self.chance.choice((100, 500)))


def _choose(rules, hand, hole):
    """A casual player: raises with a pair or an ace, and otherwise stays in unless both cards are low."""
    street, ranks = rules.street(hand.street), [card[0] for card in hole]
    raises = [action for action in street.actions if action.startswith("bet")]
    if ranks[0] == ranks[1] or "A" in ranks or any(card[0] in ranks for card in hand.board):
        return raises[-1]
    return street.otherwise if street.otherwise == "check" or set(ranks) <= set("23456789") else raises[0]
