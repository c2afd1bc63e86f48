"""Which workflow files are part of others. Such a file's labels can change only together with its parent."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gxsmith.document.remembering import once_per_job
from gxsmith.errors import GxsmithError
from gxsmith.review.sources.targets import is_native
from gxsmith.submission.discovery import workflows_in
from gxsmith.workflow import load_workflow

__all__ = ["Imports", "find_imports"]

Imports = dict[str, set[str]]
"""The real path of each imported file, with those of the outermost workflows that import it."""


def find_imports(workflows: Iterable[Path]) -> Imports:
    """Look at the workflows in the folders of these, and one folder up."""
    folders = {os.path.dirname(os.path.realpath(path)) for path in workflows}  # noqa: PTH120 (it is quicker)
    imports: Imports = {}
    for folder in folders | set(map(os.path.dirname, folders)):
        for file, parents in _imports_from(Path(folder)).items():
            imports.setdefault(file, set()).update(parents)
    return {file: parents - imports.keys() for file, parents in imports.items()}


@once_per_job
def _imports_from(folder: Path) -> Imports:
    """What the workflows of one folder import. Only gxformat2 imports files."""
    imports: Imports = {}
    for path in (path for path in workflows_in(folder) if not is_native(path.name)):
        own = os.path.realpath(path)
        if own in imports:  # What an imported file imports was seen through its parent.
            continue
        with suppress(GxsmithError):
            views = load_workflow(path).walk()
            for file in {os.path.realpath(view.document.name) for view in views} - {own}:
                imports.setdefault(file, set()).add(own)
    return imports
