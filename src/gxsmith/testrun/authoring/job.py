"""Turn ``--input LABEL=VALUE`` into a test's job. The workflow's input decides what a value means."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from gxsmith.errors import GxsmithError, Mistakes, quoted, suggest
from gxsmith.flow.values import choices
from gxsmith.phrases import listed
from gxsmith.testplan.jobs import parameter_entry
from gxsmith.testrun.authoring.data_files import DataFiles, is_address
from gxsmith.testrun.authoring.elements import Source, Tree, arrange, element_pattern, name_of
from gxsmith.tools.datatypes import known_datatypes
from gxsmith.workflow import Step, Workflow

__all__ = ["collection_type_of", "job_from_options", "remedy_for"]

_FILE_SETTINGS = ("filetype", "dbkey")
_LIKENESS_OF_TYPO = 80
_COLUMN_TYPES = {"int": "integer", "float": "float", "boolean": "boolean"}
_TYPES = {"integer": (int, "a whole number"), "float": (int | float, "a number"), "boolean": (bool, "true or false")}


class _Option(Struct, frozen=True):
    """``LABEL/ELEMENT:SETTING=VALUE``. A setting is one of a file, or a column of a sample sheet."""

    step: Step
    element: tuple[str, ...]
    setting: str | None
    value: str


def job_from_options(workflow: Workflow, options: Iterable[str], files: DataFiles) -> dict[str, Any]:
    """The job's entries by label. Raises with every mistake at once."""
    by_input: dict[Step, list[_Option]] = {}
    job, mistakes = {}, []
    for written in options:
        try:
            option = _parse(written, workflow)
            by_input.setdefault(option.step, []).append(option)
        except GxsmithError as error:
            mistakes.append(error)
    for step, given in by_input.items():
        try:
            job[str(step.label)] = _value(step, given) if step.kind == "parameter" else _data(step, given, files)
        except GxsmithError as error:
            mistakes.append(GxsmithError(f"{step.title}: {error.message}", hint=error.hint or remedy_for(step)))
    if mistakes:
        raise Mistakes(mistakes)
    return job


def collection_type_of(step: Step) -> str:
    """The type of collection that an input takes. Of several, the first."""
    return str(step.definition.get("collection_type") or "list").split(",")[0].strip()


def remedy_for(step: Step) -> str:
    """The option that sets an input, or what has to be done first."""
    if not step.label:
        words = f"relabel 'input={{index: {step.index}}}' to=LABEL"
        return f"give it a label first, as a test can set no other input: gxsmith edit WORKFLOW {words}"
    if step.kind == "collection":
        option = shlex.quote(f"{step.label}{element_pattern(collection_type_of(step).split(':'))}=FILE")
        if "paired" in collection_type_of(step):
            return f"--input {option} and the same with /reverse, or give a folder"
        return f"--input {option} for each dataset, or give a folder"
    value = "FILE" if step.kind == "data" else str(step.definition.get("type")).upper()
    option = f"--input {shlex.quote(f'{step.label}={value}')}"
    if allowed := choices(step.definition):
        return f"{option}, with one of {listed(allowed)}"
    return f"{option}, with true or false" if value == "BOOLEAN" else option


def _parse(written: str, workflow: Workflow) -> _Option:
    """A label may itself hold ``=``, ``/`` or ``:``, so the longest one that fits is taken."""
    inputs = {step.label: step for step in workflow.inputs if step.label}
    if "=" not in written:
        raise GxsmithError(f"--input {quoted(written)} has no value", hint="write --input 'LABEL=VALUE'")
    for label in sorted(inputs, key=len, reverse=True):
        key, equals, value = written.removeprefix(label).partition("=")
        if written.startswith(label) and equals and key[:1] in ("", "/", ":"):
            settings = [*_FILE_SETTINGS, *_columns(inputs[label])]
            setting = next((name for name in settings if key.endswith(f":{name}")), None)
            path = key.removesuffix(f":{setting}") if setting else key
            if path.startswith(":") or (":" in path and _columns(inputs[label])):
                raise GxsmithError(f"--input {quoted(written)} names no setting", hint=f"there are {listed(settings)}")
            return _Option(inputs[label], tuple(filter(None, path.split("/"))), setting, value)
    name = written.partition("=")[0]
    start = name.partition("/")[0]
    for step in workflow.inputs:
        if not step.label and start in (str(step.index), step.key):
            raise GxsmithError(f"{step.title} has no label", step.location, remedy_for(step))
    hint = suggest(start, inputs) or (f"the inputs are {listed(inputs)}" if inputs else None)
    raise GxsmithError(f"no input has the label {quoted(name)}", hint=hint)


def _columns(step: Step) -> dict[str, dict[str, Any]]:
    defined = step.definition.get("column_definitions") or ()
    return {str(column.get("name")): column for column in defined if isinstance(column, dict)}


