"""Change a workflow where it lies, and bring its tests, release and changelog up to date."""

from gxsmith.update.release import add_release
from gxsmith.update.run import Update, add_edits, update_workflow
from gxsmith.update.shared_files import SharedFiles, home_path

__all__ = ["SharedFiles", "Update", "add_edits", "add_release", "home_path", "update_workflow"]
