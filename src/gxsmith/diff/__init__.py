"""Compare two workflows, in either format, by what they mean."""

from gxsmith.diff.change import Change
from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison
from gxsmith.diff.run import diff_workflows
from gxsmith.diff.versions import load_version

__all__ = ["Change", "Comparison", "compare", "diff_workflows", "load_version"]
