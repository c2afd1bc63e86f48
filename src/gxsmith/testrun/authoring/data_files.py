"""The files that a new test names, and their way into ``test-data``."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from filecmp import cmp
from itertools import count
from pathlib import Path
from typing import Any

from gxsmith.document.paths import confined, home_of, inside, path_from
from gxsmith.document.values import as_list
from gxsmith.errors import GxsmithError, quoted
from gxsmith.tools.datatypes import known_datatypes
from gxsmith.workflow import Step

__all__ = ["DataFiles", "is_address", "stem_of"]

_FOLDER = "test-data"
_COMPRESSIONS = (".gz", ".bz2")
_ANY_DATATYPE = "data"


class DataFiles:
    """Makes a job's entries for files. One from outside the submission is copied into it, as CI needs it there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.copies: dict[Path, Path] = {}
        """The source of each file that is new in ``test-data``."""

    def find(self, written: str) -> Path | None:
        """The file or folder at a path, which starts at the current folder or else at the workflow's."""
        for path in (Path(written), self.folder / written):
            with suppress(OSError, ValueError, RuntimeError):
                if written and path.expanduser().exists():
                    return path.expanduser()
        return None

    def entry(self, source: Path | str, datatype: str | None) -> dict[str, Any]:
        """A job's entry for a local file, or for an address."""
        where = {"location": source} if isinstance(source, str) else {"path": self._taken_in(source)}
        return {"class": "File", **where, **({"filetype": datatype} if datatype else {})}

    @staticmethod
    def datatype_for(step: Step, name: str) -> str | None:
        """The datatype that an input asks for, if it leaves no choice. Otherwise Galaxy tells it from the content."""
        compression = next((ending for ending in _COMPRESSIONS if name.endswith(ending)), "")
        formats = [str(name) for name in as_list(step.definition.get("format")) if name not in (None, _ANY_DATATYPE)]
        fitting = [one for one in formats if one.endswith(_COMPRESSIONS) == bool(compression)]
        fitting = [one for one in fitting if one.endswith(compression)]
        named = [one for one in fitting if name.endswith(f".{one}")]
        ending = Path(name.removesuffix(compression)).suffix[1:] + compression
        fitting = [one for one in fitting if not _contradicts(ending, one)]
        return next((found[0] for found in (named, fitting) if len(found) == 1), None)

    @contextmanager
    def copied(self) -> Iterator[None]:
        """Make the copies. If the block fails, they are removed again."""
        made = []
        try:
            for target, source in self.copies.items():
                confined(target.parent).mkdir(exist_ok=True)
                with source.open("rb") as original, target.open("xb") as copy:
                    made.append(target)
                    shutil.copyfileobj(original, copy)
            yield
        except BaseException:
            for target in made:
                target.unlink()
            raise

    def _taken_in(self, source: Path) -> str:
        if not source.is_file():
            raise GxsmithError(f"{quoted(str(source))} is not a file")
        if inside(home_of(self.folder), str(source.absolute())):
            return path_from(self.folder.resolve(), source.resolve())
        for number in count(1):
            target = self.folder / _FOLDER / (source.name if number == 1 else f"{number}-{source.name}")
            holder = self.copies.get(target, target)
            if not holder.exists() and not holder.is_symlink():
                self.copies[target] = source
                break
            if holder.is_file() and cmp(holder, source, shallow=False):
                break
        return path_from(self.folder, target)


def _contradicts(ending: str, datatype: str) -> bool:
    """Whether a file's ending names an unrelated datatype, as ``csv`` does where ``tabular`` is asked for."""
    known, own = known_datatypes(), "tabular" if ending == "tsv" else ending
    if own == datatype or own not in known or datatype not in known:
        return False
    return own not in known[datatype].counts_as and datatype not in known[own].counts_as


def is_address(written: str) -> bool:
    """Whether a value is a URL, and no path."""
    return "://" in written and not written.startswith("file://")


def stem_of(name: str) -> str:
    """A file's name without its ending: ``pond`` for ``pond.fastq.gz``."""
    return Path(Path(name).stem if name.endswith(_COMPRESSIONS) else name).stem
