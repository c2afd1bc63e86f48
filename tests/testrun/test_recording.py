"""How chosen checks get into a test file, and how strong they are. The outputs are local files."""

import json
from datetime import datetime

import pytest
import yaml
from galaxy.tool_util_models import Tests as Schema

from gxsmith.errors import GxsmithError
from gxsmith.render.authoring import render_strength
from gxsmith.submission.loader import load_submission
from gxsmith.testrun.authoring.recording import recording_from
from gxsmith.testrun.authoring.strength import strength_of
from gxsmith.testrun.authoring.targets import find_targets
from gxsmith.testrun.checks import failed_checks
from gxsmith.testrun.kept import KeptRun
from gxsmith.testrun.outputs import Absent, Collection, Dataset, Parameter
from gxsmith.testrun.suite import Suite
from gxsmith.validation import check_workflow
from support.testruns import write_sorter

LABEL = "Sorted table"
JOB = "- job:\n    Table: {class: File, path: test-data/birds.tsv}  # three birds\n"
START = f"{JOB}  outputs:\n    {LABEL}:\n"
BIRDS = "coot\t7\nwren\t2\nheron\t1\n"
OTHER_BIRDS = "coot\t7\nwren\t3\n"


@pytest.fixture
def output(tmp_path):
    """A dataset from a text, and a collection from a mapping."""

    def output(content):
        if isinstance(content, dict):
            return Collection("list", {name: output(inner) for name, inner in content.items()})
        if not isinstance(content, str):
            return content
        path = tmp_path / f"output-{len(list(tmp_path.iterdir()))}"
        path.write_text(content)
        return Dataset(path, "tabular", size=len(content))

    return output


@pytest.fixture
def suite_with(tmp_path):
    workflow = write_sorter(tmp_path / "w")

    def suite_with(text):
        workflow.with_name("sorter.gxwf-tests.yml").write_bytes(text.encode())
        submission = load_submission(workflow, parts=("workflow", "tests"))
        return Suite(submission.workflow, submission.tests)

    return suite_with


@pytest.fixture
def record(suite_with, output):
    """Gives the new text, and the notes as one text."""

    def record(text, first, second=None, renew=()):
        suite = suite_with(text)
        targets = list(find_targets(suite.workflow, suite.tests, suite.tests.cases[0], renew))
        runs = [{LABEL: output(first)}, {LABEL: output(second or first)}]
        recording = recording_from(suite, targets, {0: runs})
        new = recording.tests.document.text
        if new != text:
            Schema.model_validate(yaml.safe_load(new))
            found = {one.check for one in check_workflow(suite.workflow, recording.tests)}
            assert found <= {"test-output-shape"}  # the sorter itself gives no collection
            for expected in recording.tests.cases[0].outputs:
                assert failed_checks(expected.value, runs[0][LABEL], suite.path.parent) == []
        return new, "\n".join(recording.notes)

    return record


def expected_in(text):
    return yaml.safe_load(text)[0]["outputs"].get(LABEL)


@pytest.mark.parametrize("text", [JOB, f"{JOB}  outputs: {{}}\n", f"{START}      class: ''\n", f"{START}      {{}}\n"])
def test_an_output_without_checks_gets_them(record, text):
    checks = """\
      asserts:
        - has_n_lines: # gxsmith: fixture-derived
            n: 3
        - has_n_columns: # gxsmith: fixture-derived
            n: 2
        - has_line: # gxsmith: fixture-derived
            line: "coot\\t7"
        - has_text: # gxsmith: fixture-derived
            text: |-
              coot\t7
              wren\t2
              heron\t1
        - has_line: # gxsmith: fixture-derived
            line: "heron\\t1"
"""
    new, _ = record(text, BIRDS)
    assert new == START + checks
    assert record(new, OTHER_BIRDS) == (new, "")


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_weak_check_gives_way_and_the_authors_stay(record, start, end):
    own = START + "      asserts:\n        - has_n_lines: {n: 3, delta: 1} # mine\n"
    weak = own + "        - has_size: # gxsmith: weak\n            min: 1\n"
    new, _ = record(start + weak.replace("\n", end), BIRDS)
    size = "        - has_size: # gxsmith: fixture-derived\n            size: 22\n            delta: 2\n"
    assert new.startswith(start + (own + size).replace("\n", end))
    assert (new.count("has_n_lines"), "has_n_columns" in new, "weak" in new) == (1, True, False)
    unmarked = weak.replace(" # gxsmith: weak", "")
    assert record(unmarked, BIRDS)[0] == unmarked
    assert record(weak, BIRDS, OTHER_BIRDS) == (
        weak,
        f'test 1: output "{LABEL}" stays weak: a second run gave another result',
    )


@pytest.mark.parametrize("old", ["class: ''", "class: Collection\n      element_tests: {} # gxsmith: weak"])
def test_a_collection_is_checked_element_by_element(record, old):
    new, notes = record(f"{START}      {old}\n", {"1": {"a": BIRDS, "b": ""}, "yes": {"a": Absent("skipped")}})
    expected = expected_in(new)
    assert (expected["element_count"], list(expected["element_tests"])) == (2, ["1", "yes"])
    assert (expected["element_tests"]["1"]["count"], list(expected["element_tests"]["1"]["element_tests"])) == (
        2,
        ["a"],
    )
    assert 'element "1/b" of output "Sorted table" gets no check: it is really empty' in notes
    assert "weak" not in new


