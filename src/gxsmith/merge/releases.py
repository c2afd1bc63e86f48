"""Say what to do when both sides of a merge have raised the release. Their changelog entries then conflict too."""

import shlex
from pathlib import Path

from gxsmith.diff import Comparison
from gxsmith.submission.changelog import CHANGELOG

__all__ = ["release_advice"]


def release_advice(ours: Comparison, theirs: Comparison, workflow: Path) -> list[str]:
    """The lines of advice, or none. Which side is published already, if any, only the user knows."""
    releases = [_new_release(side) for side in (ours, theirs)]
    if not all(releases):
        return []
    both = " and ".join(dict.fromkeys(releases))
    command = shlex.join(["gxsmith", "edit", str(workflow), "set-metadata", "field=release", "value=NEW"])
    return [
        f"Both sides raised the release, to {both}, so their entries in {workflow.with_name(CHANGELOG)} clash. "
        "gxsmith does not merge that file.",
        "  If one side is published: keep its entries as they are, and put the other side's lines above them, "
        f'under "## [NEW] - YYYY-MM-DD", where NEW is above {both}.',
        "  If neither is: put the lines of both under one heading, and take its version as NEW.",
        f"  Then, for each workflow in that folder: {command}",
    ]


def _new_release(side: Comparison) -> str:
    """The release that a side has set, or the empty text."""
    for change in side.changes:
        is_own_release = (change.kind, change.key) == ("metadata", "release") and change.views[1] is side.new
        if is_own_release and isinstance(change.new, str):
            return change.new
    return ""
