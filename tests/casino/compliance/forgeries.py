"""Faults in the records. Each returns the record that `audit` and `verify` must name, and part of the message."""

from datetime import datetime, timedelta

from casino.core.periods import rfc3339
from tests.casino.compliance.exporting import first

# Ids go on counting from one test to the next, and never come near this.
UNUSED_ID = str(10**9)


def overpay_everywhere(records):
    """The result and the ledger agree with each other, and only the rules disagree."""
    settled = first(records, "hand_settled")
    result = settled["data"]["seats"][0]["result"]
    for figures, name in ((result["bets"]["ante"], "returned"), (result, "returned"), (result, "net")):
        figures[name] += 1
    overpay_in_the_ledger(records)
    return settled, "ante.returned is"


def overpay_in_the_ledger(records):
    payment = first(records, "settlement")
    *_, last, house = payment["entries"]
    extra = {**last, "kind": "return", "bet": "ante", "amount": 1, "number": last["number"] + 1}
    payment["entries"].insert(-1, extra | {"balance": last["balance"] + 1})
    house["amount"] -= 1
    return payment, "The ante return of"


def swap_dealer_and_player(records):
    settled = first(records, "hand_settled")
    data = settled["data"]
    data["dealer"], data["seats"][0]["cards"] = data["seats"][0]["cards"], data["dealer"]
    return settled, "dealer.0 differs"


def reverse_the_flop(records):
    street = first(records, "street_dealt")
    street["data"]["board"].reverse()
    return street, "board.0 differs"


def change_an_unrevealed_board(records):
    settled = first(reversed(records), "hand_settled")
    settled["data"]["board"][:2] = reversed(settled["data"]["board"][:2])
    return settled, "board.0 differs"


def overpay_an_unrevealed_hand(records):
    settled = first(reversed(records), "hand_settled")
    settled["data"]["seats"][0]["result"]["net"] += 1
    return settled, "seats.0.result.net is"


def take_more_rake(records):
    settled = next(r for r in records if r["type"] == "hand_settled" and r["data"]["bank"])
    settled["data"]["bank"]["rake"] += 100
    return settled, "bank.rake is"


def pay_twice(records):
    payment = first(records, "settlement")
    records.insert(payment["position"], again := dict(payment))
    return again, "was paid before"


def never_pay(records):
    records.remove(first(reversed(records), "settlement"))
    return first(reversed(records), "hand_settled"), "never paid"


def hide_a_voided_hand(records):
    hand = first(records, "hand_voided", kind="event")["hand"]
    records[:] = [r for r in records if r.get("hand") != hand]
    return first(records, "seed_revealed"), "The number of hands"


def commit_after_the_deal(records):
    deal = first(records, "hand_dealt")
    deal["data"]["fairness"]["server_seed_hash"] = "0" * 64
    return deal, "not committed beforehand"


def deal_from_the_next_seed(records):
    deal = first(records, "hand_dealt")
    following = first(records, "seed_committed", owner=deal["data"]["stakes"][0]["player"], number=1)
    deal["data"]["fairness"]["server_seed_hash"] = following["id"]
    return deal, "out of turn"


def reveal_during_a_hand(records):
    reveal, void = first(records, "seed_revealed"), first(records, "hand_voided", kind="event")
    records.remove(reveal)
    records.insert(records.index(void), reveal)
    return void, "already revealed"


def bet_while_excluded(records):
    exclusion, hold = first(records, "excluded", kind="protection"), first(records, "placed")
    records.insert(
        records.index(first(records, "grant")), exclusion | {"player": hold["player"], "id": UNUSED_ID}
    )
    return first(records, "hand_dealt"), "bet while excluded"


def keep_a_voided_hands_stakes(records):
    void = first(records, "hand_voided", kind="event")
    records.remove(first(records, "released", hand=void["hand"]))
    return void, "money is still held"


