"""Tell a redactor what is public on the Foundry's main branch."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import PurePosixPath

from gxsmith.errors import GxsmithError
from gxsmith.feedback.locators import identity
from gxsmith.feedback.redaction import Redactor
from gxsmith.feedback.upstream.source import Checkout, FoundrySource
from gxsmith.foundry.files.feedback_ledger import FeedbackEntry

__all__ = ["read_main"]

_SOURCE_FOLDERS = ("content/", "packages/", "docs/")
_TEXT_SUFFIXES = (".md", ".prompt", ".json", ".yml", ".yaml", ".ts")
_LEDGER_NAME = "foundry-feedback."


def read_main(redactor: Redactor, source: FoundrySource, entries: Collection[FeedbackEntry]) -> None:
    """Count the paths of main as public, and the text of its files: all in a checkout, the subjects' on GitHub.

    Where main cannot be read, less is public. The check of main reports the failure.
    """
    subjects = {identity(entry.locator) for entry in entries if not entry.related}
    if not subjects and not isinstance(source, Checkout):
        return
    with suppress(GxsmithError):
        paths = _published(source.paths)
        names = {name for path in paths for name in (path, identity(path), *PurePosixPath(path).parts)}
        # A name of one word, such as a folder "secrets", must not make that word harmless everywhere.
        redactor.allow(name for name in names if "/" in name or "-" in name)
        redactor.read_public(" ".join(paths))
        for path in paths:
            if path.endswith(_TEXT_SUFFIXES) and (isinstance(source, Checkout) or identity(path) in subjects):
                redactor.read_public((source.read(path) or b"").decode(errors="replace"))


def _published(paths: Iterable[str]) -> list[str]:
    """The paths of the Foundry's own source. A run's folder may lie in a checkout, and is none of it."""
    paths = [path for path in paths if path.startswith(_SOURCE_FOLDERS)]
    runs = tuple(path.rpartition("/")[0] + "/" for path in paths if _LEDGER_NAME in path.rpartition("/")[2])
    return [path for path in paths if not path.startswith(runs)]
