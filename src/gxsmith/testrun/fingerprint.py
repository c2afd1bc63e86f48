"""What decides a test's outputs: the workflow, the job and the job's input files. The expectations do not."""

import hashlib
from pathlib import Path

import msgspec
from msgspec import Struct

from gxsmith.document.paths import path_from
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.suite import Suite

__all__ = ["Fingerprint", "fingerprint_of"]

_KEY_LENGTH = 12


class Fingerprint(Struct, frozen=True):
    """Hashes. Files go by their path from the workflow's folder."""

    workflows: dict[str, str]
    job: str
    inputs: dict[str, str]

    @property
    def key(self) -> str:
        """A short name that changes with any of the hashes."""
        return _digest(msgspec.json.encode(self, order="sorted"))[:_KEY_LENGTH]

    def change_since(self, earlier: "Fingerprint") -> str:
        """What differs, as the subject of a sentence."""
        if name := _first_difference(self.workflows, earlier.workflows):
            return f"the workflow {quoted(name)}"
        if self.job != earlier.job:
            return "the job"
        return f"the input file {quoted(_first_difference(self.inputs, earlier.inputs))}"


def fingerprint_of(suite: Suite, case: Case) -> Fingerprint:
    """The fingerprint of a test, with its input files as they are on disk now."""
    folder = suite.path.parent
    workflows = {
        path_from(folder, Path(level.document.name)): _digest(level.document.body.replace("\r\n", "\n").encode())
        for level in suite.workflow.walk()
    }
    job = sorted((given.name, repr(given.value)) for given in case.inputs)
    inputs = {path_from(folder, path): _file_digest(path) for path in suite.input_files(case)}
    return Fingerprint(workflows, _digest(repr(job).encode()), inputs)


def _first_difference(one: dict[str, str], other: dict[str, str]) -> str | None:
    return next((name for name in [*one, *other] if one.get(name) != other.get(name)), None)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise GxsmithError(f"cannot read the test data: {error.strerror}", Location(str(path))) from None
