"""What must hold for a merge of any two versions of a workflow.

The first byte chooses the base. Each further chunk changes one side: by an edit or, rarely, by a round through Galaxy
or by damage to one value.
"""

import json
import tempfile
import uuid
from functools import cache, lru_cache
from pathlib import Path

from choices import chooser, chunks
from document_targets import VALUES, entries_of
from gxformat2.converter import python_to_workflow
from msgspec import to_builtins

from gxsmith.diff import compare, noise
from gxsmith.document import dump_yaml, load, parse
from gxsmith.document.values import as_list
from gxsmith.edit.anchors import anchor_of
from gxsmith.errors import GxsmithError
from gxsmith.merge import merge_workflows
from gxsmith.validation import check_workflow
from gxsmith.workflow.state import meaning
from support.editing import CUT, edit, view
from support.random_edits import LABELS, any_edit

__all__ = ["merge"]

_CHUNK = 13
"""One byte for the side and the way, and enough for every choice in an edit. The kind is chosen last."""
_MOST_CHANGES = 6
_ONE_DAMAGED_IN = 16
_EXPORT = 7
_UUIDS = [str(uuid.UUID(int=number, version=4)) for number in range(1, 12)]
_INNER = {
    "class": "GalaxyWorkflow",
    "label": "Newer",
    "inputs": {"Source": {"type": "data", "uuid": _UUIDS[6]}},  # the uuid that it has in the base
    "outputs": {"Sorted": {"outputSource": "Order/out_file1"}},
    "steps": {"Order": {"tool_id": "order", "tool_version": "1.0", "in": {"input": "Source"}}},
}
_parsed = lru_cache(maxsize=256)(view)


def merge(data):
    """Sound sides obey the laws of a merge. Damaged sides give a readable file, or are refused with a reason."""
    base = chooser(data)(_bases())
    sides, is_damaged = [base, base], False
    for chunk in chunks(data[1:], _CHUNK)[:_MOST_CHANGES]:
        side, way = chunk[0] % 2, chunk[0] // 2
        if way % _ONE_DAMAGED_IN == _ONE_DAMAGED_IN - 1:
            sides[side], is_damaged = _damaged(sides[side], chunk[1:]), True
        elif way % _ONE_DAMAGED_IN == _EXPORT and not is_damaged:
            sides[side] = _exported(sides[side])
        elif not is_damaged:
            sides[side] = _edited(sides[side], _rarer_edit if way % 2 == 0 else any_edit, chunk[1:])
    if not is_damaged:
        _check_laws(base, *sides)
        return
    try:
        merged = _merged(base, *sides)
    except GxsmithError:
        return
    view(merged.text)


@lru_cache(maxsize=100_000)  # many inputs give the same two sides
def _check_laws(base, ours, theirs):
    _check_alone(base, ours)
    _check_alone(base, theirs)
    if base in (ours, theirs):
        return
    forward, backward = _merged(base, ours, theirs), _merged(base, theirs, ours, prefer="theirs")
    for merged in (forward, backward):
        assert _errors(merged.text) <= _errors(ours) | _errors(theirs), "the merge has a new error"
        assert len(set(merged.conflicts)) == len(merged.conflicts), "a conflict is listed twice"
    if any("cannot feed" in conflict.ours for conflict in (*forward.conflicts, *backward.conflicts)):
        return  # one side has made a wrong connection, which only the other side's types reveal
    assert bool(forward.conflicts) == bool(backward.conflicts), "only one order has a conflict"
    if backward.is_complete:
        assert not _differences(forward.text, backward.text), "the order matters"
    if (
        not forward.conflicts
        and _UUIDS[0] in base
        and _keeps_identities(base, ours)
        and _keeps_identities(base, theirs)
    ):
        _check_nothing_is_lost(*map(_facts, (base, ours, theirs, forward.text)))


@lru_cache(maxsize=100_000)
def _check_alone(base, side):
    assert _merged(base, side, base).text == side, "our change alone does not stay"
    merged = _merged(base, base, side)
    assert not merged.conflicts, "their change alone is a conflict"
    assert not _differences(merged.text, side), "their change alone does not come in"


