"""Mend the findings of a review that need no person. Nothing here changes what a workflow computes."""

from gxsmith.fix.record import Fixes, FolderFix
from gxsmith.fix.run import fix_submissions, propose_changesets
from gxsmith.validation.fix import Repair

__all__ = ["Fixes", "FolderFix", "Repair", "fix_submissions", "propose_changesets"]
