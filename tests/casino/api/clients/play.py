"""Plays a hand and reads lists through the package that openapi-python-client generated.

Arguments: the casino's URL, a player's token, an operator key, and the lists as JSON. Prints what it read.
"""

import json
import sys
from importlib import import_module

from casino_client import AuthenticatedClient
from casino_client.api.player_hands import act, deal
from casino_client.models import Deal, DealBets, Move, Problem

url, token, key, lists = sys.argv[1:]
player, operator = (
    AuthenticatedClient(url, secret, raise_on_unexpected_status=True, httpx_args={"trust_env": False})
    for secret in (token, key)
)


def bet(ante):
    return deal.sync(client=player, body=Deal(table="ultimate-solo", bets=DealBets.from_dict({"ante": ante})))


hand = bet(1000)
while hand.status == "open":
    move = Move.from_dict({"street": hand.street.value, "action": hand.seats[0].actions[0].value})
    hand = act.sync(hand.id, client=player, body=move)
refusal = bet(1)
assert isinstance(refusal, Problem)

counts = {}
for each in json.loads(lists):
    operation = import_module(f"casino_client.api.{each['tag']}.{each['id']}")
    client = operator if "/operator/" in each["path"] else player
    counts[each["id"]] = len(operation.sync(client=client, **each["parameters"]).results)
print(json.dumps({"status": hand.status, "minimum": refusal.minimum, "counts": counts}))
