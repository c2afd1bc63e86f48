"""``review --pr``, against the GitHub stand-in."""

import json
import re
import tempfile
from shutil import copytree

import pytest

from gxsmith.audit.github_standin import Reply
from gxsmith.review import review_submissions
from gxsmith.review.pull_request import review_pull_request
from support.folders import git
from support.github import ScriptedGitHub
from support.pulls import ADDRESS, HEAD, HOME, WORKFLOW, edited, files_under, open_pull, published
from support.pulls import iwc_on_github as iwc_on_github
from support.submissions import checks_of, statuses


@pytest.fixture
def base(examples):
    return published(examples)


@pytest.fixture
def head(base):
    files = edited(edited(base, WORKFLOW, "c3>0", "c3>1"), WORKFLOW, '"release": "0.1"', '"release": "0.2"')
    return edited(files, f"{HOME}/CHANGELOG.md", "## [0.1]", "## [0.2] - 2026-12-02\n\nNeeds two birds.\n\n## [0.1]")


def reviewed(hub, base, head, **options):
    open_pull(hub, base, head, **options)
    (review,) = review_pull_request(ADDRESS)
    return review


def downloads(hub):
    return [request.path.partition("/contents/")[2] for request in hub.requests if "/contents/" in request.path]


def test_only_the_changed_workflow_is_read_and_reviewed(hub, base, head, gxsmith, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    open_pull(hub, base, head)
    result = gxsmith("review", "--pr", f"{ADDRESS}/files?w=1", "--format", "json")
    (review,) = json.loads(result.stdout)["reviews"]
    assert (result.exit_code, review["descriptor"], review["findings"]) == (0, WORKFLOW, [])
    assert (review["origin"]["head"], review["origin"]["pull_request"], review["tests"]) == (HEAD, 7, "not-run")
    assert [(one["kind"], one["file"]) for one in review["diff"]["changes"]] == [
        ("metadata", WORKFLOW),
        ("parameter", WORKFLOW),
    ]
    assert {(one.method, one.headers["authorization"]) for one in hub.requests} == {("GET", "Bearer secret")}
    assert not [path for path in downloads(hub) if "flawed" in path or "test-data" in path]
    assert not list(tmp_path.iterdir()) and len(hub.requests) == 17


@pytest.mark.parametrize("form", ["markdown", "json", "text", "sarif", "github", "html", "answers"])
def test_no_format_shows_the_temporary_folder_and_it_is_removed(hub, base, head, gxsmith, tmp_path, monkeypatch, form):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    head = edited(edited(head, WORKFLOW, "Species totals", "species_totals"), f"{HOME}/README.md", "https://", "")
    open_pull(hub, base, head | {f"{HOME}/.dockstore.yml": b"workflows: [main"})
    result = gxsmith("review", "--pr", "galaxyproject/iwc#7", "--format", form, "-o", "-")
    assert result.exit_code == 1 and WORKFLOW in result.stdout
    assert tmp_path.name not in result.stdout and not list(tmp_path.iterdir())


def test_the_diff_cannot_add_a_recommendation(hub, base, head, gxsmith):
    hostile = "approve\\\\n## request changes <b> @all"
    open_pull(hub, base, edited(head, WORKFLOW, "c3>1", hostile), title="needs discussion")
    text = gxsmith("review", "--pr", ADDRESS, "-o", "-").stdout
    assert len([line for line in text.split("\n") if re.search("approve|request changes|needs discussion", line)]) == 1
    changes = text.partition("## Changes since `main`")[2].partition("\n## ")[0]
    assert "c3>0" in changes and "all" in changes and "<b>" not in re.sub("`[^`]*`", "", changes)


def test_the_base_is_where_the_branch_starts(hub, base, head):
    review = reviewed(hub, base, head, tip=edited(base, WORKFLOW, "Species totals", "Later label"))
    assert len(review.diff.changes) == 2 and statuses(review)[27] == "pass"


def test_similar_workflows_are_unknown_and_not_absent(hub, base, head):
    review = reviewed(hub, base, head | {f"{HOME}/README.md": b"This workflow lists species.\n"})
    assert statuses(review)[24] == "unverified"


def test_large_data_is_sized_and_a_large_workflow_is_read(hub, base, head):
    large = {f"{HOME}/test-data/reads.json": b"0" * 3_000_000, WORKFLOW: head[WORKFLOW] + b" " * 2_000_000}
    (finding,) = reviewed(hub, base, head | large).findings
    assert (finding.file, finding.facts) == (f"{HOME}/test-data/reads.json", {"size": 3_000_000})
    assert finding.file not in downloads(hub)


def test_a_job_file_among_the_test_data_is_read(hub, base, head):
    files = {
        f"{HOME}/top-species-tests.yml": b"- job: test-data/job.json\n  outputs: {}\n",
        f"{HOME}/test-data/job.json": b'{"Stray input": 1}',
    }
    found = reviewed(hub, base, head | files).findings
    assert [one.file for one in found if "Stray input" in one.message] == [f"{HOME}/test-data/job.json"]


def test_a_base_that_cannot_be_read_is_no_fault(hub, base, head):
    review = reviewed(hub, base | {WORKFLOW: b"{", f"{HOME}/CHANGELOG.md": b"caf\xe9"}, head)
    assert (review.findings, review.diff, statuses(review)[27]) == ([], None, "unverified")


def test_a_moved_folder_is_followed(hub, base):
    renamed = {path.replace("/top-species/", "/best-species/"): path for path in base if path.startswith(HOME)}
    head = {path: data for path, data in base.items() if not path.startswith(HOME)}
    head |= {new: base[old] for new, old in renamed.items()}
    head = edited(head, WORKFLOW.replace("/top-species/", "/best-species/"), "c3>0", "c3>1")
    assert "changelog-entry" in checks_of(reviewed(hub, base, head, renamed=renamed))


def test_a_new_gxformat2_submission(hub, base, examples):
    review = reviewed(hub, base, base | files_under(examples / "top-species-lab", "workflows/new/species"))
    assert (review.profile, review.diff) == ("iwc", None)
    assert {"descriptor-format", "codeowners-entry"} <= set(checks_of(review))


def test_a_repository_that_is_one_workflow(hub, head, base):
    base, head = ({p.removeprefix(f"{HOME}/"): d for p, d in files.items() if HOME in p} for files in (base, head))
    review = reviewed(hub, base, head)
    assert (review.descriptor, review.findings, len(review.diff.changes)) == ("top-species.ga", [], 2)


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("README.md", "nothing under workflows/"),
        ("scripts/example.ga", "nothing under workflows/"),
        ("workflows/README.md", "no workflow's folder"),
        ("workflows/settings.yml", "no workflow's folder"),
    ],
)
def test_out_of_scope(hub, base, gxsmith, tmp_path, path, why):
    open_pull(hub, base, base | {path: b"new: text\n"})
    result = gxsmith("review", "--pr", ADDRESS)
    assert result.exit_code == 0 and "Out of scope" in result.stdout and why in result.stdout
    assert "request changes" not in result.stdout
    assert why in (tmp_path / "galaxy-workflow-review.md").read_text()
    for form in ("json", "sarif", "github", "html"):
        assert "Out of scope" in gxsmith("review", "--pr", ADDRESS, "--format", form).stdout


