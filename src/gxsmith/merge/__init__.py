"""Merge two versions of a workflow by what they mean."""

from gxsmith.merge.run import Merge, MergeConflict, merge_workflows

__all__ = ["Merge", "MergeConflict", "merge_workflows"]
