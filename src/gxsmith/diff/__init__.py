"""Compare two workflows, in either format, by what they mean."""

from gxsmith.diff.change import Change
from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison, Damage
from gxsmith.diff.run import diff_workflows, find_damage
from gxsmith.diff.versions import load_version

__all__ = ["Change", "Comparison", "Damage", "compare", "diff_workflows", "find_damage", "load_version"]
