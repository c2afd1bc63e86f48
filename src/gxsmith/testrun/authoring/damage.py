"""Spoil a real output in the ways in which a broken workflow does."""

import gzip
import shutil
from collections.abc import Iterable, Iterator
from filecmp import cmp
from pathlib import Path

from gxsmith.testrun.authoring.common_lines import lines_of
from gxsmith.testrun.authoring.content import read_content
from gxsmith.testrun.authoring.volatile import VolatileParts
from gxsmith.testrun.outputs import Collection, Dataset, Parameter

__all__ = ["damaged_collections", "damaged_files", "damaged_values"]

EMPTIED, CUT_SHORT, SWAPPED = "emptied", "cut short", "swapped with another"
ROW_CHANGED, REORDERED, VALUE_CHANGED = "a row changed", "two rows exchanged", "another value"


def damaged_files(
    dataset: Dataset, others: Iterable[Dataset], volatile: VolatileParts, scratch: Path
) -> Iterator[tuple[str, Path]]:
    """Each kind of damage that changes a dataset, with a file that has it. The next one overwrites ``scratch``."""
    assert dataset.path is not None
    content = read_content(dataset.path)
    scratch.write_bytes(b"")
    yield EMPTIED, scratch
    if content.text is None:
        shutil.copyfile(dataset.path, scratch)
        with scratch.open("r+b") as file:
            file.truncate(dataset.path.stat().st_size // 2)
        yield CUT_SHORT, scratch
    else:
        for kind, text in _damaged_texts(content.text, volatile):
            scratch.write_bytes(gzip.compress(text.encode(), 1) if content.is_compressed else text.encode())
            yield kind, scratch
    for other in sorted(others, key=lambda other: (other.datatype != dataset.datatype, abs(other.size - dataset.size))):
        if other.path and other.size and not cmp(other.path, dataset.path, shallow=False):
            yield SWAPPED, other.path
            return


def damaged_collections(collection: Collection) -> Iterator[tuple[str, Collection]]:
    """A collection without its elements, and without the last one."""
    yield EMPTIED, Collection(collection.collection_type, {})
    if len(collection.elements) > 1:
        yield CUT_SHORT, Collection(collection.collection_type, dict(list(collection.elements.items())[:-1]))


def damaged_values(parameter: Parameter) -> Iterator[tuple[str, Parameter]]:
    """A parameter with another value."""
    yield VALUE_CHANGED, Parameter(f"not {parameter.value}")


def _damaged_texts(text: str, volatile: VolatileParts) -> Iterator[tuple[str, str]]:
    lines = lines_of(text)
    ending = "\n" if text.endswith("\n") else ""
    half = len(lines) // 2
    yield CUT_SHORT, "\n".join(lines[:half]) + "\n" if half else text[: len(text) // 2]
    # Not the start, the middle or the end, which recorded checks quote.
    start = len(lines) * 2 // 3
    numbers = [*range(start, len(lines)), *range(start)]
    for number in numbers:
        if changed := _with_one_character_changed(lines[number], volatile):
            yield ROW_CHANGED, "\n".join([*lines[:number], changed, *lines[number + 1 :]]) + ending
            break
    for number in numbers:
        if number and lines[number - 1] != lines[number]:
            pair = [lines[number], lines[number - 1]]
            yield REORDERED, "\n".join([*lines[: number - 1], *pair, *lines[number + 1 :]]) + ending
            break


def _with_one_character_changed(line: str, volatile: VolatileParts) -> str | None:
    """Change the last letter or digit before any volatile part, since a good test leaves those out."""
    end = next((start for start, _ in volatile.spans(line)), len(line))
    for position in reversed(range(end)):
        if line[position].isalnum():
            choices = "12" if line[position].isdigit() else "AC"
            return line[:position] + choices[line[position] == choices[0]] + line[position + 1 :]
    return None
