"""The REST API as a client sees it, in process or over HTTP."""

import itertools
import json
import uuid

import httpx

PASSWORD = "correct horse battery"
BORN = "1990-05-17"
GRANT = 2_500_000

_numbers = itertools.count(1)


class Caller:
    """`send` returns the response. `get`, `post` and the rest expect success, and return the JSON."""

    def __init__(self, http, token=None):
        self.http = http
        self.token = token

    def send(self, method, path, body=None, *, key=None, content=None, headers=None):
        headers = {"Content-Type": "application/json", **(headers or {})}
        if self.token:
            headers["Authorization"] = f"Bearer {self.token}"
        if key:
            headers["Idempotency-Key"] = key
        if body is not None:
            content = json.dumps(body)
        url = path if path.startswith("http") else f"/api/v1{path}"
        return self.http.request(method, url, content=content, headers=headers)

    def succeed(self, method, path, body=None, **options):
        response = self.send(method, path, body, **options)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json()

    def refused(self, method, path, body=None, **options):
        """The status and code of a request that must fail."""
        response = self.send(method, path, body, **options)
        assert response.headers["Content-Type"] == "application/problem+json", response.text
        return response.status_code, response.json()["code"]

    def get(self, path):
        return self.succeed("GET", path)

    def post(self, path, body=None, **options):
        return self.succeed("POST", path, body, **options)

    def put(self, path, body=None, **options):
        return self.succeed("PUT", path, body, **options)

    def patch(self, path, body=None, **options):
        return self.succeed("PATCH", path, body, **options)

    def delete(self, path, body=None, **options):
        return self.succeed("DELETE", path, body, **options)

    def all(self, path):
        """Every item of a list, over all of its pages."""
        items = []
        while path:
            page = self.get(path)
            items += page["results"]
            path = page["next"]
        return items


def own_seat(hand):
    return next(seat for seat in hand["seats"] if seat["you"] and not seat["blind"])


def fold(actions):
    return "check" if "check" in actions else "fold"


def cheapest(actions):
    """The cheapest way to stay in."""
    return actions[0]


class Player(Caller):
    def __init__(self, http, token, record):
        super().__init__(http, token)
        self.id, self.username = record["id"], record["username"]

    @property
    def wallet(self):
        return self.get("/wallet")

    def deal(self, table="ultimate-solo", client_seed=None, **bets):
        seed = {"client_seed": client_seed} if client_seed else {}
        return self.post("/hands", {"table": table, "bets": bets or {"ante": 1000}, **seed})

    def act(self, hand, action):
        return self.post(f"/hands/{hand['id']}/actions", {"street": hand["street"], "action": action})

    def finish(self, hand, choose=cheapest):
        """Decide until this player has nothing more to decide."""
        while actions := own_seat(hand)["actions"]:
            hand = self.act(hand, choose(actions))
        return hand

    def play(self, table="ultimate-solo", choose=cheapest, **bets):
        return self.finish(self.deal(table, **bets), choose)

    def sit(self, table="main-floor", seat=None):
        return self.post(f"/tables/{table}/seat", {"seat": seat} if seat else None)

    def bet(self, table="main-floor", **bets):
        return self.put(f"/tables/{table}/bet", {"bets": bets or {"ante": 1000}})

    def table(self, slug="main-floor"):
        return self.get(f"/tables/{slug}")


class Casino:
    """A running casino, with a spectator and an operator key."""

    def __init__(self, http, operator_key):
        self.http = http
        self.public = Caller(http)
        self.operator = Caller(http, operator_key)

    @classmethod
    def at(cls, base_url, operator_key):
        return cls(httpx.Client(base_url=base_url, timeout=30, trust_env=False), operator_key)

    def register(self, username=None):
        """A player with the play-money grant."""
        body = {
            "username": username or f"player{next(_numbers)}",
            "password": PASSWORD,
            "date_of_birth": BORN,
        }
        answer = self.public.post("/register", body)
        return Player(self.http, answer["token"], answer["player"])

    def player(self, balance=GRANT, username=None, **fields):
        """A player made by the operator, with exactly this balance."""
        body = {"username": username or f"player{next(_numbers)}", "date_of_birth": BORN, **fields}
        record = self.operator.post("/operator/players", body)
        player = Player(
            self.http, self.operator.post(f"/operator/players/{record['id']}/tokens")["token"], record
        )
        if balance:
            self.pay(player, "deposits", balance)
        return player

    def pay(self, player, route, amount, **more):
        path = f"/operator/players/{player.id}/{route}"
        return self.operator.post(path, {"amount": amount, **more}, key=str(uuid.uuid4()))

    def add_table(self, slug, ruleset="ultimate", mode="live", **settings):
        limits = {"ante": {"min": 100, "max": 10_000}}
        body = {"slug": slug, "name": slug, "ruleset": ruleset, "mode": mode, "limits": limits, **settings}
        return self.operator.post("/operator/tables", body)
