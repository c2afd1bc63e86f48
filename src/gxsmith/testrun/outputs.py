"""What one test of a workflow produced: datasets on the local disk, collections of them, and parameter values."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

__all__ = ["Absent", "Collection", "Dataset", "Names", "Output", "Parameter", "walk"]

Names = tuple[str, ...]
"""An output's label, followed by the identifiers of an element."""


class Dataset(Struct, frozen=True, tag="dataset"):
    """A dataset. It has no ``path`` when it was not downloaded, because it is too large or its job failed."""

    path: Path | None
    datatype: str
    state: str = "ok"
    size: int = 0


class Parameter(Struct, frozen=True, tag="parameter"):
    """A value such as a number or a text."""

    value: Any
    is_dataset: bool = True
    """Whether a tool made it, as a dataset of type ``expression.json``. Planemo sees no other kind of value."""


class Absent(Struct, frozen=True, tag="absent"):
    """An output or element that has no content."""

    reason: Literal["skipped", "not made", "not kept"]
    """``not kept`` is for Planemo's own Galaxy, which is gone before its other outputs can be fetched."""


class Collection(Struct, frozen=True, tag="collection"):
    """A collection, with its elements by identifier and in Galaxy's order."""

    collection_type: str
    elements: "dict[str, Output]"


Output = Dataset | Collection | Parameter | Absent


def walk(output: Output, identifiers: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Output]]:
    """An output and then its elements to any depth, each with the identifiers that lead to it."""
    yield identifiers, output
    if isinstance(output, Collection):
        for identifier, element in output.elements.items():
            yield from walk(element, (*identifiers, identifier))
