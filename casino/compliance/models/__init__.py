from casino.compliance.models.audit import AuditProgress, AuditState
from casino.compliance.models.exports import Export, ExportPart
from casino.compliance.models.totals import (
    DailyReturn,
    DailyTotal,
    QuarterReturn,
    QuarterTotal,
    TotalsProgress,
)

__all__ = [
    "AuditProgress",
    "AuditState",
    "DailyReturn",
    "DailyTotal",
    "Export",
    "ExportPart",
    "QuarterReturn",
    "QuarterTotal",
    "TotalsProgress",
]
