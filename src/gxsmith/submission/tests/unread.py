"""The keys of a test file that are spelt right, and that Planemo does not read where they stand."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from gxsmith.document import Place
from gxsmith.errors import suggest
from gxsmith.submission.tests.model import Assertion, Expectation, JobValue
from gxsmith.submission.tests.terms import (
    ASSERTIONS,
    COUNT_KEYS,
    DIGEST_KEYS,
    ELEMENT_KEYS,
    EXPECTED_FILE_KEYS,
    IMAGE_DIMENSIONS,
    NESTING_KEYS,
    VALUE,
)
from gxsmith.submission.tests.value_types import amount_of

if TYPE_CHECKING:
    from gxsmith.submission.tests.statements import Statement

__all__ = ["Unread", "unread_arguments", "unread_in_expectation", "unread_in_job", "why_never_checked"]

_COMPARISONS_THAT_READ = {
    "sort": ("diff", "re_match", "re_match_multiline"),
    "lines_diff": ("diff", "re_match", "contains"),
    "delta": ("sim_size",),
    "delta_frac": ("sim_size",),
    "eps": ("image_diff",),
    "metric": ("image_diff",),
    "pin_labels": ("image_diff",),
}
_DECOMPRESSING = ("diff", "re_match", "re_match_multiline", "contains")
_ALIGNMENT_TYPES = ("bam", "qname_sorted.bam", "qname_input_sorted.bam", "unsorted.bam", "cram")
"""With one of these as ``ftype``, both files of a comparison are turned into SAM first."""
_OF_DATASETS = (*EXPECTED_FILE_KEYS, *_COMPARISONS_THAT_READ, "compare", "decompress", *DIGEST_KEYS, "object")
_AMOUNTS = ("n", "size", "value", *IMAGE_DIMENSIONS)
_MAY_BE_UNREAD = {"delta", "eps", "value", "all", "attribute"}
_MEANS = ("mean_intensity", "mean_object_size", "center_of_mass")

_OF_ANY_INPUT = ("class", "identifier", "name", "galaxy_id")
_INPUT_KEYS = {
    "file": (
        *("location", "path", "contents", "composite_data", "filetype", "format"),
        *("tags", "dbkey", "decompress", "hashes", "metadata"),
    ),
    "directory": ("location", "path", "filetype", "format"),
    "collection": ("collection_type", "type", "elements", "rows"),
}
_INPUT_SOURCES = ("galaxy_id", "composite_data", "location", "path", "contents")
"""Where a file's content may come from. Planemo takes the first that is given."""
_MEANT_INPUT_KEYS = {"ftype": "filetype", "file_type": "filetype", "ext": "filetype", "checksum": "hashes"}


class Unread(Struct, frozen=True):
    """A key that has no effect. ``where`` ends the sentence "Planemo does not read KEY ..."."""

    key: Any
    holder: Place
    where: str
    hint: str | None = None


def unread_in_expectation(found: Expectation) -> Iterator[Unread]:
    """The keys beside ``asserts`` that have no effect on one output or element."""
    for key in found.attributes:
        if reason := _why_unread(found, key):
            yield Unread(key, found.place, *reason)
    attributes = found.attributes.get("attributes")
    if isinstance(attributes, dict) and found.kind == "collection" and not found.path:
        for key, value in attributes.items():
            holder = found.place / "attributes"
            if key not in ("type", *COUNT_KEYS):
                yield Unread(key, holder, 'under "attributes"', "it reads type, count, min and max")
            elif key == "count" and found.attributes.get("element_count") is not None:
                yield Unread(key, holder, 'beside "element_count"')
            elif key != "min" and (value == "" or amount_of(value) == 0):
                yield Unread(key, holder, "when it is 0 or empty")


def _why_unread(found: Expectation, key: str) -> tuple[str, str | None] | None:
    if key == "class":
        is_for_schema = found.attributes[key] in ("File", "Directory", "Collection")
        return None if is_for_schema else ("on an output", "Galaxy's schema of tests wants File or Collection there")
    if key == "metadata":
        return "on an output", "check the content instead"
    if key == "ftype":
        is_used = found.fixture and found.kind == "file" and found.attributes[key] in _ALIGNMENT_TYPES
        return None if is_used else ("on an output", "no test can check a datatype; check the content instead")
    if key == "expected_sort_order":
        return None if found.path else ("on a whole output", "give it to each element")
    if key in COUNT_KEYS and found.path:
        return None
    if key == "collection_type":
        return "on an output", None if found.path else 'it checks the type under "attributes", as "type"'
    if found.kind == "collection":
        return _why_unread_on_collection(found, key)
    return _why_unread_on_dataset(found, key)


def _why_unread_on_collection(found: Expectation, key: str) -> tuple[str, str | None] | None:
    if key in _OF_DATASETS:
        return "on a collection", "move it to an element"
    if key in ELEMENT_KEYS:
        return f'beside "{found.elements_key}"', "merge the two"
    if found.path:
        return "on an element", 'write "count"' if key == "element_count" else None
    if key in COUNT_KEYS:
        return "on a whole output", 'write "element_count"' if key == "count" else 'put it under "attributes"'
    if key == "element_count" and amount_of(found.attributes[key]) == 0:
        return "when it is 0", "no test can check that a whole output is empty"
    return None


