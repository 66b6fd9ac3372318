"""The checks of a proof, which docs/fairness.md lists."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cached_property

from fairness.beacon import Chain, randomness_of
from fairness.shuffle import BEACON_SCHEME, SCHEME, check_client_seed, commitment, shuffle
from games.engine.builtin import BUILT_IN
from games.engine.cards import CARDS, Deck, board_cards, dealer_cards, seat_cards, stacked_deck
from games.engine.forced import ForcedSeat, play_forced
from games.engine.hand_state import FACE_DOWN, BeaconRound, Hand
from games.engine.proof import claims
from games.engine.proof.document import Proof, digest_of
from games.engine.proof.verdict import Failed, NotYet, Trust, Verdict, expect, run_check
from games.engine.rounds import combined_seed
from games.engine.rules import BOARD_SIZE
from games.engine.settlement import Bank, Result


def verify_proof(proof: Proof, trust: Trust | None = None) -> Verdict:
    examiner, trusted = _Examiner(proof), trust or Trust()
    checks = [
        run_check("ruleset", examiner.ruleset),
        run_check("commitment", examiner.commitment),
        run_check("client_seed", examiner.client_seed),
        run_check("cards", examiner.cards),
        run_check("decisions", examiner.decisions),
        run_check("payouts", examiner.payouts),
        run_check("digest", examiner.digest),
    ]
    if beacon := examiner.beacon:
        checks.append(run_check("beacon", lambda: check_beacon(beacon, trusted.chains)))
    if proof.version == 2:
        checks.append(run_check("receipt", lambda: claims.check_own_receipt(proof, trusted.keys)))
    return Verdict(all(check.ok for check in checks), tuple(checks))


def check_beacon(beacon: BeaconRound, chains: Collection[Chain]) -> str:
    """Say what a beacon's round shows, or raise `Failed`."""
    chain = next((chain for chain in chains if chain.hash == beacon.chain), None)
    if chain is None:
        raise Failed(
            f"The beacon's chain, {beacon.chain}, is not quicknet. If you trust it, name it with --beacon-chain."
        )
    expect("The first round that was due", beacon.round, chain.round_to_name(beacon.named_at))
    expect("The beacon's randomness", beacon.randomness, beacon.signature and randomness_of(beacon.signature))
    if beacon.signature is None:
        return f"Round {beacon.round} of {chain.name} was the first one due. No card was dealt without it."
    if not chain.signed(beacon.round, beacon.signature):
        raise Failed(f"The signature is not that of round {beacon.round} of {chain.name}.")
    return f"Round {beacon.round} of {chain.name} was the first one due, and its signature holds."