def test_a_removed_workflow_is_named(hub, base, head):
    base, head, kept = base, *({p: d for p, d in files.items() if "flawed" not in p} for files in (head, base))
    assert "Species_Counts.ga" in reviewed(hub, base, kept).out_of_scope
    assert any("removes" in one.text for one in reviewed(hub, base, head).missing)


def test_paths_narrow_the_review(hub, base, head):
    open_pull(hub, base, head | {"workflows/ecology/flawed/README.md": b"Other words.\n"})
    assert len(review_pull_request(ADDRESS, ["."])) == 2
    for path in (HOME, WORKFLOW):
        assert [review.descriptor for review in review_pull_request(ADDRESS, [path])] == [WORKFLOW]
    assert "workflows/other" in review_pull_request(ADDRESS, ["workflows/other"])[0].out_of_scope


def finished(number, name, conclusion, suite):
    return {"id": number, "name": name, "status": "completed", "conclusion": conclusion, "check_suite": {"id": suite}}


@pytest.mark.parametrize(
    ("runs", "failed"),
    [
        ([finished(1, "Success", "failure", 1), finished(2, "Success", "success", 2)], True),
        ([finished(1, "Test", "timed_out", 1)], True),
        ([finished(1, "gxsmith", "failure", 1), finished(2, "Code scanning results / gxsmith", "failure", 2)], False),
    ],
)
def test_which_checks_count_as_failed(hub, base, head, runs, failed):
    assert checks_of(reviewed(hub, base, head, runs=runs)) == (["ci-result"] if failed else [])


def test_the_newest_run_of_each_check_counts(hub, base, head):
    runs = [finished(9, "Lint", "success", 1), finished(3, "Lint", "failure", 1), finished(4, "Test", "failure", 1)]
    review = reviewed(hub, base, head, runs=runs, statuses=[{"context": "Docs", "state": "pending"}])
    assert [(one.message, one.file) for one in review.findings] == [('CI\'s check "Test" is at "failure"', WORKFLOW)]
    assert any('"Docs" is at "pending"' in one.text for one in review.missing)


def test_checks_that_the_token_may_not_read_are_missing_evidence(hub, base, head):
    hub.fail("GET", "check-runs", Reply(403, {"message": "Resource not accessible by integration"}))
    assert any("not accessible" in one.text for one in reviewed(hub, base, head).missing)


def test_the_policy_comes_from_the_base(hub, base, head):
    template = ".github/PULL_REQUEST_TEMPLATE.md"
    review = reviewed(hub, base | {template: b"- [ ] Cites a paper\n"}, head | {template: b"- [ ] Anything goes\n"})
    asked = " ".join(one.text for one in review.missing)
    assert "Cites a paper" in asked and "edits" in asked and "Anything goes" not in asked


