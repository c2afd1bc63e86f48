"""Edits of JSON and YAML text: the exact bytes for known layouts, and properties for all."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.document import dump_yaml, parse
from gxsmith.document.values import same


def edited(text, change, name="file.yml"):
    copy = parse(text, name).edit()
    if callable(change):
        change(copy)
    else:
        copy.data.update(change)
    return copy.text()


def test_json_whose_commas_open_their_lines_takes_a_new_mapping():
    text = edited('{\n  "a": 1\n, "b": 2\n}', {"c": {"d": 3}}, "file.json")
    assert text == '{\n  "a": 1\n, "b": 2\n, "c": {\n    "d": 3\n  }\n}'


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("a: 'x'  # why\nb: 1\n", {"a": "y"}, "a: 'y'  # why\nb: 1\n"),
        ('a: "caf\\xE9 one"\n', {"a": "café two"}, 'a: "caf\\xE9 two"\n'),
        ("a: 1\n", {"a": "1"}, "a: '1'\n"),
        ("a: 1\n", {"a": True}, "a: true\n"),
        ("a: x\n", {"a": "68386e630362"}, "a: '68386e630362'\n"),
        ("a:\nb: 1\n", {"a": [1]}, "a:\n  - 1\nb: 1\n"),
        ("\ufeffa:\r\n    b: 1", {"c": {"d": [1]}}, "\ufeffa:\r\n    b: 1\r\nc:\r\n    d:\r\n        - 1"),
        ("a:\n- 1\n", {"b": [{"c": 1, "d": 2}]}, "a:\n- 1\nb:\n- c: 1\n  d: 2\n"),
        ("a: {b: 1,c: 2}\n", lambda c: c.data["a"].update(d="x,y"), "a: {b: 1,c: 2,d: 'x,y'}\n"),
        ("a: 1\na: 2\n", {"a": 3}, "a: 1\na: 3\n"),
        ("a: 1\nb: 0\na: 2\n", lambda c: c.rename(c.data, "a", "z"), "z: 1\nb: 0\nz: 2\n"),
        ("a: 1 # one\nb: 2 # two\n", lambda c: c.rekey(c.data, {"a": "b", "b": "a"}), "b: 1 # one\na: 2 # two\n"),
        ("- a: 1\n  # kept\n  b: 2\n", lambda c: c.data[0].pop("a"), "- # kept\n  b: 2\n"),
        ("a: 1\n\nb: 2\n\nc: 3\n", lambda c: c.data.pop("b"), "a: 1\n\nc: 3\n"),
        ("a: 1\n\nb: 2\n", {"c": 3}, "a: 1\n\nb: 2\n\nc: 3\n"),
        ("a:\n  b: 1\n# end\n", lambda c: c.data["a"].clear(), "a: {}\n# end\n"),
        ("a: |\n    one\n    two\nb: 1\n", {"a": "one\n2\n"}, "a: |\n    one\n    2\nb: 1\n"),
        ("a: one two\n  three\n", {"a": "one 2 three"}, "a: one 2\n  three\n"),
        ("a: x # note\n", {"a": "one\ntwo"}, 'a: "one\\ntwo" # note\n'),
        ("a: &s {k: 1}\nb: *s\n", lambda c: c.data["a"].update(k=2), "a: &s {k: 2}\nb:\n  k: 1\n"),
        ("a: &s {k: 1}\nb: *s\n", lambda c: c.data["b"].update(k=2), "a: &s {k: 1}\nb:\n  k: 2\n"),
        ("a: &s x\nb: *s\n", {"a": "y2", "b": "y2"}, "a: &s y2\nb: *s\n"),
        ("a: &s {k: 1}\nb:\n  <<: *s\n", lambda c: c.data["b"].update(k=2), "a: &s {k: 1}\nb:\n  <<: *s\n  k: 2\n"),
        ("a: &s {k: 1}\nb:\n  <<: *s\n  j: 2\n", lambda c: c.data.pop("a"), "b:\n  k: 1\n  j: 2\n"),
    ],
)
def test_yaml_edit(before, change, after):
    assert edited(before, change) == after


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ('{"a": "\\u00e9\\/ x"}', {"a": "é/ ü"}, '{"a": "\\u00e9\\/ \\u00fc"}'),
        ('{"a": "é"}', {"b": "ü"}, '{"a": "é", "b": "ü"}'),
        ('{\r\n\t"a": {}\r\n}', {"a": {"b": [1]}}, '{\r\n\t"a": {\r\n\t\t"b": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}'),
        ('{"a":1,"c":2,"d":1.50}', {"b": [1, 2]}, '{"a":1,"b":[1,2],"c":2,"d":1.50}'),
        ('{\n  "a": 1,\n  "b": 2\n}\n', lambda c: c.data.pop("b"), '{\n  "a": 1\n}\n'),
        ('{"a": 1, "a": 2}', {"a": 3}, '{"a": 1, "a": 3}'),
    ],
)
def test_json_edit(before, change, after):
    assert edited(before, change, "file.ga") == after


awkward = st.sampled_from(["no", "1e3", "0.10", "a: b", "a #b", " x", "x ", "-", "<<", "12:30", "é\n", "a\nb\n", "''"])
texts = awkward | st.text("ab \n'\"\\:#,[é😀\t", max_size=8) | st.text(max_size=4)
scalars = st.none() | st.booleans() | st.integers(-9, 9) | st.floats() | texts
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4), max_leaves=14
)
mappings = st.dictionaries(texts, values, min_size=1, max_size=4)
LAYOUTS = {
    "json": lambda data: json.dumps(data, indent=2),
    "compact json": lambda data: json.dumps(data, separators=(",", ":"), ensure_ascii=False),
    "ours": dump_yaml,
    "crlf": lambda data: dump_yaml(data).replace("\n", "\r\n"),
    "folded": lambda data: yaml.safe_dump(data, width=12, indent=4),
    "flow": lambda data: "# flow\n" + yaml.safe_dump(data, default_flow_style=True, width=20),
    "mixed": lambda data: yaml.safe_dump(data, default_flow_style=None),
    "aliases": lambda data: yaml.safe_dump({"a": data, "b": [data, *data.values()]}),
}


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def change_something(draw, copy):
    target = draw(st.sampled_from(list(containers(copy.data))))
    keys = list(target) if isinstance(target, dict) else list(range(len(target)))
    action = draw(st.sampled_from(["add", "set", "remove", "rename"] if keys else ["add"]))
    key = draw(st.sampled_from(keys)) if keys else 0
    if action == "remove":
        del target[key]
    elif action == "set":
        target[key] = draw(values)
    elif isinstance(target, list):
        target.insert(draw(st.integers(0, len(target))), draw(values))
    elif action == "add":
        target[draw(texts)] = draw(values)
    elif (name := draw(texts)) not in target:
        copy.rename(target, key, name)


@pytest.mark.parametrize("layout", LAYOUTS)
@given(mappings, st.data())
def test_any_change_reads_back_with_another_parser(layout, data, choices):
    text = LAYOUTS[layout](data)
    copy = parse(text, "file").edit()
    assert copy.text() == text
    for _ in range(choices.draw(st.integers(1, 4))):
        change_something(choices.draw, copy)
    read = json.loads if "json" in layout else yaml.safe_load
    assert same(read(copy.text()), copy.data)


@given(st.lists(values, min_size=3, max_size=3), values)
def test_the_neighbours_of_a_change_keep_their_bytes(old, new):
    head, tail = (yaml.safe_dump({key: value}, width=12) for key, value in (("a", old[0]), ("c", old[2])))
    text = edited(f"{head}# above\n{yaml.safe_dump({'b': old[1]})}# below\n{tail}", {"b": new})
    assert text.startswith(f"{head}# above\nb:")
    assert text.endswith(f"\n# below\n{tail}")


@given(values)
def test_new_yaml_reads_back(data):
    assert same(yaml.safe_load(dump_yaml(data)), data)


@pytest.mark.parametrize("ending", ["", "\n"])
@pytest.mark.parametrize("mark", ["|", "|-", ">", ">-"])
def test_a_last_line_of_spaces_belongs_to_its_block(mark, ending):
    document = parse(f"a: 1\nb: {mark}\n  text\n   {ending}", "file.yml")
    assert document.revised({"a": 1}).text == f"a: 1{ending}"
    for data in (document.data | {"c": 2}, document.data | {"b": "other"}, document.data | {"b": "two\nlines"}):
        assert document.revised(data).data == data
