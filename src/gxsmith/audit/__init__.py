"""Check the 31 properties of the Foundry's four jobs on any producer's files."""

from gxsmith.audit.records import JOBS, Audit, AuditEvidence, Property
from gxsmith.audit.run import audit_run

__all__ = ["JOBS", "Audit", "AuditEvidence", "Property", "audit_run"]
