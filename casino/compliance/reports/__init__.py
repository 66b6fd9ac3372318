"""Reports for any period. Each is a list of flat rows, which are the same as JSON and as CSV."""

from collections.abc import Iterable, Mapping

from casino.compliance import spreadsheet
from casino.compliance.reports.balances import LiabilityRow, liability, owed
from casino.compliance.reports.by_game import GamesRow, games, takings
from casino.compliance.reports.notable import (
    AdjustmentRow,
    DroppedRoundRow,
    LargeWinRow,
    adjustments,
    dropped_rounds,
    large_wins,
)
from casino.compliance.reports.returns import RtpRow, rtp

__all__ = [
    "AdjustmentRow",
    "DroppedRoundRow",
    "GamesRow",
    "LargeWinRow",
    "LiabilityRow",
    "RtpRow",
    "adjustments",
    "as_csv",
    "dropped_rounds",
    "games",
    "large_wins",
    "liability",
    "owed",
    "rtp",
    "takings",
]


def as_csv(row_type: type, rows: Iterable[Mapping[str, object]]) -> str:
    columns = list(row_type.__annotations__)
    return spreadsheet.document(columns, ([row[column] for column in columns] for row in rows))
