"""Build small .ga workflows on Galaxy's stock tools, a line for each step."""

import json
from typing import NamedTuple

ZIP, UNZIP, EXTRACT = "__ZIP_COLLECTION__", "__UNZIP_COLLECTION__", "__EXTRACT_DATASET__"
BUILD_LIST, FLATTEN, MERGE, SORT = "__BUILD_LIST__", "__FLATTEN__", "__MERGE_COLLECTION__", "__SORTLIST__"
FILTER_FAILED, FILTER_NULL = "__FILTER_FAILED_DATASETS__", "__FILTER_NULL__"
DUPLICATE, SPLIT_PAIRS = "__DUPLICATE_FILE_TO_COLLECTION__", "__SPLIT_PAIRED_AND_UNPAIRED__"
CROSS, HEAD, READ_VALUE = "__CROSS_PRODUCT_NESTED__", "Show beginning1", "param_value_from_file"

WHEN = "$(inputs.when)"
VALUE_TYPES = ("text", "integer", "float", "boolean")
OMITTED = object()


class StockTool(NamedTuple):
    """A tool's version, a value for each parameter that takes no data, and its outputs."""

    version: str
    state: dict
    ports: tuple = ("output",)


TOOLS = {
    ZIP: StockTool("1.0.0", {}),
    UNZIP: StockTool("1.0.0", {}, ("forward", "reverse")),
    EXTRACT: StockTool("1.0.2", {"which": {"which_dataset": "first"}}),
    BUILD_LIST: StockTool("1.2.0", {"datasets": [{"id_cond": {"id_select": "idx"}}] * 2}),
    FLATTEN: StockTool("1.0.0", {"join_identifier": "_"}),
    MERGE: StockTool("1.0.0", {"inputs": [{}, {}], "advanced": {"conflict": {"duplicate_options": "keep_first"}}}),
    SORT: StockTool("1.0.0", {"sort_type": {"sort_type": "alpha"}}),
    FILTER_FAILED: StockTool("1.1.0", {"replacement": None}),
    FILTER_NULL: StockTool("1.1.0", {"replacement": None}),
    DUPLICATE: StockTool("1.0.0", {"number": "2", "element_identifier": "copy"}),
    SPLIT_PAIRS: StockTool("1.0.0", {}, ("output_unpaired", "output_paired")),
    CROSS: StockTool("1.0.0", {}, ("output_a", "output_b")),
    HEAD: StockTool("1.0.2", {"lineNum": "1", "header": False}, ("out_file1",)),
    READ_VALUE: StockTool("0.1.0", {"param_type": "boolean", "remove_newlines": True}, ("boolean_param",)),
}


class Port(NamedTuple):
    """An output of a step."""

    step: int
    name: str = "output"


class Builder:
    """A workflow, and the job of its one test. Each method adds a step and returns its first port.

    Every port of a step is a workflow output, labelled like ``3 output``. In ``job``, an input of data has its shape:
    ``data`` or a collection type.
    """

    def __init__(self):
        self.steps = {}
        self.job = {}

    def input(self, kind, given=None, **settings):
        """``kind`` is data, a collection type or a value's type. The job gives it data of that kind, or ``given``."""
        label = f"in{len(self.steps)}"
        if kind in VALUE_TYPES:
            step_type, state = "parameter_input", {"parameter_type": kind}
            if given is not None and given is not OMITTED:
                self.job[label] = {"value": given}
        else:
            step_type = "data_input" if kind == "data" else "data_collection_input"
            state = {} if kind == "data" else {"collection_type": kind}
            if given is not OMITTED:
                self.job[label] = {"shape": given or kind}
        return self._add(step_type, {}, (), label=label, tool_state=json.dumps({"optional": False} | state | settings))

    def tool(self, tool_id, sources, state=None, when=None, **fields):
        """``state`` takes the place of the usual one. ``when`` is a port, or a port and an expression."""
        tool = TOOLS.get(tool_id, StockTool(None, {}))
        tool_state = json.dumps(tool.state if state is None else state)
        ports = fields.pop("ports", tool.ports)
        fields = {"tool_id": tool_id, "tool_version": tool.version, "tool_state": tool_state} | fields
        return self._add("tool", sources, ports, when, **fields)

    def pick(self, mode, *sources, when=None):
        named = {f"input_{number}": source for number, source in enumerate(sources)}
        state = json.dumps({"mode": mode, "num_inputs": len(sources)})
        return self._add("pick_value", named, ("output",), when, tool_state=state)

    def subworkflow(self, inner, *sources, when=None, **fields):
        """The sources feed the inner inputs in their order. None leaves an input unconnected."""
        labels = [step["label"] for step in inner.steps.values() if step["type"].endswith("_input")]
        named = {label: source for label, source in zip(labels, sources, strict=False) if source}
        port = self._add("subworkflow", named, inner.output_labels(), when, subworkflow=inner.document(), **fields)
        for name in named:
            self.steps[str(port.step)]["input_connections"][name][0]["input_subworkflow_step_id"] = int(name[2:])
        return port

    def output_labels(self):
        """The last step's come first."""
        return [output["label"] for step in reversed(self.steps.values()) for output in step["workflow_outputs"]]

    def document(self):
        header = {"a_galaxy_workflow": "true", "format-version": "0.1", "name": "Built", "annotation": ""}
        return header | {"steps": self.steps}

    def tests(self):
        """The job as a test file."""
        job = {
            label: given["value"] if "value" in given else _data(given["shape"]) for label, given in self.job.items()
        }
        return [{"doc": "The run.", "job": job, "outputs": {}}]

    def write(self, folder, with_tests=True):
        """Save the workflow, and return its path."""
        (folder / "built.ga").write_text(json.dumps(self.document(), indent=2))
        if with_tests:
            (folder / "built-tests.yml").write_text(json.dumps(self.tests(), indent=2))
            (folder / "word.txt").write_text("true\n")
        return folder / "built.ga"

    def _add(self, step_type, sources, ports, when=None, **fields):
        number = len(self.steps)
        if when:
            source, fields["when"] = (when, WHEN) if isinstance(when, Port) else when
            sources = sources | {"when": source}
        self.steps[str(number)] = {
            "id": number,
            "type": step_type,
            "label": f"s{number}",
            "annotation": "",
            "input_connections": {name: _connections(source) for name, source in sources.items() if source},
            "workflow_outputs": [{"output_name": port, "label": f"{number} {port}"} for port in ports],
            **fields,
        }
        return Port(number, *ports[:1])


def element_names(rank):
    """Every collection has two elements. A list's are named as Galaxy's Build list tool names them."""
    return ("forward", "reverse") if rank.startswith("paired") else ("0", "1")


def _connections(sources):
    return [{"id": port.step, "output_name": port.name} for port in (sources if type(sources) is list else [sources])]


def _data(shape):
    if shape in ("data", ""):
        return {"class": "File", "path": "word.txt", "filetype": "txt"}
    rank, _, inner = shape.partition(":")
    elements = [{"identifier": name, **_data(inner)} for name in element_names(rank)]
    return {"class": "Collection", "collection_type": shape, "elements": elements}
