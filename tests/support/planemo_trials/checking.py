"""Damaged test files, judged by Planemo's staging and checking code and by ``validate``.

Planemo gets the outputs of a run that went well. The mappings that it is given note which of their keys it asks for.
"""

import contextlib
import hashlib
import inspect
import io
import random
import shutil
import warnings
import zipfile
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import yaml

from gxsmith.document import Place
from gxsmith.submission.tests.terms import ASSERTIONS, COLLECTION_KEYS, COMPARISONS, FILE_KEYS
from gxsmith.validation import validate_file
from support.planemo_trials.damage import damage_values

__all__ = ["Trial", "checking_trials"]

HERE = Path(__file__).parent
WORKFLOW, TESTS = "every-check.gxwf.yml", "every-check.gxwf-tests.yml"
TABLE = b"#bird\tseen\nwren\t3\nmallard\t14\n"
KEYS = [*FILE_KEYS, *COLLECTION_KEYS, *{key: None for one in ASSERTIONS.values() for key in one.arguments}]
KEYS += "that has_text has_size expect_failure filetype format contents hashes type rows composite_data name".split()  # noqa: SIM905
WORDS = [*COMPARISONS, *"File Collection Directory list paired list:list bam tabular table.tsv mae SHA-1".split()]  # noqa: SIM905
WORDS += ["has_text", "has_line", "has_size", {"has_text": {"text": "wren"}}, {"north": {}}, {"dbkey": "hg38"}]
DESCRIPTIVE = {"class", "doc"}
"""Keys that are there for Galaxy's schema or for people."""


class Trial(NamedTuple):
    change: str
    outcome: str
    """``crash``, ``failure`` or ``pass``."""
    detail: str
    ignored: list[tuple]
    """The routes of the keys that Planemo passed over in a test that passed."""
    unreported: list[tuple]
    """Those of them that have no finding."""
    errors: set[str]
    warns_of_crash: bool
    """Whether we warn that an assertion raises an exception on an output that lacks what it looks for."""


class _Watched(dict):
    """A mapping that notes the keys that are asked for."""

    def __init__(self, items, route, asked):
        super().__init__(items)
        self.route, self.asked = route, asked

    def __getitem__(self, key):
        self.asked.add((*self.route, key))
        return super().__getitem__(key)

    def get(self, key, default=None):
        self.asked.add((*self.route, key))
        return super().get(key, default)

    def items(self):
        self.asked.update((*self.route, key) for key in self)
        return super().items()