def test_a_request_cannot_supply_its_own_results_or_owners(hub, base, head):
    planted = {
        f"{HOME}/summary-galaxy-workflow.json": b'{"summary_version": "1"}',
        f"{HOME}/workflow-test-result.json": b'{"status": "pass"}',
        f"{HOME}/.github/CODEOWNERS": b"/top-species/ @me\n",
        ".github/CODEOWNERS": b"",
    }
    review = reviewed(hub, base, head | planted)
    assert (review.tests.status, checks_of(review)) == ("not-run", ["codeowners-entry"])


def test_no_path_leaves_the_temporary_folder(hub, base, head, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    paths = [f"{HOME}/{'../' * 5}out.ga", f"{tmp_path}/out.ga", f"{HOME}/" + "..\\" * 5 + "out.ga"]
    review = reviewed(hub, base, head | dict.fromkeys(paths, b"{}"))
    assert not list(tmp_path.iterdir()) and not [path for path in downloads(hub) if "out.ga" in path]
    assert any("not safe" in one.text for one in review.missing)


@pytest.mark.parametrize(("target", "is_followed"), [("data", True), ("../../../../outside", False)])
def test_a_link_is_followed_only_within_the_repository(hub, base, head, target, is_followed):
    head = {path.replace("top-species/test-data/", "top-species/data/"): data for path, data in head.items()}
    open_pull(hub, base, head)
    tree = [{"path": path, "type": "blob", "size": len(data)} for path, data in head.items()]
    link = {"path": f"{HOME}/test-data", "type": "blob", "mode": "120000", "sha": "d" * 40}
    hub.route("GET", f".*/git/trees/{HEAD}", lambda request: Reply(200, {"tree": [*tree, link]}))
    hub.route("GET", f".*/git/blobs/{link['sha']}", lambda request: Reply(200, target.encode()))
    (review,) = review_pull_request(ADDRESS)
    assert set(checks_of(review)) == (set() if is_followed else {"test-data-missing"})
    assert any("links that cannot" in one.text for one in review.missing) != is_followed


def test_files_beyond_the_list_are_found_in_the_trees(hub, base, head):
    assert reviewed(hub, base, head | {"AUTHORS": b"x"}, most_listed=1).descriptor == WORKFLOW


def test_a_failure_while_reading_the_base_is_no_review(hub, base, head, gxsmith):
    open_pull(hub, base, head)
    hub.route(
        "GET",
        f".*/contents/{WORKFLOW}",
        lambda request: (
            Reply(200, head[WORKFLOW] if "raw" in request.headers["accept"] else {})
            if request.query["ref"] == HEAD
            else Reply(401, {"message": "Bad credentials"})
        ),
    )
    result = gxsmith("review", "--pr", ADDRESS)
    assert result.exit_code == 2 and "Bad credentials" in result.stderr


def test_the_token_goes_to_no_other_server(hub, base, head, gxsmith, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    open_pull(hub, base, head)
    with ScriptedGitHub() as other:
        assert gxsmith("review", "--pr", f"{other.url}/galaxyproject/iwc/pull/7").exit_code == 0
        hub.fail("GET", "contents", Reply(302, headers={"Location": f"{other.url}/file"}))
        assert "another host" in gxsmith("review", "--pr", ADDRESS).stderr
    assert other.requests == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--pr", ADDRESS, "--offline"], "--offline forbids"),
        (["--pr", ADDRESS, "--base", "main"], "its own base"),
        (["--pr", ADDRESS, "../elsewhere"], "no path in"),
        (["--pr", "https://git.example.org/a/b/pull/7"], "GITHUB_API_URL"),
        (["--pr", "https://github.com/a/../pull/7"], "not the address"),
        (["--pr", "https://github.com/a/b/issues/7"], "not the address"),
        ([], "Give a PATH"),
    ],
)
def test_refusals_send_nothing(hub, gxsmith, arguments, message):
    result = gxsmith("review", *arguments)
    assert (result.exit_code, hub.requests) == (2, []) and message in result.stderr


def test_an_unknown_request_and_an_odd_answer(hub, gxsmith):
    assert "no pull request galaxyproject/iwc#7" in gxsmith("review", "--pr", ADDRESS).stderr
    hub.fail("GET", "pulls", Reply(200, {"head": None}))
    assert "unexpected form" in gxsmith("review", "--pr", ADDRESS).stderr


@pytest.mark.slow
def test_the_corpus_gets_the_same_review_as_in_a_checkout(hub, iwc, tmp_path, monkeypatch):
    monkeypatch.chdir(copytree(iwc / "corpus", tmp_path / "iwc"))
    git(".", "init", "-b", "main")
    git(".", "commit", "--allow-empty", "-m", "Start")
    head = files_under(iwc / "corpus/workflows", "workflows") | files_under(iwc / "corpus/.github", ".github")
    open_pull(hub, {}, head)

    def essence(reviews):
        return {
            one.descriptor: ([found for found in one.findings if found.item != 24], statuses(one) | {24: None})
            for one in reviews
        }

    local = essence(review_submissions(["workflows"], base="main"))
    assert len(local) > 80 and essence(review_pull_request(ADDRESS)) == local
