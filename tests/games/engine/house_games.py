"""Games with the house rules that casinos post."""

import json

from games.engine.builtin import BUILT_IN
from games.engine.documents import read_document
from games.engine.house_rules import RuleSetChanges

BAD_BEAT_LINES = {
    "straight_flush": "7500:1",
    "four_of_a_kind": "500:1",
    "full_house": "50:1",
    "flush": "30:1",
    "straight": "20:1",
    "three_of_a_kind": "9:1",
}
BAD_BEAT_CHANGES = {
    "side_bets": {"bad_beat": {"label": "Bad Beat", "judge": "bad_beat"}},
    "paytables": {"bad_beat": BAD_BEAT_LINES},
}


def changed(based_on, **changes):
    document = json.dumps({"slug": "house", "based_on": based_on, **changes})
    return read_document(RuleSetChanges, document).apply_to(BUILT_IN[based_on])


BAD_BEAT = changed("ultimate", **BAD_BEAT_CHANGES)
AA_LOST_ON_A_FOLD = changed("casino-holdem", side_bets={"aa": {"on_fold": "lose"}})
