"""A casino that signs one deal, and then plays and signs another. Each of its proofs is valid by itself."""

import json
from datetime import datetime

from fairness import receipts
from fairness.shuffle import SCHEME, commitment, shuffle
from games.engine import hand as hands
from games.engine.hand_state import DeckSource, evolve
from games.engine.proof import build_proof, claims, read_proof
from games.engine.proof.document import with_receipt
from games.engine.stakes import open_stake

CHEATS = ("server seed", "client seed", "nonce", "stake", "paytable")


def cheat(true_proof, what, key):
    """Return the signed proof of the same solo hand of Ultimate, played again with one thing changed."""
    proof = read_proof(json.dumps(true_proof))
    server_seed = "0" * 64 if what == "server seed" else proof.server_seed
    client_seed = "the casino's choice" if what == "client seed" else proof.client_seed
    nonce = proof.nonce + (what == "nonce")
    bets = {"ante": proof.seats[0].bets["ante"] * (2 if what == "stake" else 1)}
    bets["trips"] = proof.seats[0].bets.get("trips", 0)
    rules = proof.ruleset
    if what == "paytable":
        rules = rules.with_paytables("stingy", {"blind": {"flush": "1:1"}})
    dealing = hands.Dealing(
        rules, shuffle(server_seed, client_seed, nonce), datetime.fromisoformat(true_proof["dealt_at"])
    )
    dealt = hands.deal(
        dealing,
        hand_id=proof.hand,
        table=proof.table,
        currency=proof.currency,
        source=DeckSource(SCHEME, commitment(server_seed), client_seed, nonce),
        stakes=[open_stake(rules, seat=1, player="victim", bets=bets)],
        max_payout=proof.max_payout,
    )
    hand = evolve(None, dealt, dealing.now)
    other = build_proof(hands.after(hand, hands.abandon(dealing, hand), dealing.now), rules, server_seed)
    return with_receipt(other, receipts.sign(claims.of_hand(other), key))
