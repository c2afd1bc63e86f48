"""Values, lines, repeated keys, errors and limits."""

import pytest
import yaml

from gxsmith.document import load, parse
from gxsmith.errors import GxsmithError

YAML = """\
shared: &shared
  kept: yes
  release: 0.10
steps:
  - <<: *shared
    state: '{"one": 1,
      "two": {"deep": 2}}'
    kept: no
    kept: off
"""


@pytest.mark.parametrize("form", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_yaml_values_and_lines(form):
    document = parse(form(YAML), "a.yml")
    assert document.data == yaml.safe_load(YAML)
    assert document.locate(("steps", 0, "release")).line == 3
    assert document.locate(("steps", 0, "state", "two", "deep")).line == 7
    assert document.locate(("steps", 0, "absent")).line == 5
    assert document.written(("steps", 0, "release")) == "0.10"
    [repeat] = document.repeated_keys()
    assert (repeat.route, repeat.at.line, repeat.overridden_at.line) == (("steps", 0, "kept"), 8, 9)


def test_json_lines_and_repeated_keys():
    document = parse('{"a": [\n{"b": 1,\n"b": 1.50}],\n"s": "{\\"x\\": 1}"}', "a.ga")
    assert document.locate(("a", 0, "b")).line == 3
    assert document.locate(("s", "x")).line == 4
    assert document.written(("a", 0, "b")) == "1.50"
    assert [(repeat.route, repeat.at.line) for repeat in document.repeated_keys()] == [(("a", 0, "b"), 2)]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.ga", '{\n"a": 1,\n}', "a.ga:2: this is not valid JSON"),
        ("a.ga", '{\n<<<<<<< HEAD\n"a": 1}', "conflict marker"),
        ("a.yml", "a:\n\tb: 1\n", "not tabs"),
        ("a.yml", "a: 1\nb: 'open\nc: 2\n", "a.yml:2: this is not valid YAML"),
        ("a.yml", "a: 1\n---\nb: 2\n", "a.yml:2: the file holds a second"),
        ("a.yml", "a: 1\nb: \0\n", "a.yml:2: YAML cannot hold"),
        ("a.yml", "a: !!python/name:os.system ''\n", "is not supported"),
        ("a.yml", "a: &a [*a]\n", "no finished anchor"),
        pytest.param("a.ga", "[" * 200 + "]" * 200, "nested deeper", id="deep json"),
        pytest.param("a.ga", "[" * 200_000, "nested deeper", id="deeper json"),
        pytest.param("a.yml", "a: " + "[" * 200_000, "nested deeper", id="deep yaml"),
        pytest.param("a.yml", BOMB, "aliases stand for more", id="alias bomb"),
    ],
)
def test_bad_text_names_the_cause(name, text, expected):
    with pytest.raises(GxsmithError) as caught:
        parse(text, name)
    assert expected in str(caught.value)


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "a.yml").write_bytes("a: 1\nb: é\n".encode("latin-1"))
    with pytest.raises(GxsmithError, match=r"a\.yml:2: the file is not UTF-8"):
        load(tmp_path / "a.yml")


def test_real_yaml_reads_as_pyyaml_reads_it(iwc):
    paths = sorted((iwc / "corpus").rglob("*.yml"))
    paths = [path for path in paths if "test-data" not in path.parts and path.name.endswith(("tests.yml", "store.yml"))]
    assert len(paths) > 150
    for path in paths:
        assert load(path).data == yaml.load(path.read_text(), yaml.CSafeLoader), path
