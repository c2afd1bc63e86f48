"""Checks of the values that Galaxy's importer parses or measures: DOIs, uuids, lengths and comments."""

from collections.abc import Iterator
from typing import Any

from gxsmith.document import Place
from gxsmith.document.values import list_or_empty
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.shapes import finding_in
from gxsmith.validation.subject import ERROR, Subject, check, raw_of
from gxsmith.workflow import Comment, Step, Workflow

__all__: list[str] = []

_DOI = lazy_regex(r"https://doi.org/|doi.org/|doi:10\.\d+/\S+$")
"""How Galaxy recognises ``doi:10.1000/182`` and ``https://doi.org/10.1000/182``."""
_UUID_DIGITS = lazy_regex(r"[\da-fA-F]{32}")
"""A uuid without its hyphens and braces, such as ``0b6c1c1e52f34a619d0e3f1f4e7a2b10``."""
_LONGEST_DOI = 200
_LONGEST_LABEL = 255
_LONGEST_TEXTS = {"readme": 20_000, "help": 40_000}
_COORDINATES = 2


def _native_levels(subject: Subject) -> list[Workflow]:
    return [workflow for workflow in subject.workflows if workflow.format == "ga" and workflow.place]


@check("doi-invalid", ERROR)
def doi_invalid(subject: Subject) -> Iterator[Finding]:
    """Each DOI of a `.ga` file begins with `doi:` or `https://doi.org/`.

    Galaxy refuses to import a bare DOI, or the address of a landing page.

    Fails:
        ga > doi: ["https://zenodo.org/records/1"]
    Passes:
        ga > doi: ["doi:10.5281/zenodo.1"]
    """
    for workflow in _native_levels(subject):
        for index, doi in enumerate(list_or_empty(workflow.metadata.get("doi"))):
            if isinstance(doi, str) and (len(doi) > _LONGEST_DOI or not _DOI.match(doi)):
                message = f"Galaxy does not take {quoted(doi[:_LONGEST_DOI])} for a DOI"
                hint = f"write it as doi:10.5281/zenodo.1, in at most {_LONGEST_DOI} characters"
                yield finding_in(workflow, message, workflow.at("doi", index), hint)


@check("uuid-malformed", ERROR)
def uuid_malformed(subject: Subject) -> Iterator[Finding]:
    """The uuid of a workflow or of an output is 32 hexadecimal digits.

    Galaxy refuses the import otherwise. Unlike a step's, it may be of any version.

    Fails:
        ga > uuid: top-species
    Passes:
        ga > uuid: <removed>
    """
    for workflow in subject.workflows:
        own = raw_of(workflow).get("uuid")
        is_replaced = own == "" and workflow.format == "gxformat2"  # the converter makes a new one
        uuids = [(own, workflow.at())] if workflow.place and not is_replaced else []
        for output in workflow.outputs:
            if output.place and isinstance(raw := output.place.value, dict):
                uuids.append((raw.get("uuid"), output.place))
        for uuid, place in uuids:
            if isinstance(uuid, str) and not _is_uuid(uuid):
                hint = "remove the key, and Galaxy makes a new one"
                yield finding_in(workflow, f"{quoted(uuid)} is not a UUID", place / "uuid", hint)


def _is_uuid(text: str) -> bool:
    return bool(_UUID_DIGITS.fullmatch(text.removeprefix("urn:uuid:").strip("{}").replace("-", "")))


@check("text-too-long", ERROR)
def text_too_long(subject: Subject) -> Iterator[Finding]:
    """A label has at most 255 characters, the `readme` 20,000 and the `help` 40,000.

    Galaxy refuses a longer `readme` or `help`. A longer label does not fit its column in PostgreSQL, which public
    servers use.

    Fails:
        ga > steps > 2 > label: "Drop the header, which is the first line of the table, since it holds the names of the
          columns and no sighting, and would otherwise be counted as a species of its own by each of the steps that
          follow this one, and so come out at the very top of the ranked list of species"
    """
    for workflow in _native_levels(subject):
        for name, limit in _LONGEST_TEXTS.items():
            if len(text := workflow.metadata.get(name, "")) > limit:
                yield finding_in(workflow, _too_long(f"the {name}", text, limit), workflow.at(name))
    for workflow in subject.workflows:
        for part in workflow.labelled_parts():
            if part.label and len(part.label) > _LONGEST_LABEL and part.place:
                message = _too_long(f"the label that begins {quoted(part.label[:40])}", part.label, _LONGEST_LABEL)
                yield Finding(message, part.at("label"), part if isinstance(part, Step) else part.source.step)


def _too_long(what: str, text: str, limit: int) -> str:
    return f"{what} has {len(text):,} characters, and Galaxy takes at most {limit:,}"


@check("comment-invalid", ERROR)
def comment_invalid(subject: Subject) -> Iterator[Finding]:
    """A comment's position and size are pairs of numbers, and no frame holds itself.

    Galaxy refuses the import otherwise. The check `field-type` covers a comment's other keys, and its colour.

    Fails:
        workflow > comments > 0 > size: [400]
    """
    for workflow in subject.workflows:
        parents = {child: frame for frame in workflow.comments for child in frame.children}
        for comment in workflow.comments:
            if comment.place is None:
                continue
            for name, pair, place in _pairs(comment, workflow):
                if isinstance(pair, list) and len(pair) != _COORDINATES:
                    yield finding_in(comment, f"{name} must be two numbers", place)
        for frame in _frames_in_themselves(parents):
            yield finding_in(frame, "the frame holds itself", frame.at())


def _pairs(comment: Comment, workflow: Workflow) -> Iterator[tuple[str, Any, Place]]:
    for key in ("position", "size"):
        yield quoted(key), comment.style.get(key), comment.at(key)
    if comment.kind == "freehand":
        line = comment.at("data", "line") if workflow.format == "ga" else comment.at("line")
        for index, point in enumerate(list_or_empty(comment.style.get("line"))):
            yield 'each point of "line"', point, line / index


def _frames_in_themselves(parents: dict[Comment, Comment]) -> Iterator[Comment]:
    """One frame of each circle."""
    visited: set[Comment] = set()
    for start in parents:
        comment, trail = start, set()
        while comment in parents and comment not in visited:
            visited.add(comment)
            trail.add(comment)
            comment = parents[comment]
        if comment in trail and comment.place:
            yield comment
