"""Compare what ``validate`` says of a built workflow with what Galaxy made of it."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from gxsmith.validation import validate_file
from gxsmith.validation.subject import Subject


class Score(NamedTuple):
    """``shapes`` has, for each output of a good run, our shape and Galaxy's. Ours is None where we do not know."""

    errors: list
    warnings: list
    verdict: dict
    shapes: dict

    @property
    def outcome(self):
        return f"{'error' if self.errors else 'pass'}, {'ran' if self.verdict['ran'] else 'failed'}"

    @property
    def agrees(self):
        return bool(self.errors) != self.verdict["ran"]

    @property
    def wrong_shapes(self):
        return {label: pair for label, pair in self.shapes.items() if pair[0] not in (None, pair[1])}


def score(builder, verdict, toolbox):
    with tempfile.TemporaryDirectory() as folder:
        result = validate_file(builder.write(Path(folder)), toolbox)
    found = {"error": [], "warning": []}
    for finding in result.diagnostics:
        found[finding.severity].append(f"[{finding.check}] {finding.message}")
    [flow] = Subject(result.workflow, result.tests, toolbox).test_flows.values()
    seen = verdict.get("shapes", {})
    shapes = {
        output.label: (_shape(flow.of(output.source)), seen[output.label])
        for output in result.workflow.outputs
        if output.label in seen
    }
    return Score(found["error"], found["warning"], verdict, shapes)


def _shape(carried):
    """Galaxy lists the value that a tool gives among the datasets."""
    if carried.shape == "":
        return "value" if carried.is_plain else "data"
    return carried.collection_type
