"""Assertions that never ran. Galaxy's own reader is the judge of what runs."""

import shutil
from textwrap import dedent, indent

import pytest
import yaml
from galaxy.tool_util.parser.yaml import to_test_assert_list
from galaxy.tool_util.verify.asserts import verify_assertions
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.document import parse
from gxsmith.submission.tests.editor import enable_checks
from gxsmith.submission.tests.parser import read_tests
from support.submissions import checks_of, review_of

HEAD = "- job: {Sighting table: {class: File, path: test-data/sightings.tsv}}\n  outputs:\n    Top species:\n"
TAIL = "    Species totals: {}  # not touched\n"


def file_of(block):
    return HEAD + indent(dedent(block).strip("\n"), " " * 6) + "\n" + TAIL


REPAIRS = {
    "a repeated name": (
        """
        asserts:  # both
          # the common one
          has_text: {text: wren}  # first
          has_text:  # second
            text: 'a # b'  # quoted
        """,
        """
        asserts:  # both
          # the common one
          - has_text: {text: wren}  # first
          - has_text:  # second
              text: 'a # b'  # quoted
        """,
    ),
    "a repeated argument": (
        "asserts:\n- that: has_text\n  text: a\n  n: 010\n  text: b",
        "asserts:\n- that: has_text\n  text: a\n  n: 010\n- that: has_text\n  text: b\n  n: 010",
    ),
    "a shared required argument": (
        "asserts:\n  element_text_is: {path: p, text: a, text: b}",
        "asserts:" + "".join(f"\n  - element_text_is:\n      path: p\n      text: {text}" for text in "ab"),
    ),
    "a misspelt key": ("assert:\n    has_text: {text: a}", "asserts:\n    has_text: {text: a}"),
    "a misspelt name": ("asserts:\n  has_n_line: {n: 3}", "asserts:\n  - has_n_lines: {n: 3}"),
    "outside asserts": (
        "has_n_lines: 3\nftype: tabular\nasserts:\n  has_text: {text: a}",
        "asserts:\n  - has_n_lines:\n      n: 3\n  - has_text: {text: a}\nftype: tabular",
    ),
    "arguments that slipped out": (
        "has_size: 40\ndelta: 5",
        "asserts:\n  - has_size:\n      value: 40\n      delta: 5",
    ),
    "too little indentation": ("asserts:\n- has_text:\n  text: a", "asserts:\n- has_text:\n    text: a"),
    "value for n": ("asserts:\n  has_n_lines: {value: 3}", "asserts:\n  - has_n_lines:\n      n: 3"),
    "a block scalar": (
        "has_text:\n  text: |\n    a\n      # b",
        "asserts:\n  - has_text:\n      text: |\n        a\n          # b",
    ),
    "flow style": (
        "{has_line: a, ftype: txt, asserts: {has_text: {text: b, text: c}}}",
        "{asserts: [{has_line: {line: a}}, {has_text: {text: b}}, {has_text: {text: c}}], ftype: txt}",
    ),
    "an element": (
        "class: Collection\nelement_test:\n  east:\n    assert: [has_text: {text: a}]",
        "class: Collection\nelement_tests:\n  east:\n    asserts: [has_text: {text: a}]",
    ),
}


@pytest.mark.parametrize("name", REPAIRS)
def test_repairs(make, fix, name):
    old, new = map(file_of, REPAIRS[name])
    folder = make({"tests": old})
    assert {one.fix for one in fix(folder).remaining if one.check != "test-output-shape"} == {"unsafe"}
    assert (folder / "top-species-tests.yml").read_text() == old
    result = fix(folder, unsafe=True)
    assert (folder / "top-species-tests.yml").read_text() == new
    assert [one for one in result.remaining if one.check != "test-output-shape"] == []  # the output is a dataset
    assert "a revived check may fail" in result.warnings[0]


