"""Whether a request is the one that a remembered answer was given to, judged by the answer itself.

Release 1 made its fingerprints with CASINO_SECRET_KEY, so they match nothing once that changes. These are the
requests that would move money again if they were sent with a new key.
"""

import json
from typing import Any

from games import rulesets
from wallet.models import Entry

_TRANSFERS = {"deposit": ("deposit", 1), "withdraw": ("withdrawal", -1), "adjust": ("adjustment", 1)}


def is_answer_to(operation: str, arguments: dict[str, Any], content: bytes) -> bool:
    answer, body = json.loads(content), arguments.get("body")
    if body and operation in _TRANSFERS and "transfer" in answer:
        kind, sign = _TRANSFERS[operation]
        asked = (kind, sign * body.amount, body.reason, getattr(body, "hand", None))
        entries = Entry.objects.filter(transfer=answer["transfer"], account=arguments["player_id"])
        return (
            asked == (answer["kind"], answer["amount"], answer["reason"], answer["hand"]) and entries.exists()
        )
    if body and operation == "deal" and answer.get("table") == body.table and "dealer" in answer:
        seat, seed = answer["seats"][0], answer["fairness"]["client_seed"]
        chosen = [bet.name for bet in rulesets.get(answer["ruleset"]).bets if bet.kind != "matching"]
        same_bets = all(body.bets.get(bet, 0) == seat["bets"].get(bet, 0) for bet in chosen)
        return same_bets and not seat["decisions"] and body.client_seed in (None, seed)
    return False
