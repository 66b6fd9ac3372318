"""Seeded random commands against a live table, with the invariants checked after each one."""

import json
import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from games.engine import codec, upkeep
from games.engine.builtin import BUILT_IN
from games.engine.cards import CARDS
from games.engine.errors import Refusal
from games.engine.hand_state import HandDealt, HandSettled, HandVoided
from games.engine.proof import read_proof, verify_proof
from games.engine.rules import BOARD_SIZE
from games.engine.settlement import DEFAULT_RAKE
from games.engine.stakes import Limit
from games.engine.table_state import Checkpoint, evolve
from tests.games.engine.felt import BANK, Felt, Purse
from tests.games.engine.test_receipts import TRUST, signed
from wallet.errors import WalletRefusal

PLAYERS = ["ada", "bob", "cy", "di", "eve"]
STEPS = 4000


class Walk(Felt):
    def __init__(self, rules, seed):
        self.chance, self.shown = random.Random(seed), set()
        super().__init__(rules=rules)
        for player, balance in zip(PLAYERS, [9_000, 50_000, BANK + 5_000, 3 * BANK, 3 * BANK], strict=True):
            self.purses[player] = Purse(balance)
        self.money = sum(purse.balance for purse in self.purses.values())

    def step(self):
        pick, player = self.chance.choice, self.chance.choice(PLAYERS)
        seat = self.table.seat_of(player)
        extra = [seat.number + pick([-1, 1])] if seat and self.chance.random() < 0.3 else []
        moves = [
            (10, lambda: self.sit(player, pick([None, 2, 5, 7]))),
            (1, lambda: self.leave(player)),
            (20, lambda: self.bet(player, pick([100, 1000, 2500]), extra=extra)),
            (3, lambda: self.withdraw(player)),
            (6, lambda: self.offer(player, pick([BANK, BANK + 5_000, 2 * BANK]))),
            (1, lambda: self.withdraw_offer(player)),
            (
                25,
                lambda: self.hand and self.act(player, pick(["check", "fold", "bet_1x", "bet_2x", "bet_4x"])),
            ),
            (3, lambda: self.show_a_card(player)),
            (0.5, lambda: self.hand and self.void()),
            (18, lambda: self.wait(pick([0.5, 2, 5, 5, 10, 10, 21]))),
            (0.3, lambda: self.wait(pick([60, 700]))),
            (1, lambda: self.table.drawing and self.expire()),
            (2, lambda: self.restrict(player)),
            (1.5, self.reconfigure),
        ]
        if self.table.drawing:
            moves.append((30, self.draw))
        weights, commands = zip(*moves, strict=True)
        with suppress(Refusal, WalletRefusal):
            self.chance.choices(commands, weights)[0]()

    def show_a_card(self, player):
        if self.hand and self.hand.own_spot(player):
            card = self.chance.choice(self.hole(player))
            self.shown.add(card)
            self.show(player, card)

    def restrict(self, player):
        self.purses[player].blocked = self.chance.random() < 0.25
        if self.chance.random() < 0.5:
            self.run(upkeep.release_restricted)

    def reconfigure(self):
        pick = self.chance.choice
        rules = BUILT_IN[pick([self.log[0][0].config.ruleset] * 8 + ["ultimate", "ultimate-cardroom"])]
        banked = {"min_bank": pick([BANK, BANK + 100]), "rake": DEFAULT_RAKE, "max_spots": 3}
        self.configure(
            ruleset=rules.slug,
            limits={"ante": Limit(100, pick([1000, 10_000]))},
            status=pick(["open"] * 9 + ["closed"]),
            beacon=pick([False, False, True]),
            max_payout=pick([None, 3000]),
            **(banked if rules.player_banked else {"min_bank": None, "rake": (), "max_spots": 1}),
        )

    def apply(self, events):
        super().apply(events)
        for event in events:
            if isinstance(event, HandDealt):
                self.shown = set()
            named = CARDS.intersection(re.findall(r'"(..)"', codec.to_json(event)))
            if named and not isinstance(event, HandSettled):
                street = getattr(event, "street", "preflop")
                assert named <= self.shown | set(self.deck[: BOARD_SIZE[street]]), event
            if isinstance(event, HandSettled | HandVoided):
                verdict = verify_proof(read_proof(json.dumps(signed(self.proof()))), TRUST)
                assert verdict.valid, verdict

    def check(self):
        table, purses = self.table, self.purses.values()
        assert sum(purse.balance for purse in purses) + self.house == self.money
        assert all(0 <= purse.held <= purse.balance for purse in purses)
        assert len(set(self.seated)) == len({seat.number for seat in table.seats}) == len(table.seats)
        assert (self.phase in ("betting", "drawing")) == any(seat.stakes for seat in table.seats)
        assert (self.phase == "playing") == bool(self.hand and self.hand.status == "open")
        assert table.due or not table.seats, "somebody is seated at a table that will never move"
        assert table.rounds_dealt == self.nonce
        spots = [stake for seat in table.seats for stake in seat.stakes]
        assert len({stake.seat for stake in spots}) == len(spots)
        assert all(table.occupants()[stake.seat] == stake.player != self.banker for stake in spots)
        if table.bank:
            assert table.seat_of(self.banker).number == table.bank.seat
        if self.phase == "playing":
            assert self.hand.players <= set(self.seated)
            assert bool(self.hand.deal.bank) == BUILT_IN[self.hand.deal.ruleset].player_banked


@pytest.fixture(scope="module")
def walks():
    walks = [
        Walk(rules, seed) for seed, rules in enumerate([*BUILT_IN.values(), BUILT_IN["ultimate-cardroom"]])
    ]
    for walk in walks:
        for _ in range(STEPS):
            walk.step()
            walk.check()
    return walks


def test_the_walks_keep_every_invariant_and_reach_every_kind_of_event(walks):
    seen = Counter(codec.event_type(event) for walk in walks for event, _ in walk.log)
    assert set(seen) == set(codec.EVENT_CLASSES)
    assert seen["hand_settled"] > 100


def test_replay_through_json_gives_the_same_state(walks):
    for walk in walks:
        table = None
        for event, at in walk.log:
            stored = codec.decode_event(codec.event_type(event), codec.EVENT_VERSION, codec.to_json(event))
            assert stored == event
            if not isinstance(stored, Checkpoint):
                table = evolve(table, stored, at)
        assert table == walk.table


def test_replay_from_any_checkpoint_gives_the_state_that_replay_without_them_does(walks):
    for walk in walks:
        full = short = None
        for event, at in walk.log:
            if isinstance(event, Checkpoint):
                short = evolve(None, codec.from_json(Checkpoint, codec.to_json(event)), at)
            else:
                full, short = evolve(full, event, at), evolve(short, event, at)
                assert short == full


def test_an_event_from_a_later_release_is_refused_by_name():
    with pytest.raises(ValueError, match="version 2 of the event 'round_ended'"):
        codec.decode_event("round_ended", 2, "{}")