@pytest.mark.parametrize(
    "block",
    [
        "asserts:\n  has_birds: {text: a}",
        "asserts:\n  has_n_lines: {value: 3, n: 4}",
        "asserts:\n  has_text: {text: a, colour: red}",
        "asserts:\n  has_text:",
        "element_test:\n  has_size: 40",
        "class: Collection\nelement_tests: {east: {}}\nasserts: {has_text: {text: a}}",
    ],
)
def test_what_allows_two_readings_is_for_a_person(make, fix, block):
    folder = make({"tests": file_of(block)})
    assert {one.fix for one in review_of(folder).findings_of("required")} == {None}
    assert fix(folder, unsafe=True).repairs == []


def test_an_alias_gets_the_revived_checks_too(make, fix):
    text = file_of("asserts: &both\n  has_text: {text: a}\n  has_text: {text: b}")
    folder = make({"tests": text.replace(TAIL, "    Species totals: {asserts: *both}\n")})
    assert fix(folder, unsafe=True).remaining == []
    outputs = yaml.safe_load((folder / "top-species-tests.yml").read_text())[0]["outputs"]
    assert outputs["Species totals"] == {"asserts": [{"has_text": {"text": "a"}}, {"has_text": {"text": "b"}}]}


CHECK = st.tuples(st.sampled_from(["text", "line"]), st.text("ab #:'\"-", min_size=1, max_size=4), st.booleans())


@given(st.lists(CHECK, min_size=1, max_size=5), st.sampled_from(["asserts:", "assert:", ""]), st.integers(1, 4))
def test_every_written_check_runs_and_every_comment_stays(checks, opening, width):
    pad = " " * width
    lines = [
        f"has_{kind}:\n{pad}{kind}: {yaml.safe_dump(text, default_style=chr(34)).strip()}"
        + f" # note {n}" * has_comment
        for n, (kind, text, has_comment) in enumerate(checks)
    ]
    old = file_of(f"{opening}\n" + indent("\n".join(lines), pad * bool(opening)))
    tests = read_tests(parse(old, "tests.yml"))
    new = enable_checks(tests, tests.ignored)
    running = to_test_assert_list(yaml.safe_load(new)[0]["outputs"]["Top species"]["asserts"])
    assert [(one["tag"], one["attributes"][one["tag"][4:]]) for one in running] == [
        (f"has_{kind}", text) for kind, text, _ in checks
    ]
    assert new.count("# note") == old.count("# note")


def test_the_reported_case_of_repeated_keys(shared, tmp_path, fix):
    folder = shutil.copytree(
        shared / "cases" / "duplicate-assertion-keys", tmp_path / "moor", copy_function=shutil.copyfile
    )
    folder.chmod(0o755)
    assert "a revived check may fail" in fix(folder, unsafe=True).warnings[0]
    outputs = yaml.safe_load((folder / "moor.gxwf-tests.yml").read_text())[0]["outputs"]
    running = {name: to_test_assert_list(output["asserts"]) for name, output in outputs.items()}
    assert [[one["attributes"]["text"] for one in checks] for checks in running.values()] == [
        ["plover", "wren"],
        ["heron", "plover"],
    ]
    with pytest.raises(AssertionError, match="plover"):
        verify_assertions(b"wren\t3\n", running["Seen species"])


def test_the_reported_case_of_spellings(shared, tmp_path, fix):
    folder = shutil.copytree(
        shared / "cases" / "assertion-spellings", tmp_path / "shore", copy_function=shutil.copyfile
    )
    folder.chmod(0o755)
    path = folder / "shore.gxwf-tests.yml"
    sound = path.read_text().partition("- doc: Test 3")[0]
    fix(folder, unsafe=True)
    assert path.read_text().startswith(sound)
    assert not [check for check in checks_of(review_of(folder)) if check.startswith(("assertion", "collection"))]
    for case in yaml.safe_load(path.read_text()):
        first = to_test_assert_list(case["outputs"]["Names"]["element_tests"]["east"]["asserts"])[0]
        assert (case["outputs"]["Names"]["class"], first["attributes"]["text"]) == ("Collection", "wren")
