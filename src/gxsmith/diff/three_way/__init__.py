"""Compare two versions of a workflow that were both made from one base.

``ours`` is the version in the file, and ``theirs`` is the one to bring in. Each difference between them is the work
of one side, or a conflict.
"""

from gxsmith.diff.three_way.comparison import ThreeWay, compare_three_way, merge_preferring, sides_of
from gxsmith.diff.three_way.preferring import Side
from gxsmith.diff.three_way.sides import Conflict, Sides

__all__ = ["Conflict", "Side", "Sides", "ThreeWay", "compare_three_way", "merge_preferring", "sides_of"]
