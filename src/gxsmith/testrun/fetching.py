"""Download the outputs of an invocation."""

import json
from collections.abc import Iterable
from pathlib import Path

from gxsmith.remote.galaxy_runs import GalaxyRuns, Invocation, Item
from gxsmith.remote.http import RemoteError
from gxsmith.submission.tests.model import Case
from gxsmith.testrun.kept import UNCHECKED_LIMIT, file_name
from gxsmith.testrun.outputs import Absent, Collection, Dataset, Names, Output, Parameter

__all__ = ["Fetcher", "output_in"]

_VALUE_TYPE = "expression.json"
_WITH_CONTENT = ("ok", "empty", "failed_metadata", "setting_metadata")
"""The states of a dataset that can be downloaded."""


class Fetcher:
    """Fetches one invocation's outputs into a folder: all that the test checks, and the rest within a limit."""

    def __init__(self, server: GalaxyRuns, invocation: Invocation, case: Case, folder: Path, is_limited: bool) -> None:
        self._server = server
        self._invocation = invocation
        self._folder = folder / "outputs"
        self._checked = {(output.name, *part.path) for output in case.outputs for part in output.walk()}
        self._bytes_left = UNCHECKED_LIMIT if is_limited else float("inf")
        self._taken: set[str] = set()

    def outputs(self, labels: Iterable[str]) -> dict[str, Output]:
        """The outputs with these labels."""
        return {label: self._output(label) for label in labels}

    def _output(self, label: str) -> Output:
        invocation = self._invocation
        if label in invocation.outputs:
            return self._dataset(self._server.dataset(invocation.outputs[label].id), (label,))
        if label in invocation.output_collections:
            return self._collection(self._server.collection(invocation.output_collections[label].id), (label,))
        if label in invocation.output_values:
            return Parameter(invocation.output_values[label], is_dataset=False)
        return Absent("not made")

    def _collection(self, collection: Item, names: Names) -> Collection:
        elements: dict[str, Output] = {}
        for element in collection.elements or ():
            identifier, inner = element.element_identifier, element.object
            if inner is None:
                elements[identifier] = Absent("not made")
            elif inner.elements is not None:
                elements[identifier] = self._collection(inner, (*names, identifier))
            else:
                whole = inner if inner.file_ext and inner.file_size is not None else self._server.dataset(inner.id)
                elements[identifier] = self._dataset(whole, (*names, identifier))
        return Collection(collection.collection_type or "", elements)

    def _dataset(self, dataset: Item, names: Names) -> Output:
        datatype, state, size = dataset.file_ext or "data", dataset.state or "", dataset.file_size or 0
        if datatype == _VALUE_TYPE and dataset.misc_blurb == "skipped":
            return Absent("skipped")
        is_checked = names in self._checked
        if state not in _WITH_CONTENT or (size > self._bytes_left and not is_checked):
            return Dataset(None, datatype, state, size)
        path = self._free_path(names, datatype)
        try:
            self._server.download(self._invocation.history_id, dataset.id, path)
        except RemoteError as error:
            if is_checked or error.status is None:
                raise
            return Dataset(None, datatype, state, size)
        if not is_checked:
            self._bytes_left -= path.stat().st_size
        return output_in(path, datatype, state)

    def _free_path(self, names: Names, datatype: str) -> Path:
        """A path that no other dataset has, also on a disk that ignores case."""
        folders = [file_name(name).replace(".", "_") for name in names[:-1]]
        stem = "/".join([*folders, file_name(names[-1])])
        name = f"{stem}.{file_name(datatype)}"
        while name.casefold() in self._taken:
            stem += f"-{len(self._taken)}"
            name = f"{stem}.{file_name(datatype)}"
        self._taken.add(name.casefold())
        return self._folder / name


def output_in(path: Path, datatype: str, state: str = "ok") -> Output:
    """A downloaded dataset, or the value in it if it is one that an expression tool made."""
    if datatype == _VALUE_TYPE:
        try:
            return Parameter(json.loads(path.read_bytes()))
        except ValueError:
            return Absent("not made")
    return Dataset(path, datatype, state, path.stat().st_size)
