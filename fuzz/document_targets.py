"""What must hold for any JSON or YAML text. Each target raises when it does not, and needs no fuzzer to run."""

import json
import random
import re

import yaml

from gxsmith.document import parse
from gxsmith.document.values import same
from gxsmith.errors import GxsmithError

__all__ = ["VALUES", "entries_of", "patcher", "spans"]

_TEXTS = ("x", "two words", "no", "0.10", "a: b", "a #b", " x", "é\n", "a\nb\n", "it's", '"', "", "[x, y]", "😀")
VALUES = (*_TEXTS, None, True, 7, 1.5, [], {}, ["x"], {"k": "v"}, [{"k": 1, "j": ["a\nb"]}])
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


def entries_of(value, route=()):
    """The route, holder and key of each value, at any depth."""
    if not isinstance(value, dict | list):
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*route, key), value, key
        yield from entries_of(item, (*route, key))


def spans(data):
    """Every value has a line inside the file, and is spelt in a way that reads as that value."""
    if not (document := _document(data)):
        return
    lines = len(document.body.splitlines()) + 1
    for route, holder, key in list(entries_of(document.data))[:200]:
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
        if entries := list(entries_of(copy.data)):
            _change(copy, *chance.choice(entries)[1:], chance)
    try:
        assert same(_peer_reading(copy.text()), copy.data)
    except GxsmithError:
        if not _has_half_an_entry(document) and not _TAB_IN_MARGIN.search(document.body):
            raise


def _has_half_an_entry(document):
    """Beside an empty key, or a key with no colon, a change may be refused."""
    keys = [key for _, holder, key in entries_of(document.data) if isinstance(holder, dict)]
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
    value, name = json.loads(json.dumps(chance.choice(VALUES))), chance.choice(_TEXTS)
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
