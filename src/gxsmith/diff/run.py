"""Compare two workflow files, or a file and an export of it."""

from typing import TYPE_CHECKING

from gxsmith.arguments import StrPath
from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison, Damage
from gxsmith.diff.versions import load_base, load_version

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

__all__ = ["diff_workflows", "find_damage"]


def diff_workflows(
    old: StrPath,
    new: StrPath,
    toolbox: "Toolbox | None" = None,
    *,
    export: bool = False,
    base: StrPath | None = None,
) -> Comparison:
    """Compare two workflow files. Text of the form ``REF:path`` names a version in git.

    With ``export``, ``new`` is Galaxy's export of ``old``, and what Galaxy drops or adds by itself is no change.
    Nor is what ``old`` has gained since ``base``, the file or git ref that the export was made from.
    """
    ours, theirs = load_version(old), load_version(new)
    if export or base is not None:
        from gxsmith.diff.export.incoming import incoming_changes

        comparison = incoming_changes(ours, theirs, None if base is None else load_base(base, ours), toolbox)
    else:
        comparison = compare(ours, theirs, toolbox)
    comparison.damage = find_damage(comparison, toolbox)
    return comparison


def find_damage(comparison: Comparison, toolbox: "Toolbox | None" = None) -> list[Damage]:
    """The values that an author had set, and that moves to other versions of tools have reset or dropped."""
    bumps = [
        (old, new)
        for new, old in comparison.pairs.items()
        if old.tool and new.tool and old.tool.lineage == new.tool.lineage and old.tool.version != new.tool.version
        if not new.plan and old.state != new.state
    ]
    if not bumps:
        return []
    from gxsmith.diff.damage import damage_of  # most comparisons never need the tools' modules

    return [damage for old, new in bumps for damage in damage_of(old, new, toolbox)]
