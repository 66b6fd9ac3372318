"""Estimating a house edge from seeded hands. The number of cores does not change the result."""

import hashlib
import multiprocessing
import signal
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import sqrt
from statistics import NormalDist

import numpy as np

from fairness.shuffle import shuffle
from games.analysis.compiled import Floats, Ints, Progress, core_count, kernel, on_every_core
from games.analysis.engine_play import Played, SideResults, Tally, play_all
from games.analysis.masks import CATEGORY_SHIFT, DECK, mask_of, score
from games.analysis.payoffs import ENDINGS
from games.analysis.policy import Policy
from games.analysis.side_play import SideBets
from games.engine.cards import board_cards, seat_cards
from games.engine.rules import BOARD_SIZE, Bet

CONFIDENCE = 0.95

_BLOCK = 2**16
_ENGINE_BLOCK = 500
_CARDS_A_HAND = 9
_ENDING_COUNT = len(ENDINGS)


@dataclass(frozen=True)
class SideBetEstimate:
    """Per unit staked. Only `house_edge_with_folds` counts what the strategy's folds give up."""

    house_edge: float
    standard_error: float
    confidence_interval: tuple[float, float]
    exact_house_edge: float
    house_edge_with_folds: float


@dataclass(frozen=True)
class Estimate:
    """Per Ante, and of the main bets alone, but for `side_bets`."""

    hands: int
    house_edge: float
    standard_error: float
    confidence: float
    confidence_interval: tuple[float, float]
    exact_house_edge: float
    standard_deviation: float
    average_wager: float
    fold_rate: float
    side_bets: dict[str, SideBetEstimate]


def simulate(
    policy: Policy, hands: int, seed: str, *, engine: bool = False, progress: Progress | None = None
) -> Estimate:
    """Two hands or more. With `engine`, the real shuffle deals them, and the real engine pays them."""
    digest = hashlib.sha256(seed.encode()).hexdigest()
    tally = Tally()
    for part in (_through_the_engine if engine else _compiled)(policy, hands, digest):
        tally += part
        if progress:
            progress(tally.hands, hands)
    edge, deviation = _edge_and_deviation(tally)
    return Estimate(
        hands=tally.hands,
        house_edge=edge,
        standard_error=deviation / sqrt(hands),
        confidence=CONFIDENCE,
        confidence_interval=_interval(edge, deviation / sqrt(hands)),
        exact_house_edge=policy.exact_edge,
        standard_deviation=deviation,
        average_wager=float(tally.wager / hands),
        fold_rate=tally.folds / hands,
        side_bets={
            bet.name: _estimate_side_bet(bet, tally.side_bets, policy.exact_side_edges[bet.name])
            for bet in policy.game.rules.bets
            if bet.kind == "side"
        },
    )


def _estimate_side_bet(bet: Bet, results: SideResults, exact: float) -> SideBetEstimate:
    tally, forfeited = Tally(), Fraction()
    for (name, net, folded), times in results.items():
        if name == bet.name:
            tally += Tally.of(times, net, Fraction(1), folded)
            forfeited += times * (net + 1) if folded and bet.on_fold == "lose" else 0
    edge, deviation = _edge_and_deviation(tally)
    error = deviation / sqrt(tally.hands)
    return SideBetEstimate(edge, error, _interval(edge, error), exact, edge + float(forfeited / tally.hands))


def _edge_and_deviation(tally: Tally) -> tuple[float, float]:
    edge = -tally.net / tally.hands
    return float(edge), sqrt((tally.square / tally.hands - edge * edge) * tally.hands / (tally.hands - 1))


def _interval(edge: float, error: float) -> tuple[float, float]:
    reach = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * error
    return edge - reach, edge + reach


def _compiled(policy: Policy, hands: int, digest: str) -> Iterator[Tally]:
    game, side_bets = policy.game, SideBets(policy.game.rules)

    def play(first: int) -> Tally:
        count = min(_BLOCK, hands - first)
        holes, flops, turns, rivers, outcomes, dealers = dealt = np.empty((6, count), np.int64)
        _deal(
            np.random.default_rng([int(digest, 16), first]).random((count, _CARDS_A_HAND)),
            game.qualifier,
            dealt,
        )
        tally, folded = Tally(), np.zeros(count, np.bool_)
        for line in policy.lines(holes, {0: np.zeros_like(holes), 3: flops, 4: turns, 5: rivers}):
            wager = game.wager(line.raises)
            by_net: Counter[Fraction] = Counter()
            if line.folded:
                by_net[Fraction(-wager)] = len(line.hands)
                folded[line.hands] = True
            else:
                nets = game.nets(line.raises)
                for outcome, times in enumerate(np.bincount(outcomes[line.hands]).tolist()):
                    if times:
                        by_net[nets[outcome // _ENDING_COUNT][outcome % _ENDING_COUNT]] += times
            for net, times in by_net.items():
                tally += Tally.of(times, net, Fraction(wager), line.folded)
        return replace(tally, side_bets=side_bets.pay(holes, flops, rivers, dealers, folded))

    return on_every_core(play, range(0, hands, _BLOCK))


@kernel
def _deal(draws: Floats, qualifier: int, dealt: Ints) -> None:
    """Fill the rows of `dealt`: hole cards, three boards, the showdown's category and ending, the dealer's cards."""
    deck = DECK.copy()
    for hand in range(len(draws)):
        for place in range(_CARDS_A_HAND):
            other = np.uint64(place + int(draws[hand, place] * (len(deck) - place)))
            deck[place], deck[other] = deck[other], deck[place]
        hole, flop = deck[0] | deck[1], deck[2] | deck[3] | deck[4]
        board = flop | deck[5] | deck[6]
        player, dealer = score(board | hole), score(board | deck[7] | deck[8])
        ending = (player <= dealer) + (player < dealer) + 3 * (dealer < qualifier)
        dealt[0, hand], dealt[1, hand], dealt[2, hand], dealt[3, hand] = hole, flop, flop | deck[5], board
        dealt[4, hand] = (player >> CATEGORY_SHIFT) * _ENDING_COUNT + ending
        dealt[5, hand] = deck[7] | deck[8]


def _through_the_engine(policy: Policy, hands: int, server_seed: str) -> Iterator[Tally]:
    def decide(first: int) -> list[Played]:
        decks = [shuffle(server_seed, "simulate", nonce) for nonce in range(first, hands)[:_ENGINE_BLOCK]]
        holes = np.array([mask_of(seat_cards(deck, 1)) for deck in decks], np.int64)
        boards = {
            size: np.array([mask_of(board_cards(deck, size)) for deck in decks], np.int64)
            for size in BOARD_SIZE.values()
        }
        return [(decks[hand], line.actions) for line in policy.lines(holes, boards) for hand in line.hands]

    firsts = range(0, hands, _ENGINE_BLOCK)
    # Plain Python needs processes to use every core. Spawned ones load the engine alone.
    with multiprocessing.get_context("spawn").Pool(
        min(core_count(), len(firsts)), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    ) as pool:
        yield from pool.imap(partial(play_all, policy.game.rules), map(decide, firsts))