class _Examiner:
    def __init__(self, proof: Proof) -> None:
        self.proof = proof
        self.rules = proof.ruleset
        self.settled = proof.status == "settled"
        self.beacon = BeaconRound(**dict(proof.beacon)) if proof.beacon else None

    @cached_property
    def server_seed(self) -> str:
        if self.proof.server_seed is None:
            raise NotYet("The server seed is not revealed yet. Rotate it, then fetch the proof again.")
        return self.proof.server_seed

    @cached_property
    def deck(self) -> Deck:
        expect("The scheme", self.proof.scheme, BEACON_SCHEME if self.beacon else SCHEME)
        return shuffle(self.server_seed, self.proof.client_seed, self.proof.nonce)

    @cached_property
    def stated_deck(self) -> Deck:
        """The cards as the proof gives them, so that the money can be checked before the seed is out."""
        proof = self.proof
        if not self.settled:
            # Nothing was paid, and whether a decision is legal does not depend on the cards.
            return sorted(CARDS)
        seats = {seat.seat: _face_up(seat.cards, 2) for seat in proof.seats}
        return stacked_deck(_face_up(proof.board, 5), _face_up(proof.dealer, 2), seats)

    @cached_property
    def replayed(self) -> Hand:
        proof, raises = self.proof, self.rules.bet_names("raise")
        seats = [
            ForcedSeat(
                seat.seat,
                {name: amount for name, amount in seat.bets.items() if seat.blind or name not in raises},
                [decision.action for decision in seat.decisions],
            )
            for seat in proof.seats
        ]
        return play_forced(
            self.rules,
            self.stated_deck,
            seats,
            max_payout=proof.max_payout,
            max_payout_covers=proof.max_payout_covers,
            bank=Bank(proof.bank.seat, "bank", proof.bank.amount) if proof.bank else None,
            rake=[line.step() for line in proof.rake],
            to_the_end=self.settled,
        )

    def ruleset(self) -> str:
        if self.rules.slug not in BUILT_IN:
            return "The rule set is the operator's own, and is taken as the proof states it."
        if self.rules != BUILT_IN[self.rules.slug]:
            raise Failed(f"The rule set differs from the published {self.rules.slug}.")
        return f"The rule set is the published {self.rules.slug}."

    def commitment(self) -> str:
        expect("The server seed's SHA-256", self.proof.server_seed_hash, commitment(self.server_seed))
        if self.proof.status == "open":
            raise Failed("The seed is revealed, but the hand is still open.")
        return "The server seed hashes to the commitment."

    def client_seed(self) -> str:
        proof = self.proof
        for seed in (proof.client_seed, *proof.client_seeds):
            try:
                check_client_seed(seed)
            except ValueError as error:
                raise Failed(str(error)) from None
        if proof.round_id is None:
            expect("A solo hand's bank", proof.bank, None)
            expect("A solo hand's beacon", proof.beacon, None)
            expect("A solo hand's seats", [seat.seat for seat in proof.seats], [1])
            expect("A solo hand's list of client seeds", proof.client_seeds, [])
            return "A solo hand uses its player's client seed as it is."
        table, _, number = proof.round_id.rpartition("-")
        if table != proof.table or not re.fullmatch("[1-9][0-9]*", number):
            raise Failed("A round id is the table's slug and the round's number.")
        expect("The number of client seeds", len(proof.client_seeds), len(proof.seats) + bool(proof.bank))
        combined = combined_seed(proof.round_id, tuple(proof.client_seeds), self.beacon)
        expect("The combined client seed", proof.client_seed, combined)
        drawn = ", with the beacon's randomness" if self.beacon and self.beacon.randomness else ""
        return f"The deck's client seed combines the round id and every spot's seed{drawn}."

    def cards(self) -> str:
        proof, deck = self.proof, self.deck
        self._refuse_respelled_seed()
        expect("The board", proof.board, list(board_cards(deck, 5 if self.settled else len(proof.board))))
        if not self.settled:
            expect("The dealer's cards without a showdown", list(proof.dealer), [None, None])
        pairs = [("The dealer's cards", proof.dealer, dealer_cards(deck))]
        pairs += [
            (f"Seat {seat.seat}'s cards", seat.cards, seat_cards(deck, seat.seat)) for seat in proof.seats
        ]
        for what, stated, dealt in pairs:
            shown = [card if up or self.settled else None for up, card in zip(stated, dealt, strict=True)]
            expect(what, list(stated), shown)
        return "Every card lies where the seeds put it."

    def _refuse_respelled_seed(self) -> None:
        """Some programs save an accent in another Unicode form, which is another seed."""
        proof = self.proof
        for seed in {unicodedata.normalize(form, proof.client_seed) for form in ("NFC", "NFD")} - {
            proof.client_seed
        }:
            if self.settled and proof.board == list(
                board_cards(shuffle(self.server_seed, seed, proof.nonce))
            ):
                raise Failed(
                    "The client seed's accents were saved in another Unicode form. Download the proof again."
                )

    def decisions(self) -> str:
        spots = {spot.seat: spot for spot in self.replayed.spots}
        expect("The order of the seats", [seat.seat for seat in self.proof.seats], list(spots))
        for seat in self.proof.seats:
            spot, whose = spots[seat.seat], f"Seat {seat.seat}'s"
            expect(f"{whose} streets", [d.street for d in seat.decisions], [d.street for d in spot.decisions])
            expect(f"{whose} bets", seat.bets, spot.bets)
            expect(f"{whose} blind play", seat.blind, spot.blind)
            for decision in seat.decisions:
                if decision.timed_out:
                    expect(f"{whose} timeout", decision.action, self.rules.street(decision.street).otherwise)
        self._check_ending()
        return "Every decision was legal."

    def _check_ending(self) -> None:
        proof, replayed = self.proof, self.replayed
        expect("Whether a void's reason is given", proof.void_reason is not None, proof.status == "void")
        expect("Whether the hand has ended", proof.ended_at is not None, proof.status != "open")
        if self.beacon and self.beacon.signature is None:
            played = proof.board or any(seat.decisions or seat.cards != FACE_DOWN for seat in proof.seats)
            if played or proof.status != "void":
                raise Failed("The hand was played without the beacon's round.")
            return
        if self.settled:
            return
        if proof.round_id is None and replayed.status == "settled":
            raise Failed("Every decision was made, so the hand should have been settled.")
        # A live round can be stopped on a street with nobody to act, which the replay skips.
        decided = max((BOARD_SIZE[d.street] for seat in proof.seats for d in seat.decisions), default=0)
        sizes = [BOARD_SIZE[street.name] for street in self.rules.streets]
        if len(proof.board) not in sizes or not decided <= len(proof.board) <= len(replayed.board):
            raise Failed(f"These decisions do not leave {len(proof.board)} cards on the board.")

    def payouts(self) -> str:
        hand = self.replayed
        results = {spot.seat: spot.result for spot in hand.spots if self.settled}
        for seat in self.proof.seats:
            _expect_result(f"Seat {seat.seat}'s", seat.result, results.get(seat.seat))
        if bank := self.proof.bank:
            due = hand.bank_result if self.settled else None
            expect("The rake", bank.rake, due and due.rake)
            expect("The bank's net", bank.net, due and due.net)
        return (
            "Every cent follows the rules." if self.settled else "The hand was not settled, and paid nothing."
        )

    def digest(self) -> str:
        if self.proof.digest != digest_of(self.proof.as_plain()):
            raise Failed("The digest does not match: the proof was edited after it was written.")
        return "The proof matches its digest."


def _face_up(stated: Sequence[str | None], count: int) -> list[str]:
    cards = [card for card in stated if card and card in CARDS]
    if len(cards) != count:
        raise Failed(f"A settled hand shows {count} cards where the proof has {list(stated)}.")
    return cards


def _expect_result(whose: str, stated: Result | None, due: Result | None) -> None:
    if stated is None or due is None:
        expect(f"{whose} result", "present" if stated else "absent", "present" if due else "absent")
        return
    expect(f"{whose} settled bets", sorted(stated.bets), sorted(due.bets))
    for name, bet in due.bets.items():
        for field, value in vars(bet).items():
            expect(f"{whose} {name} {field}", getattr(stated.bets[name], field), value)
    for field, value in vars(due).items():
        expect(f"{whose} {field}", getattr(stated, field), value)
