"""Which of the most common datatypes can stand in for which."""

from functools import cache
from pathlib import Path

__all__ = ["datatype_fits", "known_datatypes"]


@cache
def known_datatypes() -> dict[str, list[str]]:
    """Each datatype in ``datatypes.txt``, with the others that it is accepted as."""
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    rows = (line.split(":") for line in lines if not line.startswith("#"))
    return {name: others.split() for name, others in rows}


def datatype_fits(given: str, wanted: str) -> bool | None:
    """Whether Galaxy takes a dataset of one datatype where another is asked for. None when we do not know."""
    if given == wanted or wanted == "data":
        return True
    known = known_datatypes()
    if given in known and wanted in known:
        return wanted in known[given]
    return None
