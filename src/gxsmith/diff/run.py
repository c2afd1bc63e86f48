"""Compare two workflow files, or a file and an export of it."""

from typing import TYPE_CHECKING

from gxsmith.diff.comparing import compare
from gxsmith.diff.comparison import Comparison
from gxsmith.document.files import StrPath

if TYPE_CHECKING:
    from gxsmith.tools.toolbox import Toolbox

from gxsmith.diff.versions import load_base, load_version

__all__ = ["diff_workflows"]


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
    if not export and base is None:
        return compare(ours, theirs, toolbox)
    from gxsmith.diff.export.incoming import incoming_changes

    return incoming_changes(ours, theirs, None if base is None else load_base(base, old), toolbox)
