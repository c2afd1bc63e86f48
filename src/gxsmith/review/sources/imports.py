"""Which workflow files are part of others. Such a file's labels can change only together with its parent."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gxsmith.errors import GxsmithError
from gxsmith.review.sources.targets import is_native
from gxsmith.submission.discovery import workflows_in
from gxsmith.workflow import load_workflow

__all__ = ["Imports", "find_imports"]

Imports = dict[str, set[str]]
"""The real path of each imported file, with those of the outermost workflows that import it."""


def find_imports(workflows: Iterable[Path]) -> Imports:
    """Look at the workflows in the folders of these, and one folder up. Only gxformat2 imports files."""
    folders = {Path(os.path.realpath(path)).parent for path in workflows}
    imports: Imports = {}
    for path in (path for folder in folders | {one.parent for one in folders} for path in workflows_in(folder)):
        own = os.path.realpath(path)
        if own in imports or is_native(path.name):  # What an imported file imports was seen through its parent.
            continue
        with suppress(GxsmithError):
            views = load_workflow(path).walk()
            for file in {os.path.realpath(view.document.name) for view in views} - {own}:
                imports.setdefault(file, set()).add(own)
    return {file: parents - imports.keys() for file, parents in imports.items()}