def _watched(value, route, asked, keys):
    """A copy of a value, whose keys are added to ``keys``. Assertions and what goes to Galaxy whole are left plain."""
    if route[-1:] == ("asserts",):
        keys += _dropped_arguments(value, route)
        return value
    if route[-1:] in (("object",), ("hashes",), ("tags",), ("doc",), ("composite_data",)):
        return value
    if isinstance(value, list):
        return [_watched(item, (*route, index), asked, keys) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    keys += [(*route, key) for key in value if key not in DESCRIPTIVE]
    return _Watched({key: _watched(item, (*route, key), asked, keys) for key, item in value.items()}, route, asked)


def _dropped_arguments(asserts, route):
    """Galaxy gives an assertion's function only the arguments that its signature has."""
    from galaxy.tool_util.verify.asserts import assertion_functions

    written = []
    for index, item in enumerate(asserts) if isinstance(asserts, list) else [(None, asserts)]:
        at = route if index is None else (*route, index)
        if isinstance(item, dict) and "that" in item and index is not None:
            written.append((item["that"], item, at))
        elif isinstance(item, dict):
            written += [(name, arguments, (*at, name)) for name, arguments in item.items()]
    dropped = []
    for name, arguments, at in written:
        function = assertion_functions.get(f"assert_{name}")
        if function and isinstance(arguments, dict):
            taken = {"that", *inspect.signature(function).parameters}
            taken |= {"asserts"} if "children" in taken else set()
            dropped += [(*at, key) for key, value in arguments.items() if key not in taken and value]
            dropped += _dropped_arguments(arguments.get("asserts"), (*at, "asserts"))
    return dropped


def _write_outputs(folder):
    """The outputs of the run, as Planemo collects them."""
    import h5py
    from PIL import Image

    (folder / "table.tsv").write_bytes(TABLE)
    (folder / "other.tsv").write_bytes(TABLE.replace(b"14", b"15"))
    # Galaxy reads no setting of a comparison whose files have the same bytes.
    (folder / "windows.tsv").write_bytes(TABLE.replace(b"\n", b"\r\n"))
    (folder / "Xml").write_text('<birds><bird seen="3">wren</bird></birds>')
    (folder / "Json").write_text('{"bird": "wren", "seen": 3}')
    with zipfile.ZipFile(folder / "Zip", "w") as archive:
        archive.writestr("table.tsv", TABLE)
    with h5py.File(folder / "Hdf", "w") as file:
        file.create_group("birds")
        file.attrs["site"] = "pond"
    Image.new("L", (4, 2), 1).save(folder / "Image.png")

    def dataset(name="table.tsv"):
        return {"class": "File", "path": str(folder / name)}

    def element(name):
        return {"element_identifier": name, "element_type": "hda", "_output_object": dataset()}

    pair = {"elements": [element("forward"), element("reverse")]}
    east = {"element_identifier": "east", "element_type": "dataset_collection", "object": pair}
    outputs = {label: dataset() for label in ("Text", "Same", "Sized", "Matched")}
    outputs |= {label: dataset(label) for label in ("Xml", "Json", "Zip", "Hdf")}
    outputs |= {"Image": dataset("Image.png"), "Number": 3}
    outputs["Nested"] = {"collection_type": "list:paired", "elements": [east]}
    outputs["Flat"] = {"collection_type": "list", "elements": [element("north")]}
    return outputs


def _run_planemo(folder, tests, outputs):
    """What is wrong with the outputs. Planemo's own functions read the tests, stage the job and check."""
    import planemo.workflow_lint  # noqa: F401 (its other modules can be imported only after this one)
    from galaxy.tool_util.cwl.util import galactic_job_json
    from planemo import runnable

    def upload(target):
        for path in [getattr(target, "path", None), *(getattr(target, "composite_data", None) or ())]:
            if path and "://" not in path:
                Path(path).read_bytes()
        return {"outputs": [{"id": "1"}]}

    workflow = runnable.Runnable(str(folder / WORKFLOW), runnable.RunnableType.galaxy_workflow)
    with mock.patch.object(runnable, "yaml", SimpleNamespace(safe_load=lambda file: tests)):
        cases = runnable.cases(workflow)
    problems = []
    for case in cases:
        galactic_job_json(case._job, str(folder), upload, lambda *_, **__: {"id": "1"}, "tool")
        for label, expected in case.output_expectations.items():
            problems += case._check_output(label, outputs[label], expected) if label in outputs else ["not found"]
    return problems


def _trial(folder, tests, outputs, change):
    (folder / TESTS).write_text(yaml.dump(tests, Dumper=yaml.CSafeDumper, sort_keys=False))
    findings = [one for one in validate_file(folder / WORKFLOW).diagnostics if one.location.file.endswith(TESTS)]
    asked, keys, ignored = set(), [], []
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            problems = _run_planemo(folder, _watched(tests, (), asked, keys), outputs)
        outcome, detail = ("failure", problems[0]) if problems else ("pass", "")
    except Exception as error:
        outcome, detail = "crash", repr(error)
    if outcome == "pass":
        unasked = [route for route in keys if route not in asked]
        ignored = [route for route in unasked if not any(route[:end] in unasked for end in range(len(route)))]
    found = [finding for finding in findings if isinstance(finding.at, Place)]
    unreported = [route for route in ignored if not any(_is_about(at, route) for at in found)]
    errors = {finding.check for finding in findings if finding.severity == "error"}
    warns_of_crash = any(finding.check == "assertion-may-crash" for finding in findings)
    return Trial(change, outcome, detail, ignored, unreported, errors, warns_of_crash), findings


def _is_about(finding, key):
    """Whether a finding stands at a key, in its value or on its mapping, or refuses the job's input that has it."""
    at, key = [*map(str, finding.at.route)], [*map(str, key)]
    refuses_input = finding.severity == "error" and key[1] == "job" and at[:3] == key[:3]
    return at[: len(key)] == key or at == key[:-1] or refuses_input


def checking_trials(folder, seed, count):
    """Trials of damaged test files."""
    shutil.copy(HERE / WORKFLOW, folder)
    outputs = _write_outputs(folder)
    text = (HERE / TESTS).read_text().replace("$SHA1", f"${hashlib.sha1(TABLE).hexdigest()}")
    text = text.replace("md5: MD5", f"md5: {hashlib.md5(TABLE).hexdigest()}")
    clean, findings = _trial(folder, yaml.safe_load(text), outputs, "none")
    assert (clean.outcome, clean.detail, clean.ignored, findings) == ("pass", "", [], []), (clean, findings)
    tests = yaml.safe_load(text)
    for number in range(count):
        damaged, change = damage_values(tests, random.Random(f"{seed}/{number}"), KEYS, WORDS)
        yield _trial(folder, damaged, outputs, f"{seed}/{number} {change}")[0]
