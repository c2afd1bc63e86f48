"""Checks of the values that a test's job gives to parameters, and of the settings of its files."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from gxsmith.document import Place
from gxsmith.document.values import as_list
from gxsmith.errors import quoted, suggest
from gxsmith.flow.values import as_number, choices, validator_fault, validators_of
from gxsmith.phrases import listed
from gxsmith.submission.tests.model import JobValue, TestFile
from gxsmith.submission.tests.value_types import DIGEST_LENGTHS, is_digest, truth_of
from gxsmith.validation.finding import Finding
from gxsmith.validation.subject import ERROR, WARNING, Subject, check
from gxsmith.workflow import Step

__all__: list[str] = []

_HASH_FUNCTIONS = {"MD5": "md5", "SHA-1": "sha1", "SHA-256": "sha256", "SHA-512": "sha512"}
_SETTING_TYPES: dict[str, tuple[type, str]] = {
    **dict.fromkeys(("location", "path", "contents", "filetype", "format", "dbkey", "name"), (str, "text")),
    **dict.fromkeys(("tags", "hashes", "composite_data", "secondaryFiles"), (list, "a list")),
}


_Fault = tuple[str, str]
"""A severity, and the end of a sentence."""


@check("test-input-value", ERROR)
def test_input_value(subject: Subject) -> Iterator[Finding]:
    """A test gives each parameter a value of its type, which its range, length and pattern allow.

    Galaxy refuses the run, or the first job that gets the value fails. A value that Galaxy lets through, such as one
    that is not among the input's choices, gets a warning.

    Fails:
        tests > 0 > job > Number of species: several
    Passes:
        tests > 0 > job > Number of species: 2
    """
    parameters = {step.label: step for step in subject.workflow.inputs if step.kind == "parameter"}
    for case in subject.cases:
        for given in case.inputs:
            step = parameters.get(given.name)
            if not step or given.value is None or (given.kind != "value" and isinstance(given.value, dict)):
                continue
            if fault := _type_fault(step.definition, given) or _limit_fault(step.definition, given.value):
                severity, reason = fault
                message = f"{case.title} gives {quoted(given.value)} to {step.title}, {reason}"
                yield Finding(message, given.place, step, severity=severity)


def _type_fault(definition: Mapping[str, Any], given: JobValue) -> _Fault | None:
    wanted, value = definition.get("type"), given.value
    if isinstance(value, list | dict):
        severity = WARNING if isinstance(value, list) and definition.get("multiple") else ERROR
        return severity, "and Planemo uploads that as a collection, which Galaxy 26.1 refuses for a parameter"
    if wanted in ("integer", "float"):
        return _number_fault(definition, value)
    if wanted == "boolean" and (not isinstance(value, str | int) or truth_of(str(value)) is None):
        return WARNING, "which takes true or false"
    if wanted == "text" and not isinstance(value, str):
        written = given.place.document.written(given.place.route)
        if written and written.lower() != str(value).lower():
            return WARNING, f"as YAML reads {written} so; put it in quotes"
    return None


def _number_fault(definition: Mapping[str, Any], value: Any) -> _Fault | None:
    takes = "which takes a whole number" if definition["type"] == "integer" else "which takes a number"
    if value == "":
        return None if definition.get("optional") else (WARNING, takes)
    if isinstance(value, bool):
        return WARNING, takes
    number = as_number(value)
    if number is None:
        return ERROR, takes
    if definition["type"] == "integer" and number % 1:
        return ERROR if isinstance(value, str) else WARNING, takes
    return None


def _limit_fault(definition: Mapping[str, Any], value: Any) -> _Fault | None:
    if reason := validator_fault(definition, value):
        return ERROR, f"and {reason}"
    if definition.get("type") != "text" or not isinstance(value, str) or (not value and definition.get("optional")):
        return None
    for validator in validators_of(definition, "regex"):
        if reason := _pattern_fault(validator, value):
            return ERROR, f"and {reason}"
    allowed = choices(definition)
    picked = value.split(",") if definition.get("multiple") and value not in allowed else [value]
    if allowed and not set(picked) <= set(allowed):
        return WARNING, "and that is not among its choices"
    return None


def _pattern_fault(validator: Mapping[str, Any], text: str) -> str | None:
    from gxsmith.validation.input_patterns import matches

    is_negated, pattern = bool(validator.get("negate")), str(validator.get("expression"))
    if matches(pattern, text) == is_negated:
        return f"it must {'not ' if is_negated else ''}match {quoted(pattern)}"
    return None


@check("test-input-file", ERROR)
def test_input_file(subject: Subject) -> Iterator[Finding]:
    """A job's file is no folder, its settings have the right types, and each hash is one that Galaxy can verify.

    The upload fails otherwise. So it does when a local file has another hash than the test gives; files over 50 MB are
    not read. A `filetype` that the input does not take gets a warning.

    Fails:
        tests > 0 > job > Sighting table > hashes: [{hash_function: SHA-1, hash_value: abc}]
    Passes:
        tests > 0 > job > Sighting table > tags: ["name:spring"]
    """
    inputs = {step.label: step for step in subject.workflow.inputs}
    for case in subject.cases:
        for given in case.job_values():
            if given.kind in ("file", "directory"):
                yield from _setting_faults(given)
                yield from _hash_faults(given)
            if given.kind == "file" and subject.tests:
                yield from _local_file_faults(given, subject.tests)
        for given in case.inputs:
            if step := inputs.get(given.name):
                yield from _filetype_faults(given, step)


def _local_file_faults(given: JobValue, tests: TestFile) -> Iterator[Finding]:
    """Planemo does not read the path of a file that has ``composite_data`` or a ``galaxy_id``."""
    fixture = next((one for one in given.fixtures if one.place.route[:-1] == given.place.route), None)
    path = fixture.path if fixture else None
    if fixture is None or path is None or given.get("composite_data") or given.get("galaxy_id"):
        return
    if os.path.isdir(path) and tests.may_read(path):  # noqa: PTH112 (no name is too long or odd for it)
        message = f"the file for {quoted(given.name)} is {quoted(fixture.written)}, which is a folder"
        yield Finding(message, fixture.place, hint="name a file in it, or give its files as a collection")
    elif given.get("hashes") and tests.may_read(path):
        yield from _changed_content(given, fixture.written, path)


def _changed_content(given: JobValue, written: str, path: Path) -> Iterator[Finding]:
    from gxsmith.validation.digests import other_digest

    for name, digest in given.hashes:
        function = _HASH_FUNCTIONS.get(name)
        if function and is_digest(digest, function) and (actual := other_digest(path, function, digest)):
            message = f"{quoted(written)} does not have the {name} hash that the test gives, so its upload fails"
            yield Finding(message, given.place / "hashes", hint=f"if this is the right file, write {actual}")


def _filetype_faults(given: JobValue, step: Step) -> Iterator[Finding]:
    """One finding for each datatype, among a file or the files of a collection, that the input does not take."""
    formats = [str(name).lower() for name in as_list(step.definition.get("format") or [])]
    if not formats:
        return
    places: dict[str, Place] = {}
    for file in given.walk():
        key = "filetype" if file.get("filetype") else "format"
        filetype = file.get(key)
        if file.kind == "file" and isinstance(filetype, str) and filetype not in formats and not file.get("decompress"):
            places.setdefault(filetype, file.place / key)
    for filetype, place in places.items():
        from gxsmith.tools.datatypes import accepts_datatype

        if accepts_datatype(formats, filetype) is False:
            message = f"the test gives {quoted(filetype)} data to {step.title}, which takes {listed(formats)}"
            yield Finding(message, place, step, "correct the filetype, or the input's formats", WARNING)


def _setting_faults(given: JobValue) -> Iterator[Finding]:
    for key, (wanted, noun) in _SETTING_TYPES.items():
        value = given.value.get(key)
        if value is not None and not isinstance(value, wanted) and (value or key in ("path", "contents")):
            yield Finding(f"{quoted(key)} of the file for {quoted(given.name)} must be {noun}", given.place / key)
    if isinstance(switch := given.get("decompress"), list | dict) or truth_of(switch) is None:
        yield Finding(f'"decompress" of {quoted(given.name)} must be true or false', given.place / "decompress")


def _hash_faults(given: JobValue) -> Iterator[Finding]:
    hashes = given.get("hashes")
    if not isinstance(hashes, list):
        return
    for index, entry in enumerate(hashes):
        at = given.place.join("hashes", index)
        name = str(entry.get("hash_function")) if isinstance(entry, dict) else ""
        if name not in _HASH_FUNCTIONS:
            message = f'a hash of {quoted(given.name)} needs a "hash_function": {", ".join(_HASH_FUNCTIONS)}'
            yield Finding(message, at / "hash_function", hint=suggest(name, _HASH_FUNCTIONS))
        elif not is_digest(entry.get("hash_value"), _HASH_FUNCTIONS[name]):
            digits = DIGEST_LENGTHS[_HASH_FUNCTIONS[name]]
            message = f"the {name} hash of {quoted(given.name)} must be {digits} hexadecimal digits in lower case"
            yield Finding(message, at / "hash_value")
