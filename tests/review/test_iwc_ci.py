"""What fails IWC's CI is a required fix."""

import subprocess
import sys

import pytest
import yaml
from gxformat2 import markdown_parse
from hypothesis import given, settings
from hypothesis import strategies as st

from gxsmith.review import review_submissions
from gxsmith.review.policy import POLICY
from gxsmith.validation import CHECKS
from gxsmith.validation.report_syntax import DIRECTIVE_ARGUMENTS, lint_faults
from support.planemo_trials.folders import folder_trials, lint_errors, required_fixes, write_submission

LINES = ["```galaxy", "```", "``` galaxy", "```python", "", " ", "Text", "    invocation_time()", "invocation_time()"]
LINES += ['job_metrics(step="a, b=c")', "job_metrics(step=a, hid=1)", "job_metrics(step=a) x", "visualization(any=1)"]
LINES += ["job_metrics(", "job_metric()", "job_metrics( )", "job_metrics(step=a,)"]


@pytest.fixture
def folder(tmp_path):
    write_submission(tmp_path / "top-species")
    return tmp_path / "top-species"


def change(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def checks(folder):
    return sorted(check for check, _ in required_fixes(folder))


def test_directives_are_those_of_the_lint():
    theirs = {
        name: {*arguments, *markdown_parse.SHARED_ARGUMENTS} if isinstance(arguments, list) else None
        for name, arguments in markdown_parse.VALID_ARGUMENTS.items()
    }
    assert {name: arguments and set(arguments) for name, arguments in DIRECTIVE_ARGUMENTS.items()} == theirs


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=4))
def test_reports_are_refused_as_by_the_lint(lines):
    for markdown in ("\n".join(lines), "\n".join(["```galaxy", *lines, "```"])):
        try:
            markdown_parse.validate_galaxy_markdown(markdown)
        except ValueError:
            assert list(lint_faults(markdown))
        else:
            assert not list(lint_faults(markdown))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("version: 1.2", "version: 1.1"),
        ("version: 1.2\n", ""),
        ("subclass: Galaxy", "subclass: GALAXY"),
        ("email: ", "email: mailto:"),
        ("testParameterFiles:\n  - ", "testParameterFiles: "),
    ],
)
def test_a_slip_in_the_dockstore_file_is_found_and_mended(gxsmith, folder, old, new):
    change(folder / ".dockstore.yml", old, new)
    assert checks(folder) == ["ci-dockstore"]
    gxsmith("fix", folder)
    assert checks(folder) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "check"),
    [
        ("top-species.ga", "\n ", "\n\t", "ci-files"),
        ("top-species.ga", "{", "\ufeff{", "ci-files"),
        (".workflowhub.yml", "- url:", "- url: [", "ci-files"),
        ("top-species.ga", '"changeset_revision"', '"revision"', "ci-workflow"),
        ("top-species.ga", "invocation_inputs()", "invocation_inputs(hid=1)", "ci-workflow"),
        ("top-species.ga", '"newname"', '"name"', "ci-workflow"),
        ("CHANGELOG.md", "## [0.1]", " ## [0.1]", "ci-release"),
        ("CHANGELOG.md", "## [0.1]", "## 0.1", "changelog-heading"),
    ],
)
def test_a_fault_gives_one_required_fix(folder, name, old, new, check):
    change(folder / name, old, new)
    assert checks(folder) == [check]


def test_an_input_that_the_lint_cannot_convert(folder):
    change(folder / "top-species.ga", 'integer\\"', 'color\\"')
    assert lint_errors(folder)
    assert "ci-workflow" in checks(folder)


def test_an_error_that_leaves_ci_green_does_not_hide_one_that_fails_it(folder):
    change(folder / "top-species.ga", 'Top species\\", title', 'Gone\\", heading')
    assert checks(folder) == ["ci-workflow", "report-stale"]


def test_a_profile_without_the_lint_does_not_ask_for_it(folder):
    change(folder / "top-species.ga", "\n ", "\n\t")
    [review] = review_submissions([folder], profile="iwc-lab")
    assert "ci-files" not in [finding.check for finding in review.findings]


@pytest.mark.parametrize(
    "text",
    ['a: "b\tc"', "a: 'b\n\tc'", '"a\tb": c', "a: b\tc", 'a:\t"b"', 'a: "b\tc"\t', 'a: &x\t"b"', "a: b # c\td"],
)
def test_a_tab_is_a_fault_where_planemos_parser_stops(folder, text):
    (folder / "settings.yml").write_text(text)
    try:
        yaml.load(text, yaml.SafeLoader)
    except yaml.YAMLError:
        assert checks(folder) == ["ci-files"]
    else:
        assert checks(folder) == []


def test_planemos_parser_works_in_the_commands_own_process(folder):
    """There PyYAML's patterns are compiled at their first use."""
    (folder / "settings.yml").write_text("day: 2026-03-01 # a\ttab\nmark: \x7f")
    (folder / "dates.yml").write_text("day: 2026-02-30 # a\ttab")
    done = subprocess.run(
        [sys.executable, "-m", "gxsmith", "review", folder, "-o", "-"], capture_output=True, text=True
    )
    assert "special characters are not allowed" in done.stdout
    assert "day is out of range for month" in done.stdout


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_merge_conflict_in_prose_is_a_required_fix(folder, name, newline):
    text = (folder / name).read_text()
    (folder / name).write_text(f"{text}<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> other\n", newline=newline)
    [review] = review_submissions([folder])
    [finding] = review.required_fixes
    assert (finding.file, finding.line) == (str(folder / name), text.count("\n") + 1)


def test_a_tool_with_no_revision_is_a_required_fix(folder):
    repository = '{"name": "a", "owner": "b", "tool_shed": "toolshed.g2.bx.psu.edu", "changeset_revision": ""}'
    change(
        folder / "top-species.ga", '"tool_id": "sort1",', f'"tool_id": "sort1", "tool_shed_repository": {repository},'
    )
    assert "revision-empty" in checks(folder)


def test_known_faults(shared):
    cases = [*(shared / "faults/galaxy/iwc-lint").glob("*/top-species")]
    cases.append(shared / "faults/review/dockstore-version/top-scores")
    assert len(cases) > 10
    assert [case for case in cases if not checks(case)] == []
    assert "galaxy-release" in checks(shared / "faults/galaxy/run-fails/pick-value-on-26.0.ga")


@pytest.mark.slow
def test_each_folder_that_the_lint_fails_has_a_required_fix(tmp_path):
    failed = [trial for trial in folder_trials(tmp_path, seed=1, count=80) if trial.theirs]
    assert len(failed) > 20
    assert [trial for trial in failed if not trial.ours] == []


def test_the_errors_that_fail_ci_are_checks():
    assert [name for name in POLICY.errors_that_fail_ci + POLICY.required_warnings if CHECKS.get(name) is None] == []
