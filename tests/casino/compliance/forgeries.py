"""Faults in the records. Each returns the record that `audit` and `verify` must name, and part of the message."""

from tests.casino.compliance.exporting import first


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
        records.index(first(records, "grant")), exclusion | {"player": hold["player"], "id": "9999"}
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
    lifted = exclusion | {"id": "9999", "type": "limits_changed", "excluded_until": None}
    records.insert(records.index(exclusion) + 1, lifted)
    return lifted, "exclusion was shortened"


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
    edit("hand_dealt", ["data", "fairness", "nonce"], 1, "The nonce"),
    edit("hand_dealt", ["data", "max_payout"], 1, "Its table never had"),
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
