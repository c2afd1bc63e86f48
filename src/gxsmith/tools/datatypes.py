"""Which of Galaxy's datatypes can stand in for which. ``scripts/write_datatypes.py`` writes the table."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from msgspec import Struct

__all__ = ["Datatype", "accepts_datatype", "datatype_fits", "known_datatypes"]

_ANY = "data"
_UNDECIDED = (_ANY, "auto", "_sniff_", "input")
"""What stands for a datatype that only a run can tell."""


class Datatype(Struct, frozen=True):
    """The other datatypes that one counts as, and those that Galaxy converts it to when a tool needs them."""

    counts_as: list[str]
    converts_to: list[str]


@cache
def known_datatypes() -> dict[str, Datatype]:
    """Every datatype of a Galaxy with its default settings, by extension."""
    datatypes = {}
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            name, _, others = line.partition(":")
            parents, _, targets = others.partition(">")
            datatypes[name] = Datatype(parents.split(), targets.split())
    return datatypes


def datatype_fits(given: str, wanted: str) -> bool | None:
    """Whether Galaxy takes a dataset of one datatype where another is asked for, as it is or after one conversion.

    None when either is not in the table, as a server may have datatypes of its own.
    """
    if wanted in (given, _ANY):
        return True
    known = known_datatypes()
    if given in _UNDECIDED or given not in known or wanted not in known:
        return None
    return any(name == wanted or wanted in known[name].counts_as for name in (given, *known[given].converts_to))


def accepts_datatype(formats: Collection[str], given: str) -> bool | None:
    """Whether an input with these formats takes a datatype. As in Galaxy, a format that is not known is passed over."""
    verdicts = {datatype_fits(given, wanted) for wanted in formats}
    if True in verdicts or not formats:
        return True
    return False if False in verdicts else None
