"""Take a test's job from a finished run of the workflow on a Galaxy server."""

from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from msgspec import Struct

from gxsmith.errors import GxsmithError, quoted
from gxsmith.patterns import lazy_regex
from gxsmith.remote.downloads import Downloader
from gxsmith.remote.galaxy import GalaxyServer
from gxsmith.remote.galaxy_runs import SCHEDULED
from gxsmith.testplan.jobs import parameter_entry
from gxsmith.testrun.authoring.data_files import DataFiles
from gxsmith.testrun.kept import file_name
from gxsmith.workflow import Step, Workflow

__all__ = ["InvocationAddress", "job_from_invocation"]

_LARGEST_DOWNLOAD = 100_000_000  # bytes of one dataset
_ID = lazy_regex(r"(?:^|invocations/)([0-9a-f]{16,})(?:[/?#]|$)")  # f2db41e1fa331b3e, or the address of its page


class InvocationAddress(Struct, frozen=True):
    """A run on a Galaxy server. ``id`` may also be the address of its page; only ``galaxy_url`` is contacted."""

    galaxy_url: str
    key: str | None
    id: str


class _Input(Struct):
    label: str | None = None
    id: str = ""
    src: str = ""
    parameter_value: Any = None


class _Run(Struct):
    state: str
    inputs: dict[str, _Input] = {}
    input_step_parameters: dict[str, _Input] = {}


class _Origin(Struct):
    source_uri: str | None = None


class _Dataset(Struct):
    name: str | None = None
    extension: str = "data"
    state: str = ""
    purged: bool = False
    file_size: int | None = None
    genome_build: str | None = None
    tags: list[str] = []
    sources: list[_Origin] = []


class _Unusable(Exception):
    """The message says why an input cannot be taken."""


def job_from_invocation(
    invocation: InvocationAddress, workflow: Workflow, given: Collection[str], files: DataFiles, scratch: Path
) -> tuple[dict[str, Any], list[str]]:
    """The job's entries but for the labels in ``given``, and a note on each input that could not be taken.

    Datasets are downloaded into ``scratch``, unless Galaxy knows a public address for them.
    """
    found = _ID.search(invocation.id.strip())
    if found is None:
        hint = "give its id, or the address of its page, which has /workflows/invocations/ in it"
        raise GxsmithError(f"{quoted(invocation.id)} names no invocation", hint=hint)
    key = (invocation.key or "").strip()
    with (
        closing(GalaxyServer(invocation.galaxy_url, key)) as server,
        closing(Downloader(server.url, {"x-api-key": key} if key else {})) as downloader,
    ):
        run: _Run = server.get(f"/api/invocations/{found[1]}", _Run)
        if run.state not in SCHEDULED:
            raise GxsmithError(f"the invocation is in the state {quoted(run.state)}, and has not run to its end")
        return _Reader(server, downloader, files, scratch).job(run, workflow, given)


class _Reader(Struct):
    server: GalaxyServer
    downloader: Downloader
    files: DataFiles
    scratch: Path

    def job(self, run: _Run, workflow: Workflow, given: Collection[str]) -> tuple[dict[str, Any], list[str]]:
        inputs = {step.label: step for step in workflow.inputs if step.label}
        job, notes = {}, []
        for used in (*run.inputs.values(), *run.input_step_parameters.values()):
            if used.label in given:
                continue
            try:
                if used.label not in inputs:
                    raise _Unusable("this workflow has no input with that label")
                if (entry := self._entry(used, inputs[used.label])) is not None:
                    job[used.label] = entry
            except _Unusable as reason:
                notes.append(f"the invocation's input {quoted(used.label or '')} was not taken: {reason}")
        return job, notes

    def _entry(self, used: _Input, step: Step) -> Any:
        if bool(used.src) == (step.kind == "parameter"):
            raise _Unusable("this workflow's input is of another kind")
        if used.src == "hda":
            return self._file(used.id)
        if used.src:
            path = f"/api/dataset_collections/{quote(used.id, safe='')}"
            return self._collection(self.server.get(path, dict[str, Any]))
        value = used.parameter_value
        if isinstance(value, dict):  # Galaxy's note that an optional parameter was left out
            return None
        if isinstance(value, list):
            return ",".join(map(str, value))
        return value if step.definition.get("type") == "text" else parameter_entry(step.definition["type"], value)

    def _collection(self, collection: dict[str, Any], is_element: bool = False) -> dict[str, Any]:
        elements, rows = [], {}
        for element in collection.get("elements") or ():
            identifier, inner = str(element.get("element_identifier")), element.get("object") or {}
            if "elements" in inner:
                entry = self._collection(inner, is_element=True)
            else:
                entry = self._file(str(inner.get("id")))
            elements.append({"class": entry["class"], "identifier": identifier} | entry)
            if element.get("columns"):
                rows[identifier] = element["columns"]
        typed = {} if is_element else {"collection_type": collection.get("collection_type")}
        return {"class": "Collection", **typed, "elements": elements, **({"rows": rows} if rows else {})}

    def _file(self, dataset_id: str) -> dict[str, Any]:
        path = f"/api/datasets/{quote(dataset_id, safe='')}"
        dataset: _Dataset = self.server.get(path, _Dataset)
        address = next((one.source_uri for one in dataset.sources if _is_public(one.source_uri or "")), None)
        entry = self.files.entry(address or self._download(path, dataset), dataset.extension)
        if dataset.genome_build not in (None, "?"):
            entry["dbkey"] = dataset.genome_build
        return entry | ({"tags": dataset.tags} if dataset.tags else {})

    def _download(self, path: str, dataset: _Dataset) -> Path:
        title = f"the dataset {quoted(dataset.name)}"
        if dataset.purged or dataset.state != "ok":
            raise _Unusable(f"{title} is {'purged' if dataset.purged else f'in the state {quoted(dataset.state)}'}")
        if (dataset.file_size or 0) > _LARGEST_DOWNLOAD:
            raise _Unusable(f"{title} has more than {_LARGEST_DOWNLOAD:,} bytes, which is too much for a test")
        if self.server.get(f"{path}/extra_files", list[Any]):
            raise _Unusable(f"{title} is made of several files")
        name = file_name(dataset.name or "")
        if not Path(name).suffix:
            name += f".{file_name(dataset.extension)}"
        target = self.scratch / file_name(path) / name
        self.downloader.save(f"{self.server.url}{path}/display?raw=true", target)
        return target


def _is_public(address: str) -> bool:
    """An address with a user name or a query may hold a secret, which must not get into a test file."""
    parts = urlsplit(address)
    is_plain = "@" not in parts.netloc and parts.query in ("", "download=1")
    return parts.scheme in ("http", "https", "ftp") and is_plain
