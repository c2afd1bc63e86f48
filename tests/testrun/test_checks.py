"""Checking outputs with no server: Planemo's verdict, and every failed check."""

import copy
import gzip
import hashlib
import io
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.testrun.checks import failed_checks
from gxsmith.testrun.outputs import Absent, Collection, Dataset, Parameter

TABLE = b"c\t9\nd\t7\nb\t5\n"


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


CONTENTS = {
    "table.tsv": TABLE,
    "sorted.tsv": b"b\t5\nc\t9\nd\t7\n",
    "other.tsv": b"c\t9\nd\t7\ne\t3\n",
    "empty.txt": b"",
    "table.gz": gzip.compress(TABLE, mtime=0),
    "value.json": b'{"a": 1}',
    "page.xml": b"<a><b>c</b></a>",
    "table.zip": zipped("t.tsv", TABLE),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    for name, content in CONTENTS.items():
        (folder / name).write_bytes(content)
    return folder


def as_planemo_has_it(output, folder):
    if isinstance(output, Dataset):
        return {"class": "File", "path": str(folder / output.path)}
    if isinstance(output, Parameter):
        return output.value if output.is_dataset else None
    if isinstance(output, Absent):
        return None
    elements = []
    for identifier, element in output.elements.items():
        inner = as_planemo_has_it(element, folder)
        kind = "dataset_collection" if isinstance(element, Collection) else "hda"
        elements.append(
            {"element_identifier": identifier, "element_type": kind, "object": inner, "_output_object": inner}
        )
    return {"collection_type": output.collection_type, "elements": elements}


def planemo_passes(expected, output, folder):
    import planemo.galaxy  # noqa: F401 (Planemo has an import cycle that works in this order only)
    from planemo.runnable import RunnableType, RunResponse, TestCase

    runnable = SimpleNamespace(path=str(folder / "w.ga"), uri="w.ga", type=RunnableType.galaxy_workflow)
    case = TestCase(runnable, str(folder), {"out": copy.deepcopy(expected)}, None, {}, 0, None)
    unknown = dict.fromkeys(("log", "job_info", "invocation_details", "start_datetime", "end_datetime"))
    value = as_planemo_has_it(output, folder)
    response = SimpleNamespace(was_successful=True, get_output=lambda _: value, **unknown)
    try:
        return RunResponse.structured_data(response, case)["data"]["status"] == "success"
    except Exception:  # Planemo crashes, which is no pass
        return False


def under(folder, output):
    if isinstance(output, Dataset):
        return Dataset(folder / output.path, output.datatype)
    if isinstance(output, Collection):
        return Collection(output.collection_type, {key: under(folder, one) for key, one in output.elements.items()})
    return output


ASSERTIONS = [
    ("has_text", {"text": "c\t9"}),
    ("has_text", {"text": "zebra", "negate": True}),
    ("has_text", {"text": 9}),
    ("not_has_text", {"text": "e"}),
    ("has_line", {"line": "b\t5", "n": 1}),
    ("has_text_matching", {"expression": "("}),
    ("has_n_lines", {"n": 3}),
    ("has_n_lines", {"min": "1", "max": "1k"}),
    ("has_n_columns", {"n": 2}),
    ("has_size", {"size": 10, "delta": 2}),
    ("has_size", None),
    ("has_json_property_with_value", {"property": "a", "value": "1"}),
    ("element_text", {"path": "b", "children": [{"has_text": {"text": "c"}}]}),
    ("has_archive_member", {"path": "t.tsv", "asserts": {"has_n_lines": {"n": 3}}}),
    ("has_archive_member", {"path": "t.tsv", "asserts": {"has_n_lines": {"n": 4}}}),
    ("has_nothing", {}),
]
pairs = st.lists(st.sampled_from(ASSERTIONS), max_size=2)
asserts = st.one_of(
    pairs.map(dict),
    pairs.map(lambda some: [dict([one]) for one in some]),
    pairs.map(lambda some: [dict(some)]),
    pairs.map(lambda some: [{"that": name, **(arguments or {})} for name, arguments in some]),
)
names = st.sampled_from(["table.tsv", "table.tsv", *CONTENTS])
numbers = st.sampled_from([0, 1, 2, 2, 3, "2", None])
identifiers = st.sampled_from(["a", "b", "1"])


def some_of(**choices):
    """A mapping with up to three of these keys."""
    keys = st.lists(st.sampled_from(sorted(choices)), max_size=3, unique=True)
    return keys.flatmap(lambda chosen: st.fixed_dictionaries({key: choices[key] for key in chosen}))


file_checks = st.one_of(
    some_of(asserts=asserts, decompress=st.booleans(), ftype=st.just("txt"), count=numbers),
    some_of(
        asserts=asserts,
        path=names | st.just("absent.txt"),
        location=names.map("file://{}".format),
        md5=st.sampled_from([hashlib.md5(TABLE).hexdigest(), "0", None]),
        checksum=st.sampled_from([f"sha1${hashlib.sha1(TABLE).hexdigest()}", "sha1$0", "sha1"]),
        object=st.sampled_from([{"a": 1}, None]),
    ),
    st.builds(
        lambda name, rest: {"file": name, **rest},
        names,
        some_of(
            compare=st.sampled_from(["diff", "contains", "sim_size", "re_match", "re_match_multiline", "alike"]),
            lines_diff=st.sampled_from([0, 2]),
            delta=st.sampled_from([0, 5]),
            sort=st.booleans(),
            decompress=st.booleans(),
        ),
    ),
)
element_checks = st.recursive(
    st.one_of(file_checks, some_of(count=numbers, min=numbers, max=numbers), some_of(expected_sort_order=numbers)),
    lambda inner: some_of(
        element_tests=st.dictionaries(identifiers, inner, max_size=2),
        elements=st.dictionaries(identifiers, inner, max_size=2),
        count=numbers,
    ),
    max_leaves=2,
)
collection_checks = st.builds(
    lambda elements, rest: {"element_tests": elements, **rest},
    st.none() | st.dictionaries(identifiers | st.just(1), element_checks, max_size=3),
    some_of(
        element_count=numbers,
        count=numbers,
        collection_type=st.just("paired"),
        attributes=some_of(type=st.sampled_from(["list", "paired"]), count=numbers, min=numbers, max=numbers),
    ),
)
orders = st.permutations("abcd").map(
    lambda order: {"element_tests": {name: {"expected_sort_order": place} for place, name in enumerate(order)}}
)
values = st.sampled_from([0, 3, 3.0, "3", True, False, ""])
datasets = names.map(lambda name: Dataset(name, "txt"))


def lists_of(elements):
    return st.fixed_dictionaries({"a": elements, "b": elements}, optional={"1": elements}).map(
        lambda found: Collection("list", found)
    )


others = st.builds(Parameter, values, st.booleans()) | st.just(Absent("skipped"))
collections = lists_of(datasets) | lists_of(lists_of(datasets)) | lists_of(datasets | others)
KINDS = {
    "datasets": (file_checks, datasets),
    "collections": (collection_checks, collections),
    "orders": (orders, st.just(Collection("list", dict.fromkeys("abcd", Dataset("table.tsv", "txt"))))),
    "anything": (values | file_checks | collection_checks, others | datasets | collections),
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_verdict_is_planemos(kind, folder, scratch):
    verdicts = set()

    @settings(max_examples=200, derandomize=True, deadline=None, database=None)
    @given(*KINDS[kind])
    def compare(expected, output):
        before = copy.deepcopy(expected)
        failed = failed_checks(expected, under(folder, output), folder)
        assert (not failed) == planemo_passes(expected, output, folder), failed
        assert expected == before
        verdicts.add(not failed)

    compare()
    assert verdicts == {True, False}


def test_every_failed_check_comes_with_what_was_expected_and_found(folder):
    asserts = {"has_n_lines": {"n": 4}, "has_n_columns": {"n": 2}, "has_text": {"text": "zebra"}}
    failed = failed_checks({"file": "other.tsv", "asserts": asserts}, folder / "table.tsv", folder)
    assert [(one.route, one.expected, one.found) for one in failed] == [
        (("asserts", "has_n_lines"), "n: 4", "3"),
        (("asserts", "has_text"), 'text: "zebra"', "no match"),
        (("file",), '"other.tsv", 12 bytes', "12 bytes"),
    ]
    assert failed[0].excerpt == ["c\t9", "d\t7", "b\t5"]
    assert failed[2].excerpt[-2:] == ["-e\t3", "+b\t5"]


def test_a_check_inside_a_that_item_is_tried_although_planemo_forgets_it(folder):
    member = {"that": "has_archive_member", "path": "t.tsv", "asserts": [{"that": "has_text", "text": "zebra"}]}
    assert [one.route for one in failed_checks({"asserts": [member]}, folder / "table.zip", folder)] == [("asserts", 0)]


def test_every_element_is_checked(folder):
    table = Dataset(folder / "table.tsv", "tabular")
    output = Collection("list:paired", {"s": Collection("paired", {"forward": table, "reverse": Absent("skipped")})})
    pair = {"forward": {"asserts": [{"has_n_lines": {"n": 1}}]}, "reverse": {}}
    failed = failed_checks({"element_count": 2, "element_tests": {"t": {}, "s": {"elements": pair}}}, output, folder)
    assert [(one.route, one.element) for one in failed] == [
        (("element_count",), ()),
        (("element_tests", "t"), ()),
        (("element_tests", "s", "elements", "forward", "asserts", 0), ("s", "forward")),
        (("element_tests", "s", "elements", "reverse"), ("s", "reverse")),
    ]


def test_a_long_or_odd_output_is_shown_in_a_few_printable_lines(tmp_path):
    (tmp_path / "long").write_bytes(b"\x1b[2J" + b"x" * 5000 + b"\nrow" * 5000)
    [failed] = failed_checks({"asserts": {"has_text": {"text": "zebra"}}}, tmp_path / "long", tmp_path)
    assert failed.message == "has_text: Expected text 'zebra' in the output"
    assert len(failed.excerpt) == 6
    assert all(line.isprintable() and len(line) < 200 for line in failed.excerpt)


def test_checks_leave_the_tool_parser_unloaded_and_galaxys_module_whole(folder):
    program = """
import sys
from pathlib import Path
from gxsmith.testrun.checks import failed_checks

assert failed_checks({"file": "other.tsv", "compare": "sim_size", "delta": 0}, Path("value.json"), Path())
assert "galaxy.tool_util.parser" not in sys.modules
from galaxy.tool_util import verify
from galaxy.tool_util.parser import util
from galaxy.tool_util.verify import _types, interactor

assert verify.DEFAULT_DELTA == util.DEFAULT_DELTA
assert verify.ToolTestDescriptionDict is _types.ToolTestDescriptionDict
verify.verify_file_contents_against_dict(None, None, "", b"a", {"asserts": {"has_text": {"text": "a"}}})
"""
    subprocess.run([sys.executable, "-c", program], cwd=folder, check=True)
