"""Mend the findings of a review that need no person. Nothing here changes what a workflow computes."""

from gxsmith.fix.record import Fixes, FolderFix, Repair
from gxsmith.fix.run import fix_submissions, propose_changesets

__all__ = ["Fixes", "FolderFix", "Repair", "fix_submissions", "propose_changesets"]
