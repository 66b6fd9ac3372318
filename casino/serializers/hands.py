"""A hand as one reader may see it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NotRequired

from typing_extensions import TypedDict

from casino.accounts.names import usernames
from games import receipts, rulesets, visibility
from games.engine import ranking
from games.engine.hand_state import BeaconRound, Decision, Hand, HandStatus, HoleCards, Spot
from games.engine.reasons import Reason, reasons_for
from games.engine.rules import Action, StreetName
from games.engine.settlement import CapCover, Result
from games.visibility import SeenHand, UnaffordableRaise


class HandSeat(TypedDict):
    """A card that you may not see is null. `actions` is what you can do now. A `blind` spot makes no decisions.

    Once the hand is settled or void, `reasons` says why each bet returned what it did.
    """

    seat: int
    player: str
    you: bool
    blind: bool
    cards: HoleCards
    shown: HoleCards
    bets: dict[str, int]
    actions: Sequence[Action]
    unaffordable: Sequence[UnaffordableRaise]
    decisions: Sequence[Decision]
    result: Result | None
    reasons: dict[str, Reason] | None


class HandFairness(TypedDict):
    """`server_seed` is null until it is revealed. At a live table, `client_seed` is the combined one."""

    scheme: str
    server_seed_hash: str
    server_seed: str | None
    client_seed: str
    nonce: int
    round_id: NotRequired[str]
    client_seeds: NotRequired[Sequence[str]]
    beacon: NotRequired[BeaconRound]


class HandBank(TypedDict):
    """`rake` and `net` come with the settlement."""

    seat: int
    player: str
    you: bool
    amount: int
    rake: NotRequired[int]
    net: NotRequired[int]


class DealerResult(TypedDict):
    category: str
    best_five: Sequence[str]
    qualifies: bool


class HandDetails(TypedDict):
    id: str
    table: str
    ruleset: str
    currency: str
    status: HandStatus
    void_reason: str | None
    street: StreetName
    deadline: datetime | None
    dealt_at: datetime
    ended_at: datetime | None
    max_payout: int | None
    max_payout_covers: CapCover
    may_show: bool
    board: Sequence[str]
    dealer: HoleCards
    dealer_result: DealerResult | None
    seats: list[HandSeat]
    fairness: HandFairness
    receipt: str
    bank: NotRequired[HandBank]


def serialize_stored_hands(hands: Sequence[Hand], viewer: str | None) -> list[HandDetails]:
    # One look-up for the whole list.
    usernames(player for hand in hands for player in hand.players)
    return [serialize_hand(seen) for seen in visibility.see_stored(hands, viewer)]


def serialize_hand(seen: SeenHand) -> HandDetails:
    hand, deal = seen.hand, seen.hand.deal
    names = usernames(hand.players)
    reasons = reasons_for(rulesets.get(deal.ruleset), hand)
    data = HandDetails(
        id=hand.id,
        table=deal.table,
        ruleset=deal.ruleset,
        currency=deal.currency,
        status=hand.status,
        void_reason=hand.void_reason,
        street=hand.street,
        deadline=hand.deadline,
        dealt_at=hand.dealt_at,
        ended_at=hand.ended_at,
        max_payout=deal.max_payout,
        max_payout_covers=deal.max_payout_covers,
        may_show=deal.may_show and rulesets.get(deal.ruleset).may_show,
        board=hand.board,
        dealer=hand.dealer,
        dealer_result=_dealer_result(hand) if hand.status == "settled" else None,
        seats=[_seat(seen, spot, names, reasons.get(spot.seat)) for spot in hand.spots],
        fairness=_fairness(seen),
        receipt=receipts.of_hand(hand),
    )
    if bank := deal.bank:
        data["bank"] = HandBank(
            seat=bank.seat, player=names[bank.player], you=bank.player == seen.viewer, amount=bank.amount
        )
        if hand.bank_result:
            data["bank"].update({"rake": hand.bank_result.rake, "net": hand.bank_result.net})
    return data


def _seat(
    seen: SeenHand, spot: Spot, names: Mapping[str, str], reasons: dict[str, Reason] | None
) -> HandSeat:
    is_own = spot is seen.hand.own_spot(seen.viewer)
    return HandSeat(
        seat=spot.seat,
        player=names[spot.player],
        you=spot.player == seen.viewer,
        blind=spot.blind,
        cards=seen.hole if is_own and seen.hole else spot.cards,
        shown=spot.cards,
        bets=spot.bets,
        actions=seen.actions if is_own else (),
        unaffordable=seen.unaffordable if is_own else (),
        decisions=spot.decisions,
        result=spot.result,
        reasons=reasons,
    )


def _fairness(seen: SeenHand) -> HandFairness:
    source = seen.hand.deal.fairness
    fairness = HandFairness(
        scheme=source.scheme,
        server_seed_hash=source.server_seed_hash,
        server_seed=seen.server_seed,
        client_seed=source.client_seed,
        nonce=source.nonce,
    )
    if source.round_id is not None:
        fairness.update({"round_id": source.round_id, "client_seeds": source.client_seeds})
    if source.beacon:
        fairness["beacon"] = source.beacon
    return fairness


def _dealer_result(hand: Hand) -> DealerResult:
    cards = [*filter(None, hand.dealer), *hand.board]
    score, qualifier = ranking.score(cards), rulesets.get(hand.deal.ruleset).qualifier
    return DealerResult(
        category=ranking.category(score),
        best_five=ranking.best_five(cards),
        qualifies=qualifier is None or score >= qualifier.score,
    )
