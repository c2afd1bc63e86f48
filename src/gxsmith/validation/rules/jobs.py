"""Checks of a test file against its workflow and its folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from gxsmith.errors import quoted, suggest
from gxsmith.submission.tests.parser import TestFile
from gxsmith.validation.finding import Finding
from gxsmith.validation.rules.assertions import fixed_by_enabling
from gxsmith.validation.subject import ERROR, Subject, check
from gxsmith.workflow.model import INPUT_NOUNS

__all__: list[str] = []

_GIVEN = {"value": "a value", "file": "a file", "directory": "a folder", "collection": "a collection"}


@check("test-malformed", ERROR)
@fixed_by_enabling
def test_malformed(subject: Subject) -> Iterator[Finding]:
    """The test file is a list of tests, each with a job, and every part has a shape that Planemo reads.

    Planemo stops with a traceback otherwise, often only after the workflow has run.

    Fails:
        tests > 0 > job: <removed>
    """
    if subject.tests:
        for fault in subject.tests.faults:
            yield Finding(fault.message, fault.place)


@check("test-input-unknown", ERROR)
def test_input_unknown(subject: Subject) -> Iterator[Finding]:
    """Each key of a test's job is the label of an input.

    Galaxy passes over any other, so the test runs without that value.

    Fails:
        tests > 0 > job > Number of Species: 2
    Passes:
        tests > 0 > job > Number of species: 2
    """
    labels = {step.label: None for step in subject.workflow.inputs if step.label}
    for case in subject.cases:
        for given in case.inputs:
            if given.name not in labels:
                message = f"{case.title} sets {quoted(given.name)}, and no input has that label"
                yield Finding(message, given.place, hint=suggest(given.name, labels))


@check("test-input-missing", ERROR)
def test_input_missing(subject: Subject) -> Iterator[Finding]:
    """A test sets every input that is not optional and has no default.

    Galaxy refuses the run otherwise. 0, false and the empty text count as defaults.

    Fails:
        ga > steps > 1 > tool_state > default: <removed>
    Passes:
        ga > steps > 1 > tool_state > default: 0
    """
    required = [step for step in subject.workflow.inputs if step.is_required]
    for case in subject.cases:
        given = {value.name for value in case.inputs if value.value is not None}
        for step in required:
            if case.job and step.label not in given:
                hint = None if step.label else "a test can set only an input that has a label"
                yield Finding(f"{case.title} gives no value for the required {step.title}", case.job, step, hint)


@check("test-input-kind", ERROR)
def test_input_kind(subject: Subject) -> Iterator[Finding]:
    """A test gives data to a data input, and a value to a parameter.

    A file is a mapping with `class: File` and its `path`, `location` or `contents`.

    Fails:
        tests > 0 > job > Sighting table: test-data/sightings.tsv
    """
    inputs = {step.label: step for step in subject.workflow.inputs}
    for case in subject.cases:
        for given in case.inputs:
            step = inputs.get(given.name)
            if not step or given.value in (None, "", []) or given.get("src") or isinstance(given.value, list):
                continue
            is_record = step.kind == "collection" and given.kind == "value" and isinstance(given.value, dict)
            is_unfit = (given.kind == "value") != (step.kind == "parameter") and not is_record
            if is_unfit or (step.kind, given.kind) == ("collection", "file"):
                message = (
                    f"{case.title} gives {_GIVEN[given.kind]} to {step.title}, which takes {INPUT_NOUNS[step.kind]}"
                )
                yield Finding(message, given.place, step, 'look at its "class"' if step.kind != "parameter" else None)
        for value in case.job_values():
            if value.kind == "file" and not (value.fixtures or value.get("galaxy_id") or "contents" in value.value):
                yield Finding(f'the file for {quoted(value.name)} has no "path", "location" or "contents"', value.place)


@check("test-output-unknown", ERROR)
def test_output_unknown(subject: Subject) -> Iterator[Finding]:
    """Each key under a test's `outputs` is the label of an output, character for character.

    The test fails otherwise, after the whole workflow has run.

    Fails:
        tests > 0 > outputs > top_species: {asserts: {has_n_lines: {n: 3}}}
    """
    labels = {output.label: None for output in subject.workflow.outputs if output.label}
    for case in subject.cases:
        for output in case.outputs:
            if output.name not in labels:
                message = f"{case.title} checks {quoted(output.name)}, and no output has that label"
                yield Finding(message, output.place, hint=suggest(output.name, labels))


@check("test-data-missing", ERROR)
def test_data_missing(subject: Subject) -> Iterator[Finding]:
    """Every local file that a test names exists.

    Paths start at the folder of the file that they are written in. Addresses are not fetched. A file outside the
    repository (without one, outside the tests' folder) counts as missing, and is not looked at.

    Fails:
        test-data/sightings.tsv: <removed>
    """
    for case in subject.cases:
        for fixture in case.fixtures():
            if not (path := fixture.path) or not subject.tests:
                continue
            hint: str | None
            if _starts_with_drive(fixture.written) or not subject.tests.may_read(path):
                fault, hint = "lies outside the submission", "put it in test-data, or give its address under `location`"
            elif not os.path.exists(path):  # noqa: PTH110 (no name is too long or odd for it)
                fault, hint = "is missing", _near_miss(path, subject.tests)
            else:
                continue
            yield Finding(
                f"{case.title} needs the file {quoted(fixture.written)}, which {fault}", fixture.place, hint=hint
            )


def _starts_with_drive(written: str) -> bool:
    """Such as ``C:/data``."""
    return written[1:3] in (":/", ":\\") and written[0].isalpha()


def _near_miss(path: Path, tests: TestFile) -> str | None:
    """The spellings that Windows or macOS forgive, and that fail on Linux, where CI runs."""
    import unicodedata

    if "\\" in path.name:
        return "write / between folders; Planemo on Linux reads a backslash as part of the name"
    for form in ("NFC", "NFD"):
        other = Path(unicodedata.normalize(form, str(path)))
        if other != path and tests.may_read(other) and os.path.exists(other):  # noqa: PTH110
            return f"its name is stored with accents in Unicode's form {form}; copy the name from the file"
    return None
