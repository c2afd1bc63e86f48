"""Make edits in memory, and see which lines they change."""

import difflib
import json
from pathlib import Path

from gxformat2.converter import python_to_workflow

from gxsmith.changesets import parse_changeset
from gxsmith.diff import compare
from gxsmith.document import dump_yaml, parse
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.workflow import read_workflow
from gxsmith.workflow.revision import Revision

EXAMPLES = Path(__file__).parents[2] / "examples"
WORKFLOWS = {
    "ga": EXAMPLES / "top-species" / "top-species.ga",
    "gxformat2": EXAMPLES / "top-species-lab" / "top-species.gxwf.yml",
}
CUT = {
    "id": "Cut1",
    "version": "1.0.2",
    "state": {"columnList": "c1", "delimiter": "T", "input": {"__class__": "ConnectedValue"}},
    "outputs": {"out_file1": "tabular"},
}


def changeset_text(*edits):
    """Edits are mappings, or YAML flow mappings without their braces."""
    texts = [json.dumps(edit, ensure_ascii=False) if isinstance(edit, dict) else f"{{{edit}}}" for edit in edits]
    return "changeset: 1\nedits:\n" + "".join(f"  - {text}\n" for text in texts)


def write_changeset(folder, *edits):
    path = folder / "changes.yml"
    path.write_text(changeset_text(*edits), encoding="utf-8")
    return path


def text_of(source):
    return source.read_bytes().decode() if isinstance(source, Path) else source


def edit(source, *edits, **options):
    """The engine's result for a workflow's file or text."""
    document = parse(text_of(source), str(source) if isinstance(source, Path) else "workflow")
    return edit_workflow(Revision(document), parse_changeset(changeset_text(*edits)), **options)


def made(source, *edits, **options):
    """The same, for edits that must all be made."""
    edited = edit(source, *edits, **options)
    assert [outcome.reason for outcome in edited.blocked] == []
    return edited


def view(text):
    return read_workflow(parse(text, "workflow"))


def differences(one, other, toolbox=None):
    """What `diff` says of two texts, a sentence for each change."""
    return [change.sentence for change in compare(view(one), view(other), toolbox).changes]


def step(workflow, label):
    [found] = [each for each in workflow.all_steps() if each.label == label]
    return found


def wiring(workflow, label):
    """A step's connections, as ``{name: ["label/port"]}``."""
    links = step(workflow, label).connections
    return {name: [f"{source.step.label}/{source.port}" for source in link.sources] for name, link in links.items()}


def changed_lines(old, new):
    """The removed and added lines, with their signs and without their indentation."""
    lines = list(difflib.unified_diff(text_of(old).splitlines(), text_of(new).splitlines(), n=0))[2:]
    return [line[0] + line[1:].strip() for line in lines if not line.startswith("@@")]


def as_native(text):
    """A gxformat2 text as gxformat2 itself converts it."""
    return json.dumps(python_to_workflow(json.loads(json.dumps(parse(text, "workflow").data))), indent=4)


def chain(length, **more):
    """A gxformat2 workflow of steps in a row."""
    steps = {
        f"S{n}": {"tool_id": "cat1", "tool_version": "1.0.0", "in": {"input1": f"S{n - 1}/out_file1" if n else "In"}}
        for n in range(length)
    }
    return dump_yaml({"class": "GalaxyWorkflow", "inputs": {"In": "data"}, "outputs": {}, "steps": steps} | more)
