"""Tell the two formats apart, and follow a workflow's imports without leaving its submission."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gxsmith.arguments import StrPath
from gxsmith.document import Document, Place, load
from gxsmith.document.limits import MAX_VALUES
from gxsmith.document.paths import inside
from gxsmith.document.values import items_in, list_or_empty, weight
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.workflow.format2.terms import CLASSES
from gxsmith.workflow.model import Step, Workflow
from gxsmith.workflow.native.reader import read_native

__all__ = ["Loader", "is_workflow", "load_workflow", "read_workflow"]

MAX_STEPS = 50_000
MAX_IMPORTS = 5_000
MAX_SUBWORKFLOW_DEPTH = 30

Loader = Callable[[Path], Document]


def is_workflow(data: Any) -> bool:
    """Whether a document's values claim to be a Galaxy workflow."""
    return isinstance(data, dict) and ("a_galaxy_workflow" in data or data.get("class") in CLASSES or "$graph" in data)


def load_workflow(path: StrPath, root: StrPath | None = None) -> Workflow:
    """Read a workflow file in either format. It may import files under ``root``, by default its own folder."""
    path = Path(path)
    return read_workflow(load(path), Path(root) if root else path.parent)


def read_workflow(document: Document, root: Path | None = None, loader: Loader = load) -> Workflow:
    """The view of a document. Imports are read with ``loader``, and only if there is a ``root`` to keep them in.

    Only a document that is no workflow at all is an error. Other faults of shape are listed in ``faults``.
    """
    return _ImportingReader(root, loader).document(document, None)


class _ImportingReader:
    """Reads a workflow and all that it imports, within the limits on size."""

    def __init__(self, root: Path | None, loader: Loader) -> None:
        self._root = root
        self._loader = loader
        self._documents: dict[str, Document] = {}
        self._steps = self._imported_values = self._imports = 0

    def document(self, document: Document, parent: Step | None) -> Workflow:
        data = document.data
        if isinstance(data, dict) and "$graph" in data:
            return self._graph_entry(document, "main", parent)
        steps = data.get("steps") if isinstance(data, dict) else None
        if not (is_workflow(data) or isinstance(steps, dict | list)) or data.get("class") not in (None, *CLASSES):
            hint = 'a .ga file holds "a_galaxy_workflow", and gxformat2 holds "class: GalaxyWorkflow"'
            raise GxsmithError("this is not a Galaxy workflow", document.locate(("class",)), hint)
        self._count_against_limits(data, document, parent)
        if "a_galaxy_workflow" in data or ("class" not in data and "format-version" in data):
            return read_native(data, Place(document), self._import, parent)
        return self._format2(data, Place(document), parent)

    def _format2(self, raw: dict[str, Any], place: Place, parent: Step | None) -> Workflow:
        from gxsmith.workflow.format2.reader import read_format2  # a job on .ga files does without it

        return read_format2(raw, place, self._import, parent)

    def _graph_entry(self, document: Document, name: str, parent: Step | None) -> Workflow:
        entries = document.get(("$graph",))
        for index, entry in enumerate(list_or_empty(entries)):
            if isinstance(entry, dict) and entry.get("id") == name:
                self._count_against_limits(entry, document, parent)
                return self._format2(entry, Place(document, ("$graph", index)), parent)
        raise GxsmithError(f'"$graph" has no workflow with the id {quoted(name)}', Location(document.name))

    def _listed_subworkflow(self, name: str, step: Step) -> Workflow:
        """A .ga file may hold a subworkflow once, under ``subworkflows``, for several steps to use."""
        place = step.workflow.at().join("subworkflows", name)
        if not isinstance(place.value, dict):
            raise GxsmithError(f'"subworkflows" has no workflow {quoted(name)}')
        self._count_against_limits(place.value, place.document, step)
        return read_native(place.value, place, self._import, step)

    def _import(self, reference: str, step: Step) -> Workflow:
        if any(outer.reference == reference and _same_file(outer, step) for outer in step.path[:-1]):
            raise GxsmithError("it imports itself")
        if len(step.path) > MAX_SUBWORKFLOW_DEPTH:
            raise GxsmithError(f"subworkflows nest deeper than the limit of {MAX_SUBWORKFLOW_DEPTH}")
        self._imports += 1
        if self._imports > MAX_IMPORTS or self._imported_values > MAX_VALUES:
            raise GxsmithError(f"imports pass the limit of {MAX_IMPORTS:,} workflows or {MAX_VALUES:,} values")
        document = step.workflow.document
        if step.workflow.format == "ga":
            return self._listed_subworkflow(reference[1:], step)
        if reference.startswith("#"):
            return self._graph_entry(document, reference[1:], step)
        return self.document(self._file(reference, Path(document.name).parent), step)

    def _count_against_limits(self, raw: dict[str, Any], document: Document, parent: Step | None) -> None:
        """Count a workflow against the limits before it is read. A few aliases or imports can stand for very much."""
        self._imported_values += weight(raw) if parent else 0
        workflows = [raw]
        for workflow in workflows:
            for key in ("inputs", "steps"):
                steps = items_in(workflow.get(key))
                self._steps += len(steps)
                inner = (step.get("subworkflow") or step.get("run") for step in steps if type(step) is dict)
                workflows += [one for one in inner if type(one) is dict]
            if self._steps > MAX_STEPS:
                raise GxsmithError(f"there are more than the limit of {MAX_STEPS:,} steps", Location(document.name))

    def _file(self, reference: str, folder: Path) -> Document:
        if self._root is None:
            raise GxsmithError("its folder is not at hand")
        path = inside(self._root, reference, folder)
        if path is None:
            raise GxsmithError("it lies outside the submission's folder")
        real = os.path.realpath(path)
        if real not in self._documents:
            self._documents[real] = self._loader(path)
        return self._documents[real]


def _same_file(one: Step, other: Step) -> bool:
    return one.workflow.document is other.workflow.document
