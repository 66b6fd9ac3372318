"""Rules for the beacon's rounds: each is the first that was due, on a trusted chain, with its signature."""

from collections.abc import Collection

from casino.compliance.checker.faults import Fault, require
from casino.journal.records import EventRecord
from fairness.beacon import Chain
from games.engine.hand_state import BeaconRound, HandDealt, RoundDropped
from games.engine.proof.checks import check_beacon
from games.engine.proof.verdict import Failed
from games.engine.table_state import DrawingStarted


class Beacon:
    def __init__(self, chains: Collection[Chain]) -> None:
        self._chains = chains

    def name(self, record: EventRecord, drawing: DrawingStarted) -> None:
        require(drawing.beacon.named_at == record.at, "The round was named at another time than it says.")
        require(drawing.beacon.signature is None, "The round was known when it was named.")
        self._check(drawing.beacon)

    def deal(self, record: EventRecord, deal: HandDealt) -> None:
        beacon = deal.fairness.beacon
        lacks_round = beacon is not None and beacon.signature is None
        require(
            lacks_round == isinstance(deal, RoundDropped),
            "A round is dropped if, and only if, the beacon's round did not arrive.",
        )
        if beacon:
            require(deal.fairness.round_id, "A solo hand has no beacon.")
            self._check(beacon)

    def _check(self, beacon: BeaconRound) -> None:
        try:
            check_beacon(beacon, self._chains)
        except Failed as failure:
            raise Fault(str(failure)) from None
