"""The comments by which gxsmith knows the checks that it wrote into a test file."""

import re
from functools import lru_cache

from gxsmith.document import Document, Place

__all__ = ["MARK", "MEASURED", "WEAK", "mark_at"]

WEAK = "gxsmith: weak"
MEASURED = "gxsmith: fixture-derived"
MARK = re.compile(rf"[ \t]# ({WEAK}|{MEASURED})\b")


def mark_at(place: Place) -> str | None:
    """The mark on a value's line."""
    marks = _marks_by_line(place.document)
    return marks.get(place.location.line or 1) if marks else None


@lru_cache(maxsize=1)
def _marks_by_line(document: Document) -> dict[int, str]:
    lines = document.lines() if "# gxsmith:" in document.body else []
    return {number: found[1] for number, line in enumerate(lines, 1) if (found := MARK.search(line))}
