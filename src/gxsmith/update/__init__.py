"""Change a workflow where it lies, and bring its tests, release and changelog up to date."""

from gxsmith.update.release import add_release
from gxsmith.update.run import Update, add_edits, update_workflow

__all__ = ["Update", "add_edits", "add_release", "update_workflow"]