def _why_unread_on_dataset(found: Expectation, key: str) -> tuple[str, str | None] | None:
    settings = found.attributes
    compare = settings.get("compare", "diff") if found.fixture else None
    if key not in _OF_DATASETS:
        return "on a dataset", None
    if key in EXPECTED_FILE_KEYS and found.fixture and found.fixture.place.route[-1] != key:
        return f'beside "{found.fixture.place.route[-1]}"', "keep one of them"
    if key == "checksum" and settings.get("md5") is not None:
        return 'beside "md5"', "keep one of them"
    if key == "decompress" and not found.assertions and compare not in _DECOMPRESSING:
        return "without an assertion or a comparison of text", None
    if compare is None and (key == "compare" or key in _COMPARISONS_THAT_READ):
        return "without a file to compare with", 'name one under "path" or "location"'
    if key in _COMPARISONS_THAT_READ and compare not in _COMPARISONS_THAT_READ[key]:
        return f"with compare: {compare}", f"it belongs to {' or '.join(_COMPARISONS_THAT_READ[key])}"
    return None


def why_never_checked(statement: "Statement", element: tuple[str, ...]) -> str | None:
    """Why Planemo would not check a statement about an output or one of its elements, if it were written."""
    if statement.is_assertion:
        return None
    if statement.family in ("ftype", "metadata"):
        return f"Planemo never checks {statement.family}"
    if statement.family == VALUE and not statement.value:
        return "Planemo takes an output whose value is false, 0 or empty for a missing one"
    if element:
        is_unread = statement.family in ("element_count", "attributes")
    else:
        is_unread = statement.family in (*COUNT_KEYS, "expected_sort_order")
    if is_unread:
        return f"Planemo does not read {statement.family} on {'an element' if element else 'a whole output'}"
    if statement.family == "element_count" and amount_of(statement.value) == 0:
        return "Planemo does not check an element_count of 0"
    return None


def unread_arguments(assertion: Assertion) -> Iterator[Unread]:
    """The arguments that an assertion has a name for, and no use with these others."""
    if assertion.children and assertion.form == "that":
        # Planemo reads the tests twice. The first reading takes the inner assertions out, and the second one counts.
        key = next(key for key in NESTING_KEYS if key in assertion.place.value)
        yield Unread(key, assertion.place, 'in an assertion that has "that"', f"write it as {assertion.name}: {{...}}")
    if not _MAY_BE_UNREAD.isdisjoint(assertion.arguments):
        yield from _unread_beside_others(assertion)


def _unread_beside_others(assertion: Assertion) -> Iterator[Unread]:
    given = {key for key, value in assertion.arguments.items() if value is not None}
    place = assertion.place
    has_only_bounds = given.isdisjoint((*_AMOUNTS, *_MEANS)) and not given.isdisjoint(("min", "max"))
    is_search = assertion.name in ASSERTIONS and ASSERTIONS[assertion.name].required
    if "delta" in given and (has_only_bounds or (is_search and "n" not in given)):
        yield Unread("delta", place, "without an exact number to differ from", "widen min and max instead")
    if "eps" in given and has_only_bounds:
        yield Unread("eps", place, "without an exact number to differ from", "widen min and max instead")
    if assertion.name == "has_size" and {"size", "value"} <= given:
        yield Unread("value", place, 'beside "size"', "keep one of them")
    if assertion.name in ("xml_element", "has_archive_member") and not assertion.children:
        for key in sorted(given & {"all", "attribute"}):
            yield Unread(key, place, "without assertions inside")


def unread_in_job(given: JobValue) -> Iterator[Unread]:
    """The keys of a job's file or collection that do not reach Galaxy."""
    if given.kind == "value" or not isinstance(given.value, dict):
        return
    known = _INPUT_KEYS[given.kind]
    for key in given.value:
        if key not in known and key not in _OF_ANY_INPUT:
            meant = _MEANT_INPUT_KEYS.get(key)
            hint = f'write "{meant}"' if meant in known else suggest(str(key), known)
            yield Unread(key, given.place, f"on a job's {given.kind}", hint)
    for key, where in _unread_in_position(given).items():
        if key in given.value:
            yield Unread(key, given.place, where)
    if given.kind == "file":
        yield from _unread_in_file(given)
    elif (
        given.kind == "collection"
        and not given.path
        and "rows" in given.value
        and not str(given.get("collection_type")).startswith("sample_sheet")
    ):
        yield Unread("rows", given.place, "outside a sample sheet")


def _unread_in_position(given: JobValue) -> dict[str, str]:
    """The keys that mean something on other parts of a job than this one."""
    unread = {} if given.path else {"identifier": "outside a collection"}
    if given.kind == "directory":
        unread |= dict.fromkeys(("name", "galaxy_id"), "on a job's directory")
    elif given.kind == "collection" and given.path:
        unread |= dict.fromkeys(("name", "galaxy_id", "rows"), "on a nested collection")
    elif given.kind == "collection":
        unread["type"] = 'beside "collection_type"'
    return unread


def _unread_in_file(given: JobValue) -> Iterator[Unread]:
    for alternatives in (_INPUT_SOURCES, ("filetype", "format")):
        present = [*filter(given.value.get, alternatives)]
        for key in present[1:]:
            yield Unread(key, given.place, f'beside "{present[0]}"', "keep one of them")
    if given.get("metadata") and not given.get("composite_data"):
        yield Unread("metadata", given.place, 'without "composite_data"')
    if not given.fixtures:
        for key in ("hashes", "decompress"):
            if given.get(key):
                yield Unread(key, given.place, 'on a file that is given as "contents"')
