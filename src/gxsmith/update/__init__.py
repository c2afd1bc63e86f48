"""Change a workflow where it lies, and bring its tests, release and changelog up to date."""

from gxsmith.update.run import Update, update_workflow

__all__ = ["Update", "update_workflow"]
