from casino.compliance.models.audit import AuditProgress as AuditProgress
from casino.compliance.models.exports import Export as Export
from casino.compliance.models.exports import ExportPart as ExportPart
