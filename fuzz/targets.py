"""What must hold for any bytes. Each target raises when it does not, and needs no fuzzer to run."""

import json
import random
import re
import tempfile
from pathlib import Path

import yaml

from gxsmith.changesets import parse_changeset
from gxsmith.diff import compare
from gxsmith.document import parse
from gxsmith.document.values import same
from gxsmith.errors import GxsmithError
from gxsmith.merge import merge_workflows
from gxsmith.workflow import load_workflow, read_workflow

__all__ = ["TARGETS"]

_TEXTS = ("x", "two words", "no", "0.10", "a: b", "a #b", " x", "é\n", "a\nb\n", "it's", '"', "", "[x, y]", "😀")
_VALUES = (*_TEXTS, None, True, 7, 1.5, [], {}, ["x"], {"k": "v"}, [{"k": 1, "j": ["a\nb"]}])
_EXAMPLES = Path(__file__).parents[1] / "examples"
_BASES = (_EXAMPLES / "top-species" / "top-species.ga", _EXAMPLES / "top-species-lab" / "top-species.gxwf.yml")
_MOST_CHANGES = 6
_TAB_IN_MARGIN = re.compile(r"[\r\n] +\t")  # YAML allows one only after certain values


class _Peer(yaml.CSafeLoader):
    """PyYAML's own reading, with dates left as text."""


for _tag in ("timestamp", "value", "yaml", "merge"):
    _Peer.add_constructor(f"tag:yaml.org,2002:{_tag}", _Peer.construct_yaml_str)


def _document(data):
    try:
        return parse(data.decode(), "fuzzed")
    except (UnicodeDecodeError, GxsmithError):
        return None


def _peer_reading(text):
    text = text.removeprefix("\ufeff")
    try:
        return json.loads(text) if text.lstrip().startswith(("[", "{")) else yaml.load(text, _Peer)
    except ValueError:
        return yaml.load(text, _Peer)


def _entries(value, route=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*route, key), value, key
        yield from _entries(item, (*route, key))


def spans(data):
    """Every value has a line inside the file, and is spelt in a way that reads as that value."""
    if not (document := _document(data)):
        return
    lines = len(document.body.splitlines()) + 1
    for route, holder, key in list(_entries(document.data))[:200]:
        assert 1 <= document.locate(route).line <= lines
        assert 1 <= document.locate((*route, "k", 0)).line <= lines
        if type(holder[key]) in (int, bool) and key == key and "!" not in document.body:
            assert same(yaml.load(document.written(route), _Peer), holder[key]), route
    for repeat in document.repeated_keys():
        assert repeat.at.line <= repeat.overridden_at.line


def patcher(data):
    """Any edits can be written, and another parser reads them back. The first four bytes choose the edits."""
    document = _document(data[4:])
    if not document or not isinstance(document.data, dict | list) or not document.data:
        return
    if document.body.count("<<") > 1:
        return  # of two merge keys in one mapping, gxsmith applies both and PyYAML 6.0.5 only the last
    try:
        _peer_reading(document.text)
    except yaml.YAMLError:
        return
    chance, copy = random.Random(data[:4]), document.edit()
    for _ in range(chance.randint(1, 3)):
        if entries := list(_entries(copy.data)):
            _change(copy, *chance.choice(entries)[1:], chance)
    try:
        assert same(_peer_reading(copy.text()), copy.data)
    except GxsmithError:
        if not _has_half_an_entry(document) and not _TAB_IN_MARGIN.search(document.body):
            raise


def _has_half_an_entry(document):
    """Beside an empty key, or a key with no colon, a change may be refused."""
    keys = [key for _, holder, key in _entries(document.data) if isinstance(holder, dict)]
    colons = sum(isinstance(token, yaml.ValueToken) for token in yaml.scan(document.body, _Peer))
    nodes, seen, entries = [yaml.compose(document.body, _Peer)], set(), 0
    for node in nodes:
        if isinstance(node, yaml.CollectionNode) and id(node) not in seen:
            seen.add(id(node))
            is_mapping = isinstance(node, yaml.MappingNode)
            entries += len(node.value) * is_mapping
            nodes += [item for _, item in node.value] if is_mapping else node.value
    return None in keys or colons < entries


def _change(copy, holder, key, chance):
    value, name = json.loads(json.dumps(chance.choice(_VALUES))), chance.choice(_TEXTS)
    action = chance.choice(("set", "extend", "remove", "add", "rename"))
    if action == "remove":
        del holder[key]
    elif action == "extend" and isinstance(holder[key], str):
        at = chance.randint(0, len(holder[key]))
        holder[key] = holder[key][:at] + name + holder[key][at + 1 :]
    elif action in ("set", "extend"):
        holder[key] = value
    elif isinstance(holder, list):
        holder.insert(key + chance.randint(0, 1), value)
    elif action == "add":
        holder[name] = value
    elif name not in holder and key == key:
        copy.rename(holder, key, name)


def markdown(data):
    """Each entry is an edit or says why not, and the edits can be written as YAML and read again."""
    try:
        changeset = parse_changeset(data.decode(), "fuzzed.md")
    except (UnicodeDecodeError, GxsmithError):
        return
    assert all(bool(entry.edit) != bool(entry.problem) for entry in changeset.entries)
    again = parse_changeset(changeset.to_yaml())
    assert [entry.kind for entry in again.entries] == [entry.kind for entry in changeset.entries if entry.edit]


def merge(data):
    """Two damaged copies of a workflow merge into a readable one, or are refused with a reason.

    The first byte chooses the base and the side to prefer. Each further four bytes make one change in one copy.
    """
    if len(data) < 5:
        return
    base = parse(_BASES[data[0] % len(_BASES)].read_text(encoding="utf-8"), "base").data
    sides = [json.loads(json.dumps(base)) for _ in range(2)]
    for start in range(1, min(len(data) - 3, 4 * _MOST_CHANGES), 4):
        _change_workflow(sides[data[start] % 2], *data[start : start + 4])
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{name}.ga") for name in ("base", "ours", "theirs")]
        for path, workflow in zip(paths, (base, *sides), strict=True):
            path.write_text(json.dumps(workflow, indent=1), encoding="utf-8")
        try:
            result = merge_workflows(*paths, prefer=(None, "ours", "theirs")[data[0] // 2 % 3], dry_run=True)
        except GxsmithError:
            return
        start, ours, theirs = map(load_workflow, paths)
    merged = read_workflow(parse(result.text, "merged"))
    if not compare(start, theirs).changes:
        assert not compare(ours, merged).changes
    if not compare(start, ours).changes and result.is_complete:
        assert not compare(theirs, merged).changes


def _change_workflow(workflow, action, high, low, choice):
    """Remove or replace one value. A replacement is mostly one that stands under the same key elsewhere."""
    entries = list(_entries(workflow))
    _, holder, key = entries[(high * 256 + low) % len(entries)]
    alike = [other[name] for _, other, name in entries if name == key or type(other[name]) is type(holder[key]) is dict]
    same_key = [other[name] for _, other, name in entries if name == key]
    choices = (None, same_key, same_key, same_key, alike, _TEXTS, _VALUES)[action // 2 % 7]
    if choices is None:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(choices[choice % len(choices)]))


TARGETS = {target.__name__: target for target in (spans, patcher, markdown, merge)}
