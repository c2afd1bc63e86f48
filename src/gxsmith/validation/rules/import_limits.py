"""Checks of the values that Galaxy's importer parses or measures: DOIs, uuids and lengths."""

from collections.abc import Iterator

from gxsmith.document.values import list_or_empty
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.validation.finding import Finding
from gxsmith.validation.importing.shapes import finding_in
from gxsmith.validation.subject import ERROR, Subject, about, check, raw_of, repeats
from gxsmith.workflow import Step, Workflow

__all__: list[str] = []

_DOI = lazy_regex(r"https://doi.org/|doi.org/|doi:10\.\d+/\S+$")
"""How Galaxy recognises ``doi:10.1000/182`` and ``https://doi.org/10.1000/182``."""
_UUID_LENGTH = 32
_UUID_VERSION_AT, _UUID_VARIANT_AT = 12, 16
_UUID_HINT = "remove the key, and Galaxy makes a new one"
_LONGEST_DOI = 200
_LONGEST_LABEL = 255
_LABEL_SHOWN = 40
_LONGEST_TEXTS = {"readme": 20_000, "help": 40_000}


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
            if isinstance(uuid, str) and not _uuid_digits(uuid):
                yield finding_in(workflow, f"{quoted(uuid)} is not a UUID", place / "uuid", _UUID_HINT)


def _uuid_digits(text: str) -> str | None:
    """The hexadecimal digits of a uuid, without its hyphens and braces. None if the text is no uuid."""
    digits = text.removeprefix("urn:uuid:").strip("{}").replace("-", "")
    return digits if len(digits) == _UUID_LENGTH and not digits.strip("0123456789abcdefABCDEF") else None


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
                message = _too_long(
                    f"the label that begins {quoted(part.label[:_LABEL_SHOWN])}", part.label, _LONGEST_LABEL
                )
                yield Finding(message, part.at("label"), part if isinstance(part, Step) else part.source.step)


def _too_long(what: str, text: str, limit: int) -> str:
    return f"{what} has {len(text):,} characters, and Galaxy takes at most {limit:,}"


@check("uuid-invalid", ERROR)
def uuid_invalid(subject: Subject) -> Iterator[Finding]:
    """A step's uuid is a version 4 UUID that no other step in its workflow has.

    Galaxy refuses the import otherwise. A step that was copied by hand is the usual cause.

    Fails:
        ga > steps > 2 > uuid: not-a-uuid
    Passes:
        ga > steps > 2 > uuid: <removed>
    """
    for workflow in subject.workflows:
        steps = [step for step in workflow.steps if step.uuid not in (None, "None")]
        if workflow.format == "gxformat2":  # its converter does not read the uuid of an input
            steps = [step for step in steps if not step.is_input]
        for step in steps:
            digits = _uuid_digits(str(step.uuid))
            if not digits or digits[_UUID_VERSION_AT] != "4" or digits[_UUID_VARIANT_AT] not in "89abAB":
                yield about(step, f"{quoted(step.uuid)} is not a version 4 UUID", "uuid", hint=_UUID_HINT)
        for step, first in repeats(steps, [step.uuid for step in steps]):
            yield about(step, f"its uuid {quoted(step.uuid)} is also that of {first.title}", "uuid", hint=_UUID_HINT)
