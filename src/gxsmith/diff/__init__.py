"""Compare two workflows, in either format, by what they mean."""

from gxsmith.diff.changes import Change, Comparison, compare
from gxsmith.diff.versions import diff_workflows, load_version

__all__ = ["Change", "Comparison", "compare", "diff_workflows", "load_version"]