def _check_nothing_is_lost(base, ours, theirs, merged):
    """Merge the facts one by one, without the product's matching of steps and outputs."""
    for key in {**base, **ours, **theirs, **merged}:
        was, one, other = base.get(key), ours.get(key), theirs.get(key)
        assert was in (one, other) or one == other, f"both sides changed a {key[0]}, and there is no conflict"
        assert merged.get(key) == (other if one == was else one), f"a {key[0]} is lost"


def _facts(text):
    """What a workflow says, as flat values. The labels in reports and rename actions are left out, as they follow."""
    facts = {}
    for level in _parsed(text).walk():
        within = level.parent and _identity(level.parent)
        facts |= {("field", within, key): value for key, value in level.metadata.items() if key != "report"}
        facts |= {("output", within, output.label): True for output in level.outputs if output.label}
        for step in level.steps:
            own = {"label": step.label, "annotation": step.annotation, "when": step.when, "kind": step.kind}
            own |= {"tool": step.tool and (step.tool.id, step.tool.version)}
            facts |= {(name, _identity(step)): value or None for name, value in own.items()}
            for noun, values in (("setting", noise.input_settings(step)), ("parameter", noise.parameters(step))):
                facts |= {(noun, _identity(step), key): meaning(value) or None for key, value in values.items()}
            for (kind, port), arguments in step.actions.items():
                facts["action", _identity(step), kind, port] = "${" in str(arguments) or arguments or True
            for link in step.connections.values():
                sources = [(_identity(one.step), one.step.subworkflow is None and one.port) for one in link.sources]
                facts["connection", _identity(step), _identity(link.inner) if link.inner else link.name] = sources
    return facts


def _keeps_identities(base, side):
    """False if a new step has no label, or is so like a removed one that it counts as that one under a new name."""
    pairs = compare(_parsed(base), _parsed(side)).pairs
    identities = {step: _identity(step) for step in _parsed(side).all_steps()}
    return all(None not in own and own == _identity(pairs.get(step, step)) for step, own in identities.items())


def _identity(step):
    return tuple(one.uuid if one.uuid in _UUIDS else one.label for one in step.path)


@cache
def _bases():
    """One workflow in gxformat2 without uuids, in gxformat2 with them, and as a .ga file."""
    plain = load(Path(__file__).with_name("merge_base.gxwf.yml"))
    marked = plain.edit()
    steps = [holder[key] for route, holder, key in entries_of(marked.data) if _is_step(route)]
    for step, identity in zip(steps, _UUIDS, strict=False):
        step["uuid"] = identity
    native = python_to_workflow(json.loads(json.dumps(marked.data)), None, None)
    return plain.text, marked.text(), json.dumps(_with_fixed_uuids(native), indent=1)


def _is_step(route):
    return route[-2:-1] in (("steps",), ("inputs",))


def _with_fixed_uuids(native):
    """The converter makes up uuids, which would make each run another one."""
    for number, (_, holder, key) in enumerate(entries_of(native), len(_UUIDS) + 1):
        if key == "uuid" and holder[key] not in _UUIDS:
            holder[key] = str(uuid.UUID(int=number, version=4))
    return native


@lru_cache(maxsize=20_000)
def _edited(text, make_edit, data):
    """The text after an edit. If the bytes choose one that cannot be made, they are tried in another order."""
    for start in range(len(data)):
        pick = chooser(data[start:] + data[:start])
        if (edited := _made(text, json.dumps(make_edit(_parsed(text), pick)))) != text:
            return edited
    return text


@lru_cache(maxsize=20_000)
def _made(text, fields):
    try:
        return edit(text, json.loads(fields)).text
    except GxsmithError:  # the choices make no well-formed edit
        return text


