"""Keep a copy of a generated file before it is generated anew, since a person may have edited it."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from gxsmith.document.files import read_text
from gxsmith.document.paths import confined

__all__ = ["copies_of_replaced"]


def copies_of_replaced(texts: Mapping[Path, str]) -> tuple[dict[Path, str], list[str]]:
    """For each file that would get another text: a copy to write beside it, and a note that says so."""
    copies, notes = {}, []
    for path, text in texts.items():
        if not path.is_file() or (old := read_text(confined(path))) == text:
            continue
        numbered = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
        copy = next(copy for copy in numbered if not copy.exists() or read_text(confined(copy)) == old)
        copies[copy] = old
        notes.append(f"the earlier {path.name} differs, and is kept as {copy}")
    return copies, notes
