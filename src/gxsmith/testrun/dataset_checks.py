"""Run each assertion, checksum and comparison of one dataset through Galaxy's own ``verify``."""

import hashlib
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

from gxsmith.document import Route
from gxsmith.errors import quoted
from gxsmith.foundry.files.planemo_report import shortened
from gxsmith.phrases import cause_of, counted
from gxsmith.remote.downloads import download
from gxsmith.submission.tests.terms import EXPECTED_FILE_KEYS, NESTING_KEYS
from gxsmith.testrun.excerpts import diff_in, first_lines
from gxsmith.testrun.failed_check import INVALID, FailedCheck
from gxsmith.testrun.galaxy_verify import verify_module

__all__ = ["ExpectedFiles", "check_dataset"]

_OWN_CHECKS = ("asserts", "assert_list", "md5", "checksum", "object")
"""The keys of an expectation that are checks by themselves, and not settings of the comparison with a file."""
_FOUND = re.compile(r" found (\d+)$")
"""As in "Expected 4+-0 lines in the output found 3"."""
_QUOTED_OUTPUT = re.compile(r" in output \('.*'\)(?=( found \d+)?$)", re.DOTALL)
"""As in "Expected text 'zebra' in output ('the whole dataset')"."""
_FOUND_CHECKSUM = re.compile(r"Output checksum \[(\w+)\]")
"""As in "Output checksum [d41d8cd9] does not match expected [...]"."""
_PREAMBLE = re.compile(r"\A different than expected.*\n(\( .* v\. .* \)\n)?")
"""As in " different than expected, difference (using diff):", and a line that names the two files."""
_SIZES = re.compile(r"\AFiles .*=(\d+)b but .*=(\d+)b - ")
"""As in "Files a.txt=10b but /tmp/b.txt=20b - compare by size (delta=5) failed"."""


class ExpectedFiles(Struct, frozen=True):
    """Where the files to compare with are: a test file's folder, and one for those that are named by an address."""

    folder: Path
    downloads: Path | None = None


def check_dataset(expected: dict[Any, Any], path: Path, files: ExpectedFiles) -> Iterator[FailedCheck]:
    """Every check that a dataset fails, in the order in which Galaxy tries them."""
    dataset = _Dataset(path, expected)
    yield from dataset.check_assertions()
    yield from dataset.check_checksum()
    yield from dataset.check_object()
    yield from dataset.check_comparison(files)