def deal_another_bet_than_was_placed(records):
    deal = next(r for r in records if r["type"] == "hand_dealt" and r["stream"].startswith("table:"))
    stake = deal["data"]["stakes"][0]
    stake.update(bets={name: 2 * cents for name, cents in stake["bets"].items()})
    stake.update(held=2 * stake["held"], exposure=2 * stake["exposure"])
    return deal, "the bets that were placed"


def take_a_deposit_out(records):
    deposit = first(records, "deposit", kind="transfer")
    for entry in deposit["entries"]:
        entry["amount"] *= -1
    return deposit, "cannot move money in this direction"


def lose_a_fact(records):
    record = first(records, "registered")
    record.update(kind="lost", type="activity")
    return record, "was deleted before it reached the journal"


def choose_a_rounds_client_seed(records):
    deal = next(r for r in records if r["type"] == "hand_dealt" and r["stream"].startswith("table:"))
    deal["data"]["fairness"]["client_seeds"][0] = "chosen"
    return deal, "The combined client seed"


def shorten_an_exclusion(records):
    exclusion = first(records, "excluded", kind="protection")
    lifted = exclusion | {"id": UNUSED_ID, "type": "limits_changed", "excluded_until": None}
    records.insert(records.index(exclusion) + 1, lifted)
    return lifted, "exclusion was shortened"


def shifted(moment, **change):
    return rfc3339(datetime.fromisoformat(moment) + timedelta(**change))


def settings_of(records, slug):
    return first(records, "table_configured", stream=f"table:{slug}")["data"]["config"]


def deal_above_a_solo_tables_maximum(records):
    deal = first(records, "hand_dealt")
    settings_of(records, deal["data"]["table"])["limits"]["ante"]["max"] = 999
    return deal, "The ante of 1000 is outside the table's limits"


def deal_a_side_bet_that_is_not_offered(records):
    deal = next(r for r in records if r["type"] == "hand_dealt" and "trips" in r["data"]["stakes"][0]["bets"])
    del settings_of(records, deal["data"]["table"])["limits"]["trips"]
    return deal, "did not offer the trips bet"


def deal_long_after_the_table_closed(records):
    deal = first(records, "hand_dealt")
    opening = first(records, "table_configured", stream=f"table:{deal['data']['table']}")
    closing = opening | {"id": UNUSED_ID, "number": 2, "at": shifted(deal["at"], seconds=-61)}
    closing["data"] = {"config": opening["data"]["config"] | {"status": "closed"}}
    records.insert(records.index(deal), closing)
    return deal, "Its table was closed"


def bet_below_a_live_tables_minimum(records):
    settings_of(records, "live")["limits"]["ante"]["min"] = 501
    return first(records, "bet_placed"), "The Ante must be from 501"


def bet_on_too_many_spots(records):
    settings_of(records, "card-room")["max_spots"] = 1
    return first(records, "bet_placed", stream="table:card-room"), "more spots than the table allows"


def bank_below_the_minimum(records):
    settings_of(records, "card-room")["min_bank"] = 1_500_001
    return first(records, "bank_posted"), "below the table's minimum"


def limit_before(records, record, player, kind, amount):
    """Put a player's daily limit just before a record."""
    limits = {"active": [{"by": "player", "kind": kind, "period": "day", "amount": amount}], "pending": []}
    change = first(records, "limits_changed") | {"id": UNUSED_ID, "player": player, "limits": limits}
    records.insert(records.index(record), change)


def bet_over_a_limit(kind, total):
    """The limit is one cent short for the bet after the hand at which the player's total is highest."""

    def plant(records):
        player, so_far, at_bets = first(records, "placed")["player"], 0, []
        for record in records[: records.index(first(records, "limits_changed"))]:
            if record["type"] == "placed":
                at_bets.append((max(so_far, 0) + record["exposure"], record["position"], record))
            for entry in record.get("entries", ()):
                so_far = entry[total] if entry["account"] == player else so_far
        needed, _, hold = max(at_bets)
        limit_before(records, hold, player, kind, needed - 1)
        return hold, f"to {needed}, over their {kind} limit of {needed - 1} for a day"

    plant.__name__ = f"bet_over_a_{kind}_limit"
    return plant