def _rarer_edit(workflow, pick):
    """An edit of the kinds that ``any_edit`` leaves out."""
    step = pick(list(workflow.all_steps()))
    level, feeder = step.workflow, pick(step.workflow.steps)
    anchor, other = (to_builtins(anchor_of(one, level)) for one in (step, feeder))
    label, source = pick(LABELS[-4:]), {"step": other, "port": (feeder.known_ports() or ["out_file1"])[-1]}
    outputs = [to_builtins(anchor_of(output, level)) for output in level.outputs if output.label]
    port = pick([inner.label for inner in step.subworkflow.inputs] if step.subworkflow else ["input", "extra"])
    state = pick([{}, {"choice": {"mode": "fail", "__current_case__": 0}}, {"rules": [{"from": "b"}]}, {"unit": "x"}])
    pin = {"id": step.tool.id if step.tool else "other", "version": pick(["1.0", "2.0"]), "state": step.state | state}
    return pick(
        [
            {"kind": "replace-tool", "step": anchor, "new": True, "pin": pin | {"outputs": {"out_file1": "tabular"}}},
            {"kind": "insert-step", "before": anchor, "port": "input", "label": label, "pin": CUT, "in_port": "input"},
            {"kind": "remove-input", "input": anchor},
            {"kind": "set-input", "input": anchor, "optional": True},
            {"kind": "set-input", "input": anchor, "type": "text", "default": label},
            {"kind": "set-when", "step": anchor, "when": "$(true)"},
            {"kind": "rewire", "output": pick(outputs or ["absent"]), "source": source},
            {"kind": "rewire", "step": anchor, "port": port, "source": source},
            {"kind": "rewire", "step": anchor, "port": port, "source": None},
            {"kind": "rewire", "step": anchor, "port": port, "source": [source, "Table"]},
            {"kind": "add-subworkflow", "label": label, "workflow": _INNER, "in": {"Source": source}},
            {"kind": "replace-subworkflow", "step": anchor, "workflow": _INNER},
            {"kind": "relabel", "step": anchor, "to": None},
            {"kind": "add-step", "pin": CUT, "in": {"input": source}},
            {"kind": "change-parameter", "step": "Head", "parameter": "choice|fallback", "value": label},
            {"kind": "set-metadata", "field": pick(["name", "annotation", "report"]), "value": label},
            {"kind": "add-comment", "type": "frame", "text": label, "steps": [anchor]},
            {"kind": "set-comment", "comment": "Start", "text": label},
            {"kind": "remove-comment", "comment": "Start"},
        ]
    )


@lru_cache(maxsize=2_000)
def _exported(text):
    """A .ga file with its steps numbered backwards, as Galaxy's editor may save it."""
    if not text.startswith("{"):
        return text
    native = json.loads(text)
    last = max(map(int, native["steps"]))
    for step in native["steps"].values():
        step["id"] = last - step["id"]
        for links in step.get("input_connections", {}).values():
            for link in as_list(links):
                link["id"] = last - link["id"]
    for comment in native.get("comments", []):
        comment["child_steps"] = [last - number for number in comment.get("child_steps") or []]
    native["steps"] = {str(step["id"]): step for step in reversed(native["steps"].values())}
    return json.dumps(native, indent=2)


def _damaged(text, data):
    """Remove or replace one value. A replacement is often one that stands under the same key elsewhere."""
    pick, values = chooser(data), parse(text, "side").data
    entries = list(entries_of(values))
    _, holder, key = pick(entries)
    replacements = pick([None, VALUES, [other[name] for _, other, name in entries if name == key]])
    if replacements:
        holder[key] = json.loads(json.dumps(pick(replacements)))
    else:
        del holder[key]
    return json.dumps(values, indent=1) if text.startswith("{") else dump_yaml(values)


def _merged(*texts, prefer=None):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("base", "ours", "theirs")]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return merge_workflows(*paths, prefer=prefer, dry_run=True)


def _differences(one, other):
    return [change.sentence for change in compare(_parsed(one), _parsed(other)).changes]


@lru_cache(maxsize=20_000)
def _errors(text):
    return {finding.check for finding in check_workflow(_parsed(text)) if finding.severity == "error"}
