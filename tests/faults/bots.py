"""Bots that play, and note everything that the casino acknowledged to them."""

import threading
import time
import uuid

from tests.faults.line import Broken

BANK = 1_500_000
SIDE_BETS = {
    "ultimate": "trips",
    "holdem-bonus": "bonus",
    "casino-holdem": "aa",
    "ultimate-cardroom": "pocket",
}
TOO_LATE = ("wrong_street", "hand_over", "illegal_action")


def net_of(hand):
    bank = hand.get("bank", {})
    from_bank = bank["net"] if bank.get("you") else 0
    return from_bank + sum(seat["result"]["net"] for seat in hand["seats"] if seat["you"])


def own_actions(hand):
    return [action for seat in hand["seats"] for action in seat["actions"]]


class Bot(threading.Thread):
    def __init__(self, line):
        super().__init__(daemon=True)
        self.line, self.random = line, line.random
        self.stopping = threading.Event()
        self.failure = None
        self.slowness = 1

    def pause(self, shortest, longest):
        time.sleep(self.slowness * self.random.uniform(shortest, longest))

    def run(self):
        try:
            while not self.stopping.is_set():
                self.step()
            self.wind_up()
        except Exception as error:
            self.failure = error

    def wind_up(self):
        pass


class Gambler(Bot):
    """Its books are `nets`, by hand, and the `transfers` that the cashiers add, by reference."""

    def __init__(self, line, player, table):
        super().__init__(line)
        self.player, self.table = player, table
        self.opening_balance = player.wallet["balance"]
        self.nets, self.transfers, self.decisions = {}, {}, []

    def bets(self):
        side = {SIDE_BETS[self.table["ruleset"]]: 100} if self.random.random() < 0.5 else {}
        return {"ante": self.random.randint(5, 10) * 100, **side}

    def decide(self, hand, may_refuse=()):
        move = {"street": hand["street"], "action": self.random.choice(own_actions(hand))}
        answer = self.line.command("POST", f"/hands/{hand['id']}/actions", move, may_refuse=may_refuse)
        if answer:
            self.decisions.append((hand["id"], move["street"], move["action"]))
        return answer


class SoloBot(Gambler):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.seeds, self.nonce = self.player.get("/seeds"), 0

    def step(self):
        hand = self.line.command("POST", "/hands", {"table": self.table["slug"], "bets": self.bets()})
        dealt_from = hand["fairness"]["server_seed_hash"], hand["fairness"]["nonce"]
        if dealt_from != (self.seeds["server_seed_hash"], self.nonce):
            raise Broken(f"hand {hand['id']} was not dealt from the next nonce of the committed seed")
        self.nonce += 1
        while hand["status"] == "open":
            hand = self.decide(hand)
        self.nets[hand["id"]] = net_of(hand)
        if self.random.random() < 0.1:
            promised = self.seeds["next_server_seed_hash"]
            self.seeds, self.nonce = self.line.command("POST", "/seeds/rotate"), 0
            if self.seeds["server_seed_hash"] != promised:
                raise Broken("a rotation skipped the promised seed")
        self.pause(0, 0.1)


class LiveBot(Gambler):
    """Learns of results from the table's events, since a round may end while it cannot connect."""

    def __init__(self, line, player, table, *, banks=False):
        super().__init__(line, player, table)
        self.path, self.banks = f"/tables/{table['slug']}", banks
        self.last_event = self.bets_acknowledged = self.bets_seen = 0
        self._sleeps_through = None

    def step(self):
        table = self.line.get(self.path)
        seat = next((seat for seat in table["seats"] if seat["you"]), None)
        if table["version"] > self.last_event + 20:
            self._read_events()
        if seat is None:
            self.line.command("POST", f"{self.path}/seat")
        elif self.banks and not seat["offer"]:
            self.line.command("PUT", f"{self.path}/bank", {"amount": BANK}, may_refuse=["not_seated"])
        elif table["phase"] in ("waiting", "betting") and not seat["bets"]:
            self._bet(table, seat)
        elif table["phase"] == "playing" and own_actions(table["hand"]):
            self._decide_or_sleep(table["hand"])
        self.pause(0.02, 0.15)

    def wind_up(self):
        while any(seat["you"] for seat in self.line.get(self.path)["seats"]):
            self.line.command("DELETE", f"{self.path}/seat", may_refuse=["hand_open", "not_seated"])
            time.sleep(0.1)
        self._read_events()

    def _bet(self, table, seat):
        if "bank" not in table or (table["bank"] and table["bank"]["seat"] != seat["seat"]):
            may_refuse = ("betting_closed", "not_seated", "no_bank", "terms_changed")
            body = {"bets": self.bets(), "terms": table["terms"]}
            self.bets_acknowledged += bool(
                self.line.command("PUT", f"{self.path}/bet", body, may_refuse=may_refuse)
            )

    def _decide_or_sleep(self, hand):
        moment = hand["id"], hand["street"]
        if self.random.random() < 0.05:
            self._sleeps_through = moment
        if moment != self._sleeps_through:
            self.decide(hand, TOO_LATE)

    def _read_events(self):
        while events := self.line.get(f"{self.path}/events?after={self.last_event}")["results"]:
            for event in events:
                self.last_event += 1
                if event["number"] != self.last_event:
                    raise Broken(f"{self.path} has no event {self.last_event}")
                if event["type"] == "bet_placed":
                    self.bets_seen += event["data"]["player"] == self.player.username
                elif event["type"] == "hand_settled":
                    self._book(self.line.get(f"/hands/{event['hand']}"))

    def _book(self, hand):
        if any(part.get("you") for part in (*hand["seats"], hand.get("bank", {}))):
            self.nets[hand["id"]] = net_of(hand)


class Cashier(Bot):
    """Moves money in and out of accounts that are in play."""

    def __init__(self, line, gamblers):
        super().__init__(line)
        self.gamblers = gamblers

    def step(self):
        # Mostly the first, so that two cashiers and its own bets meet on one account.
        gambler = self.random.choice([self.gamblers[0], self.random.choice(self.gamblers)])
        route, sign = self.random.choice([("deposits", 1), ("withdrawals", -1)])
        amount, reference = self.random.randint(1, 999), str(uuid.uuid4())
        self.line.command(
            "POST", f"/operator/players/{gambler.player.id}/{route}", {"amount": amount}, key=reference
        )
        gambler.transfers[reference] = sign * amount
        self.pause(0, 0.05)