def _value(step: Step, options: list[_Option]) -> Any:
    if any(option.element or option.setting for option in options):
        raise GxsmithError("it takes a value, which has no elements or settings")
    if len(options) > 1 and not (step.definition.get("multiple") and step.definition.get("type") == "text"):
        raise GxsmithError("it takes one value, and was given several")
    return _typed(",".join(option.value for option in options), str(step.definition.get("type")))


def _typed(written: str, type_name: str) -> Any:
    if type_name not in _TYPES:
        return written
    value = parameter_entry(type_name, written)
    kind, noun = _TYPES[type_name]
    if not isinstance(value, kind):
        raise GxsmithError(f"{quoted(written)} is not {noun}")
    return value


def _data(step: Step, options: list[_Option], files: DataFiles) -> dict[str, Any]:
    placed = [(one.element, source) for one in options if not one.setting for source in _sources(one.value, files)]
    if not placed:
        raise GxsmithError("it was given a setting, and no file")
    # For a dataset, named elements make a list, and Galaxy runs the workflow on each one.
    ranks = collection_type_of(step).split(":") if step.kind == "collection" else ["list"] * len(placed[0][0])
    tree = arrange(placed, ranks)
    settings = [option for option in options if option.setting]
    for option in settings:
        _require_element(tree, option.element)
        if option.setting == "filetype" and option.setting not in _columns(step):
            _refuse_misspelt_datatype(option.value)
    entry = _entry(step, tree, (), [option for option in settings if option.setting not in _columns(step)], files)
    if not isinstance(tree, dict):
        return entry
    rows = {"rows": {name: _row(step, name, settings) for name in tree}} if _columns(step) else {}
    return {"class": "Collection", "collection_type": ":".join(ranks)} | entry | rows


def _sources(written: str, files: DataFiles) -> Iterator[Source]:
    """The file, folder or address, or several with commas between them."""
    parts = [part.strip() for part in written.split(",")]
    if not written:
        raise GxsmithError("it was given no file")
    is_found = [is_address(part) or bool(files.find(part)) for part in parts]
    is_list = not files.find(written) and (all(is_found) if is_address(written) else any(is_found))  # URLs hold commas
    for part in parts if is_list else [written]:
        found = part if is_address(part) else files.find(part.removeprefix("file://"))
        if found is None:
            raise GxsmithError(f"there is no file {quoted(part)}", hint="give a path, or an address with https://")
        yield found


def _require_element(tree: Tree, element: tuple[str, ...]) -> None:
    for identifier in element:
        if not isinstance(tree, dict) or identifier not in tree:
            hint = suggest(identifier, tree) if isinstance(tree, dict) else None
            raise GxsmithError(f"a setting names the element {quoted('/'.join(element))}, which has no file", hint=hint)
        tree = tree[identifier]


def _refuse_misspelt_datatype(name: str) -> None:
    """A server may have datatypes of its own, so only a near miss is refused."""
    if name not in (*known_datatypes(), "auto") and (hint := suggest(name, known_datatypes(), _LIKENESS_OF_TYPO)):
        raise GxsmithError(f"Galaxy has no datatype {quoted(name)}", hint=hint)


def _entry(step: Step, tree: Tree, at: tuple[str, ...], settings: list[_Option], files: DataFiles) -> dict[str, Any]:
    if isinstance(tree, dict):
        entries = {name: _entry(step, inner, (*at, name), settings, files) for name, inner in tree.items()}
        elements = [{"class": entry["class"], "identifier": name} | entry for name, entry in entries.items()]
        return {"class": "Collection", "elements": elements}
    entry = files.entry(tree, files.datatype_for(step, name_of(tree)))
    applying = sorted((one for one in settings if at[: len(one.element)] == one.element), key=lambda one: one.element)
    return entry | {str(option.setting): option.value for option in applying}


def _row(step: Step, identifier: str, settings: list[_Option]) -> list[Any]:
    """One row of a sample sheet. A column's value may be given for one element, or for all."""
    row = []
    for name, column in _columns(step).items():
        given = {option.element[:1]: option.value for option in settings if option.setting == name}
        written = given.get((identifier,), given.get(()))
        if written is not None:
            row.append(_typed(written, _COLUMN_TYPES.get(column.get("type", ""), "text")))
        elif column.get("default_value") is not None or column.get("optional"):
            row.append(column.get("default_value"))
        else:
            message = f"the row {quoted(identifier)} has no value in the column {quoted(name)}"
            raise GxsmithError(message, hint=f"add --input '{step.label}/{identifier}:{name}=VALUE'")
        if row[-1] is not None and column.get("restrictions") and row[-1] not in column["restrictions"]:
            message = f"the column {quoted(name)} takes {listed(column['restrictions'])}, and not {quoted(row[-1])}"
            raise GxsmithError(message)
    return row