@pytest.mark.parametrize(
    ("content", "words"),
    [("", "really empty"), ({}, "really empty"), (Absent("skipped"), "skipped"), (Parameter(0), "cannot check")],
)
def test_the_outline_of_an_output_that_cannot_be_checked_is_removed(record, content, words):
    new, notes = record(f"{START}      class: ''\n", content)
    assert (expected_in(new), words in notes) == (None, True)


def test_renewing_shows_old_and_new_and_keeps_what_the_author_wrote_if_it_holds(record):
    old, _ = record(JOB, BIRDS)
    old += "        - has_text: {text: coot} # mine\n        - has_text: {text: heron}\n"
    new, notes = record(old, OTHER_BIRDS, renew=[LABEL])
    assert ("heron" in new, "- has_text: {text: coot} # mine\n" in new) == (False, True)
    assert [line.strip() for line in notes.splitlines() if " n: " in line][:2] == ["-      n: 3", "+      n: 2"]
    fresh, _ = record(JOB, BIRDS)
    assert record(fresh, BIRDS, renew=[LABEL]) == (
        fresh,
        f'test 1: output "{LABEL}" has not changed, and keeps its checks',
    )
    assert record(fresh, "", renew=[LABEL])[0] == fresh


SHAPES = [BIRDS, BIRDS * 20, {"a": BIRDS, "b": OTHER_BIRDS}, {"a": {"x": BIRDS}}, {"b": BIRDS * 20}]


@pytest.mark.parametrize("before", SHAPES, ids=range(5))
@pytest.mark.parametrize("after", SHAPES, ids=range(5))
def test_renewing_gives_what_a_first_recording_gives(record, before, after):
    renewed, _ = record(record(JOB, before)[0], after, renew=[LABEL])
    fresh, _ = record(JOB, after)
    assert expected_in(renewed) == expected_in(fresh)
    assert renewed.count("fixture-derived") == fresh.count("fixture-derived")


@pytest.fixture
def strength(suite_with, output, tmp_path):
    def strength(text, content):
        suite = suite_with(text)
        outputs = {LABEL: output(content), "Other": output(OTHER_BIRDS)}
        run = KeptRun(test=1, fingerprint=None, finished=datetime.now(), folder=tmp_path, outputs=outputs)
        return strength_of(suite, [(suite.tests.cases[0], run)])

    return strength


@pytest.mark.parametrize(
    ("check", "noticed"),
    [
        ("not_has_text: {text: error}", []),
        ("has_size: {min: 1}", ["emptied"]),
        ("has_n_lines: {n: 3}", ["emptied", "cut short", "swapped with another"]),
    ],
)
def test_strength_tells_which_damage_is_noticed(strength, check, noticed):
    found = strength(f"{START}      asserts: {{{check}}}\n", BIRDS)
    assert [trial.damage for trial in found.outputs[0].trials if trial.noticed] == noticed
    assert found.unguarded == (["Other"] if noticed else [LABEL, "Other"])
    assert ':4: test 1: output "Sorted table": its checks notice' in render_strength(found)


@pytest.mark.parametrize("content", SHAPES, ids=range(5))
def test_recorded_checks_notice_all_damage(strength, record, content):
    found = strength(record(JOB, content)[0], content).outputs[0]
    assert found.noticed == len(found.trials) >= 5


def test_a_failing_test_has_no_strength(strength):
    with pytest.raises(GxsmithError, match="fails on the real output"):
        strength(f"{START}      asserts: {{has_n_lines: {{n: 9}}}}\n", BIRDS)


INLINE_JOB = "{Table: {class: File, path: test-data/birds.tsv}}"


@pytest.mark.parametrize(
    "text",
    [
        f"[{{job: {INLINE_JOB}, outputs: {{{LABEL}: {{class: ''}}}}}}]\n",
        f"- job: {INLINE_JOB}\n  outputs: {{{LABEL}: {{class: ''}}}} # later\n",
        f"-   job: {INLINE_JOB}\n    outputs:\n        {LABEL}:\n            class: ''",
        json.dumps(yaml.safe_load(JOB), indent=2),
    ],
)
@pytest.mark.parametrize("content", [BIRDS, {"a": BIRDS * 20}], ids=["dataset", "collection"])
def test_any_layout_gets_the_same_checks(record, text, content):
    new, _ = record(text, content)
    assert expected_in(new) == expected_in(record(JOB, content)[0])
    renewed, fresh = record(new, OTHER_BIRDS, renew=[LABEL])[0], record(JOB, OTHER_BIRDS)[0]
    assert sorted(map(str, expected_in(renewed)["asserts"])) == sorted(map(str, expected_in(fresh)["asserts"]))


@pytest.mark.parametrize(
    "outputs", [("&same {}", "*same"), (f"\n    {LABEL}: &same {{class: ''}}", f"\n    {LABEL}: *same")]
)
def test_tests_that_share_an_outline_get_their_own_checks(suite_with, output, outputs):
    suite = suite_with("".join(f"{JOB}  outputs: {one}\n" for one in outputs))
    targets = [one for case in suite.cases for one in find_targets(suite.workflow, suite.tests, case, ())]
    runs = {index: [{LABEL: output(text)}] * 2 for index, text in enumerate([BIRDS, OTHER_BIRDS])}
    cases = recording_from(suite, targets, runs).tests.cases
    assert [case.outputs[0].assertions[0].arguments for case in cases] == [{"n": 3}, {"n": 2}]