def deposit_over_a_limit(records):
    deposit = first(records, "deposit", kind="transfer")
    entry = deposit["entries"][0]
    limit_before(records, deposit, entry["account"], "deposit", entry["amount"] - 1)
    return deposit, "over their deposit limit"


def deposit_while_excluded(records):
    deposit, exclusion = (
        first(records, "deposit", kind="transfer"),
        first(records, "excluded", kind="protection"),
    )
    records.insert(
        records.index(deposit), exclusion | {"player": deposit["entries"][0]["account"], "id": UNUSED_ID}
    )
    return deposit, "deposited while excluded"


def understate_what_a_bet_could_lose(records):
    hand = first(records, "hand_dealt")["hand"]
    for hold in (r for r in records if r["kind"] == "hold" and r["hand"] == hand):
        hold["exposure"] = first(records, "settled", hand=hand)["amount"]
    return first(records, "hand_settled"), "The exposure of player"


def lift_a_limit_at_once(records):
    limit = first(records, "limits_changed")
    lifted = limit | {"id": UNUSED_ID, "type": "limits_confirmed", "limits": {"active": [], "pending": []}}
    records.insert(records.index(limit) + 1, lifted)
    return lifted, "loosened without its wait"


def shorten_the_wait_for_a_looser_limit(records):
    limit = first(records, "limits_changed")
    wish = limit["limits"]["active"][0] | {"amount": None, "confirm_from": shifted(limit["at"], hours=23)}
    asked = limit | {"id": UNUSED_ID, "limits": limit["limits"] | {"pending": [wish]}}
    records.insert(records.index(limit) + 1, asked)
    return asked, "too short a wait"


def time_out_a_seat_early(records):
    timeout = next(r for r in records if r["type"] == "decision_made" and r["data"]["timed_out"])
    deadline = first(records, "hand_dealt", hand=timeout["hand"])["data"]["deadline"]
    timeout["at"] = shifted(deadline, microseconds=-1)
    return timeout, "was timed out early"


def time_out_a_solo_player_early(records):
    check = next(r for r in records if r["type"] == "decision_made" and r["data"]["action"] == "check")
    check["data"]["timed_out"] = True
    return check, "was timed out early"


def close_betting_early(records):
    closed = first(records, "window_closed")
    closed["at"] = shifted(first(records, "last_call_started")["data"]["deadline"], microseconds=-1)
    return closed, "Betting was closed early"


def stand_up_a_player_who_is_not_idle(records):
    sat = first(records, "player_sat")
    left = first(records, "player_sat", stream=sat["stream"], number=sat["number"] + 1)
    left.update(type="player_left", data=sat["data"] | {"reason": "idle"})
    return left, "stood up as idle early"


def restart_a_clock_shorter(records):
    timeout = next(r for r in records if r["type"] == "decision_made" and r["data"]["timed_out"])
    timeout.update(type="clock_restarted", at=first(records, "hand_dealt", hand=timeout["hand"])["at"])
    timeout["data"] = {"deadline": shifted(timeout["at"], seconds=1)}
    return timeout, "leaves 1 s to decide"


def shorten_a_clock(type_name, *, live, purpose):
    def plant(records):
        record = next(r for r in records if r["type"] == type_name and (":" in r["stream"]) == live)
        record["data"]["deadline"] = shifted(record["data"]["deadline"], seconds=-1)
        return record, f"s {purpose}, but the table gives"

    plant.__name__ = f"shorten_a_clock-{type_name}-{live}"
    return plant


def edit(type_name, path, value, message):
    def change(records):
        target = record = first(records, type_name)
        *parents, field = path
        for parent in parents:
            target = target[parent]
        target[field] = value
        return record, message

    change.__name__ = f"{type_name}-{path[-1]}"
    return change


