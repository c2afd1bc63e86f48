"""The maintainer's journey: edits in the user's own file and format, with the tests and the release carried along."""

from gxsmith.update.release import add_release
from gxsmith.update.run import Update, add_edits, update_workflow

__all__ = ["Update", "add_edits", "add_release", "update_workflow"]
