from casino.compliance.models.audit import AuditProgress, AuditState
from casino.compliance.models.exports import Export, ExportPart
from casino.compliance.models.totals import DailyReturn, DailyTotal, TotalsProgress

__all__ = [
    "AuditProgress",
    "AuditState",
    "DailyReturn",
    "DailyTotal",
    "Export",
    "ExportPart",
    "TotalsProgress",
]