FORGERIES = [
    overpay_everywhere,
    overpay_in_the_ledger,
    swap_dealer_and_player,
    reverse_the_flop,
    change_an_unrevealed_board,
    overpay_an_unrevealed_hand,
    take_more_rake,
    pay_twice,
    never_pay,
    hide_a_voided_hand,
    commit_after_the_deal,
    deal_from_the_next_seed,
    reveal_during_a_hand,
    bet_while_excluded,
    keep_a_voided_hands_stakes,
    deal_another_bet_than_was_placed,
    take_a_deposit_out,
    lose_a_fact,
    choose_a_rounds_client_seed,
    shorten_an_exclusion,
    deal_above_a_solo_tables_maximum,
    deal_a_side_bet_that_is_not_offered,
    deal_long_after_the_table_closed,
    bet_below_a_live_tables_minimum,
    bet_on_too_many_spots,
    bank_below_the_minimum,
    bet_over_a_limit("loss", "lost"),
    bet_over_a_limit("wager", "wagered"),
    deposit_over_a_limit,
    deposit_while_excluded,
    understate_what_a_bet_could_lose,
    lift_a_limit_at_once,
    shorten_the_wait_for_a_looser_limit,
    time_out_a_seat_early,
    time_out_a_solo_player_early,
    close_betting_early,
    stand_up_a_player_who_is_not_idle,
    restart_a_clock_shorter,
    *(
        shorten_a_clock(type_name, live=live, purpose="to decide")
        for type_name in ("hand_dealt", "street_dealt")
        for live in (False, True)
    ),
    shorten_a_clock("window_opened", live=True, purpose="to bet"),
    shorten_a_clock("last_call_started", live=True, purpose="for the last call"),
    edit("hand_dealt", ["data", "fairness", "nonce"], 1, "The nonce"),
    edit("hand_dealt", ["data", "max_payout"], 1, "Its table did not have"),
    edit("decision_made", ["data", "action"], "bet_2x", "is not allowed"),
    edit("decision_made", ["data", "amount"], 7, "amount is 7"),
    edit("seed_revealed", ["server_seed"], "0" * 64, "does not hash to its commitment"),
    edit("grant", ["entries", 0, "balance"], 5, "balance"),
    edit("grant", ["entries", 1, "amount"], 5, "The sum of the entries"),
    edit("settled", ["hold"], "other", "The hold is not open"),
    edit("ruleset_published", ["data", "name"], "Other", "differs from the built-in"),
    edit("hand_dealt", ["data", "stakes", 0, "held"], 1, "Seat 1's stake"),
    edit("hand_settled", ["hand"], "other", "was not dealt"),
    edit("hand_settled", ["number"], 99, "The event's number"),
    edit("decision_made", ["data", "held"], 1, "held is 1"),
    edit("checkpoint", ["data", "state", "button"], 5, "state.button is 5"),
    edit("bet_placed", ["data", "stakes", 0, "held"], 1, "stakes.0.held is 1"),
    edit("player_sat", ["number"], 999, "The event's number"),
    edit("settlement", ["hand"], "other", "which is not settled"),
    edit("settlement", ["entries", 0, "seat"], 2, "but it should be 0"),
    *(edit("grant", ["entries", 0, total], 5, f"{total} is 5") for total in ("wagered", "lost", "deposited")),
    edit("grant", ["entries", 0, "number"], 500, "entry number is 500"),
    edit("grant", ["type"], "withdrawal", "not a withdrawal's entries"),
    edit("settled", ["amount"], 1, "The hold is"),
    edit("placed", ["type"], "raised", "The hold is not open"),
    edit("seed_revealed", ["hands"], 99, "The number of hands"),
    edit("seed_committed", ["number"], 77, "The commitment's number"),
    edit("hand_dealt", ["version"], 2, "unknown to this release"),
]
