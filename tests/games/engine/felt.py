"""A live table driven as the service drives it, with a clock that the test moves and a small wallet."""

from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import pytest

from fairness import test_chain
from fairness.shuffle import commitment, shuffle
from games.engine import table as commands
from games.engine import upkeep
from games.engine.builtin import BUILT_IN, ULTIMATE
from games.engine.cards import seat_cards
from games.engine.errors import Refusal
from games.engine.facts import Facts
from games.engine.hand_state import HandDealt, HandSettled
from games.engine.proof import build_proof
from games.engine.settlement import DEFAULT_RAKE
from games.engine.stakes import Limit
from games.engine.table_config import TableConfig
from games.engine.table_state import evolve
from wallet.errors import InsufficientFunds

START = datetime(2030, 1, 1, tzinfo=UTC)
SERVER_SEED = "5eed" * 16
BANK = 1_500_000
MAX_STEPS = 10
CHAIN = test_chain.chain()


@contextmanager
def refused(code, match=None):
    with pytest.raises(Refusal, match=match) as caught:
        yield
    assert caught.value.code == code


@dataclass
class Purse:
    balance: int = 10_000_000
    held: int = 0
    blocked: bool = False

    @property
    def available(self):
        return self.balance - self.held

    def allows(self, extra):
        return not self.blocked and extra <= self.available


