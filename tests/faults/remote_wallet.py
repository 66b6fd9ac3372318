"""The operator's side of the fault run: a wallet that fails now and then, and what its books must show."""

import time
from collections import Counter

from tests.faults.line import GIVE_UP_SECONDS
from tests.support.wallets import honest, is_down, loses_answers, result_of


def unreliable(random):
    return lambda *call: random.choices([honest, is_down, loses_answers], [94, 3, 3])[0](*call)


def drain(line):
    """Wait until no call is open. Yields a problem if one stays so."""
    give_up = time.monotonic() + GIVE_UP_SECONDS
    for state in ("claimed", "intended", "queued", "parked"):
        while calls := line.get(f"/operator/wallet-calls?state={state}&limit=1")["results"]:
            if time.monotonic() > give_up:
                yield f"a wallet call is still {state}: {calls[0]}"
                return
            time.sleep(0.2)


def books(wallet, player):
    """The wallet has a round for each hand, and any other round is rolled back whole. Each is finished once."""
    played = Counter(result_of(hand) for hand in player.all("/hands?limit=500&status=settled"))
    booked = Counter(wallet.rounds_of(player))
    del booked[0, 0, 1]
    if booked != played:
        yield f"{player.username}'s wallet has the rounds {booked - played}, and lacks {played - booked}"
