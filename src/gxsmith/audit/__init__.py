"""Check the 31 properties of the Foundry's four jobs on any producer's files."""

from gxsmith.audit.records import JOBS, Audit, Evidence, Property
from gxsmith.audit.run import audit_run

__all__ = ["JOBS", "Audit", "Evidence", "Property", "audit_run"]