class Felt:
    """The named players start in seats 1, 2, 3 and so on."""

    def __init__(self, *players, rules=ULTIMATE, **config):
        self.rulesets = {**BUILT_IN, rules.slug: rules}
        self.now, self.nonce, self.table, self.log = START, 0, None, []
        self.purses = defaultdict(Purse)
        self.house = 0
        self.chain, self.signatures = CHAIN, {}
        settings = {
            "limits": {name: Limit(100, 10_000) for name in rules.bet_names("ante", "side")},
            "seat_count": 5,
        }
        if rules.player_banked:
            settings |= {"seat_count": 7, "min_bank": BANK, "rake": DEFAULT_RAKE, "max_spots": 3}
        first = TableConfig("floor", "Floor", rules.slug, "live", "FUN", **settings | config)
        self.apply(commands.configure(None, first, rules))
        for player in players:
            self.sit(player)

    @property
    def facts(self):
        return Facts(
            now=self.now,
            new_hand_id=f"hand-{self.nonce}",
            server_seed_hash=commitment(SERVER_SEED),
            nonce=self.nonce,
            deck=lambda client_seed, nonce: shuffle(SERVER_SEED, client_seed, nonce),
            rules=self.rulesets.__getitem__,
            funds=self.purses.__getitem__,
            beacon_chain=lambda currency: self.chain,
            beacon_signature=lambda chain, number: self.signatures.get(number),
        )

    def run(self, command, **arguments):
        """Returns every event that followed from the command."""
        already = len(self.log)
        self._tidy()
        self.apply(command(self.table, self.facts, **arguments))
        self._tidy()
        return [event for event, _ in self.log[already:]]

    def apply(self, events):
        table = self.table
        for event in events:
            table = evolve(table, event, self.now)
        holds = _holds(table)
        for player, amount in holds.items():
            if amount > self.purses[player].balance:
                raise InsufficientFunds(amount, self.purses[player].balance)
        self.table = table
        self.log += [(event, self.now) for event in events]
        for player, purse in self.purses.items():
            purse.held = holds.get(player, 0)
        self.nonce += any(isinstance(event, HandDealt) for event in events)
        if any(isinstance(event, HandSettled) for event in events):
            self._pay(table.hand)

    def _tidy(self):
        for _ in range(MAX_STEPS):
            if not (events := upkeep.next_step(self.table, self.facts)):
                return
            self.apply(events)
        raise AssertionError("next_step does not end")

    def _pay(self, hand):
        nets = [(spot.player, spot.result.net) for spot in hand.spots]
        if hand.deal.bank:
            nets.append((hand.deal.bank.player, hand.bank_result.net))
        for player, net in nets:
            self.purses[player].balance += net
            self.house -= net

    def wait(self, seconds):
        """Move the clock on in one jump, then run whatever is due."""
        self.now += timedelta(seconds=seconds)
        events = []
        for _ in range(MAX_STEPS):
            if self.table.due is None or self.table.due > self.now:
                return events
            events += self.run(upkeep.run_clock)
        raise AssertionError("the clock stays due")

    def expire(self, late=0):
        return self.wait((self.table.due - self.now).total_seconds() + late)

    def until(self, phase):
        for _ in range(MAX_STEPS):
            if self.phase == phase:
                return
            self.expire()
        raise AssertionError(f"the table never reaches {phase}")

    def deal(self, *players, **bets):
        for player in players:
            self.bet(player, **bets)
        self.until("playing")

    def draw(self, number=None):
        """A round of the beacon arrives: by default the one that the table named."""
        number = number or self.table.drawing.beacon.round
        self.now = max(self.now, CHAIN.due_at(number))
        self.signatures[number] = test_chain.signature(number)
        return self.run(lambda table, facts: [])

    def play_round(self, *players):
        self.deal(*players)
        self.until("waiting")

    def sit(self, player, seat=None):
        return self.run(commands.sit, player=player, seat=seat)

    def leave(self, player):
        return self.run(commands.leave, player=player)

    def bet(self, player, ante=1000, *, seed=None, extra=(), terms=None, **side_bets):
        return self.run(
            commands.place_bet,
            player=player,
            bets={"ante": ante, **side_bets},
            client_seed=seed or f"{player}'s seed",
            extra_spots=[(seat, {"ante": 500, "play": 2000}) for seat in extra],
            terms=terms,
        )

    def withdraw(self, player):
        return self.run(commands.withdraw_bet, player=player)

    def offer(self, player, amount=BANK):
        return self.run(commands.offer_bank, player=player, amount=amount, client_seed=f"{player}'s bank")

    def withdraw_offer(self, player):
        return self.run(commands.withdraw_offer, player=player)

    def act(self, player, action, street=None):
        street = street or self.hand.street
        return self.run(commands.act, hand_id=self.hand.id, player=player, street=street, action=action)

    def show(self, player, *cards):
        return self.run(commands.show, hand_id=self.hand.id, player=player, cards=cards)

    def void(self):
        return self.run(commands.void, hand_id=self.hand.id, reason="misdeal")

    def configure(self, **changes):
        config = replace(self.table.config, **changes)
        return self.run(lambda table, facts: commands.configure(table, config, facts.rules(config.ruleset)))

    def suspend(self, player):
        self.purses[player].blocked = True
        return self.run(upkeep.release_restricted)

    @property
    def phase(self):
        return self.table.phase

    @property
    def hand(self):
        return self.table.hand

    @property
    def seconds_left(self):
        return (self.table.deadline - self.now).total_seconds()

    @property
    def seated(self):
        return [seat.player for seat in self.table.seats]

    @property
    def banker(self):
        return self.table.bank and self.table.bank.player

    @property
    def deck(self):
        source = self.hand.deal.fairness
        return shuffle(SERVER_SEED, source.client_seed, source.nonce)

    def hole(self, player):
        return seat_cards(self.deck, self.hand.own_spot(player).seat)

    def held(self, player):
        return self.purses[player].held

    def proof(self, server_seed=SERVER_SEED):
        return build_proof(self.hand, self.rulesets[self.hand.deal.ruleset], server_seed)


def _holds(table):
    holds = defaultdict(int)
    in_play = table.hand.spots if table.hand and table.hand.status == "open" else ()
    for stake in (*in_play, *(stake for seat in table.seats for stake in seat.stakes)):
        holds[stake.player] += stake.held
    if table.bank:
        holds[table.bank.player] += table.bank.amount
    return holds