class _Dataset:
    def __init__(self, path: Path, expected: dict[Any, Any]) -> None:
        self._path = path
        self._expected = expected

    @cached_property
    def _content(self) -> bytes:
        return self._path.read_bytes()

    @cached_property
    def _first_lines(self) -> list[str]:
        return first_lines(self._path, decompress=bool(self._expected.get("decompress")))

    def check_assertions(self) -> Iterator[FailedCheck]:
        written = self._expected.get("asserts") or []
        if not isinstance(written, dict | list):
            yield FailedCheck(("asserts",), '"asserts" must be a mapping or a list', INVALID)
            return
        for key, item in _assertions(written):
            route = ("asserts", key)
            try:
                described = _described(item)
                settings = {"assert_list": [described], "decompress": self._expected.get("decompress", False)}
                complaint = self._verify(settings)
            except Exception as error:  # Galaxy's assertions raise whatever a wrong argument or content leads to
                yield _cannot_evaluate(route, error)
                continue
            if complaint is not None:
                yield self._failed_assertion(route, described, complaint)

    def check_checksum(self) -> Iterator[FailedCheck]:
        key = "md5" if self._expected.get("md5") is not None else "checksum"
        if (checksum := self._expected.get(key)) is None:
            return
        try:
            complaint = self._verify({key: checksum})
        except Exception as error:
            yield _cannot_evaluate((key,), error)
            return
        if complaint is not None:
            algorithm, dollar, _ = str(checksum).rpartition("$")
            digest = _FOUND_CHECKSUM.search(complaint)
            found = algorithm + dollar + digest[1] if digest else None
            message = "it has another checksum"
            yield FailedCheck((key,), message, expected=str(checksum), found=found, excerpt=self._first_lines)

    def check_object(self) -> Iterator[FailedCheck]:
        if "object" not in self._expected:
            return
        try:
            complaint = self._verify({"object": self._expected["object"]})
        except Exception as error:
            yield _cannot_evaluate(("object",), error)
            return
        if complaint is not None:
            expected = shortened(quoted(self._expected["object"]))
            yield FailedCheck(("object",), "it holds another JSON value", expected=expected, excerpt=self._first_lines)

    def check_comparison(self, files: ExpectedFiles) -> Iterator[FailedCheck]:
        key = next((key for key in EXPECTED_FILE_KEYS if self._expected.get(key) is not None), None)
        if key is None or (key == "location" and not self._expected[key]):
            return
        if "object" in self._expected:
            yield FailedCheck((key,), f'{quoted(key)} cannot be used together with "object"', INVALID)
            return
        written = self._expected[key]
        settings = {name: value for name, value in self._expected.items() if name not in _OWN_CHECKS}
        with TemporaryDirectory(prefix="gxsmith-") as scratch:
            if key == "location" and str(written).startswith(("http://", "https://")):
                other = _downloaded(written, files.downloads or Path(scratch))
            else:
                other = files.folder / str(written).removeprefix("file://" if key == "location" else "")
            try:
                complaint = self._verify(settings, other)
            except Exception as error:
                yield _cannot_evaluate((key,), error)
                return
            if complaint is not None:
                yield self._failed_comparison(key, other, complaint)

    def _verify(self, attributes: dict[str, Any], other: Path | None = None) -> str | None:
        """Galaxy's complaint, or None if the check holds."""
        try:
            verify_module().verify("", self._content, attributes, other and str(other), get_filename=str)
        except AssertionError as error:
            return _PREAMBLE.sub("", str(error))
        return None

    def _failed_assertion(self, route: Route, described: dict[str, Any], complaint: str) -> FailedCheck:
        complaint = _QUOTED_OUTPUT.sub(" in the output", complaint)
        arguments = described["attributes"].items()
        expected = ", ".join(f"{name}: {quoted(value)}" for name, value in arguments if name != "that")
        number = _FOUND.search(complaint)
        if number:
            found = number[1]
            complaint = f"{complaint[: number.start()]}, found {found}"
        elif complaint.startswith(("Did not expect", "Output file contains unexpected")):
            found = "a match"
        elif complaint.endswith(" in the output"):
            found = "no match"
        else:
            found = None
        message = f"{described['tag']}: {shortened(complaint)}"
        return FailedCheck(route, message, expected=shortened(expected) or None, found=found, excerpt=self._first_lines)

    def _failed_comparison(self, key: str, other: Path, complaint: str) -> FailedCheck:
        name = quoted(self._expected[key])
        diff = diff_in(complaint)
        message = f"it differs from {name}"
        if not diff:
            cause = _SIZES.sub("", complaint).partition("\nHistory Data")[0]
            message += f" (compare: {self._expected.get('compare', 'diff')}): {shortened(cause)}"
        expected = f"{name}, {counted(other.stat().st_size, 'byte')}"
        found = counted(len(self._content), "byte")
        return FailedCheck((key,), message, expected=expected, found=found, excerpt=diff or self._first_lines)


def _assertions(written: dict[Any, Any] | list[Any]) -> list[tuple[Any, Any]]:
    """Each assertion's key or index, with the assertion as a list item."""
    if isinstance(written, dict):
        return [(name, {name: arguments}) for name, arguments in written.items()]
    return list(enumerate(written))


def _described(item: Any) -> dict[str, Any]:
    """A list item in the form that Galaxy evaluates. Of several names in one item, the last takes all arguments."""
    attributes: dict[str, Any] = {}
    if "that" in item:
        attributes.update(item)
    else:
        for name, arguments in item.items():
            if not isinstance(arguments, dict):
                raise TypeError(f"{quoted(name)} must hold a mapping of arguments")
            attributes.update({"that": name, **arguments})
    nested = [attributes.pop(key) for key in NESTING_KEYS if key in attributes]
    children = nested[0] if nested else []
    if children:
        children = [_described(child) for _, child in _assertions(children)]
    return {"tag": attributes["that"], "attributes": attributes, "children": children}


def _downloaded(url: str, folder: Path) -> Path:
    path = folder / hashlib.sha256(url.encode()).hexdigest()
    if not path.exists():
        download(url, path)
    return path


def _cannot_evaluate(route: Route, error: Exception) -> FailedCheck:
    return FailedCheck(route, f"Galaxy cannot evaluate this check: {cause_of(error)}", INVALID)
