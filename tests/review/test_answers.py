"""Answers to unverified judgement items."""

import hashlib
import json

import pytest
import yaml

from support.folders import git
from support.pulls import ADDRESS, HOME, edited, open_pull, published
from support.pulls import iwc_on_github as iwc_on_github
from support.submissions import checks_of, passing_result, review_of, statuses, submission

AGREED = {"item": 23, "status": "pass", "reason": "The training site has no such tutorial."}


@pytest.fixture
def folder(tmp_path):
    folder = submission(tmp_path / "repository")
    (folder / "README.md").write_text((folder / "README.md").read_text().replace("https://", ""))
    return folder


@pytest.fixture
def answer(gxsmith, tmp_path):
    def write(target, *items, options=()):
        form = yaml.safe_load(gxsmith("review", target, "--format", "answers", *options).stdout)
        form["answers"][0] |= {"by": "An agent", "items": list(items)}
        (tmp_path / "answers.yml").write_text(yaml.safe_dump(form))
        return tmp_path / "answers.yml"

    return write


def test_an_answer_settles_the_item_and_is_credited(folder, answer, gxsmith, tmp_path):
    result = passing_result(tmp_path)
    assert review_of(folder, test_result=result).recommendation == "needs discussion"
    review = review_of(folder, test_result=result, answers=answer(folder, AGREED))
    assert (review.recommendation, review.items[22].answered_by) == ("approve", ["An agent"])
    assert '"An agent", and not gxsmith, judged item 23' in review.reason
    for form in ("markdown", "text", "json", "html"):
        text = gxsmith("review", folder, "--answers", "answers.yml", "--format", form, "-o", "-").stdout
        assert "An agent" in text and AGREED["reason"] in text


def test_the_form_has_true_digests_and_answers_nothing(folder, gxsmith, tmp_path):
    gxsmith("review", folder, "--format", "answers", "-o", "form.yml")
    (sheet,) = yaml.safe_load((tmp_path / "form.yml").read_text())["answers"]
    assert sheet["items"] == [{"item": 23, "status": None, "reason": None}] and len(sheet["sha256"]) == 4
    for name, digest in sheet["sha256"].items():
        assert hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest
    assert statuses(review_of(folder, answers=tmp_path / "form.yml"))[23] == "unverified"
    assert "may hold answers" in gxsmith("review", folder, "--format", "answers", "-o", "form.yml").stderr


@pytest.mark.parametrize("name", ["top-species.ga", "top-species-tests.yml", "README.md", "CHANGELOG.md"])
def test_an_answer_for_other_bytes_is_stale(folder, answer, gxsmith, name):
    path = answer(folder, AGREED)
    (folder / name).write_text((folder / name).read_text() + "\n")
    assert statuses(review_of(folder, answers=path))[23] == "unverified"
    said = gxsmith("review", folder, "--answers", path).stdout
    assert f'stale, since it was given for other bytes of "{name}"' in said


def test_a_mechanical_finding_stands(folder, answer):
    workflow = folder / "top-species.ga"
    workflow.write_text(workflow.read_text().replace('"license": "MIT"', '"license": "CC-BY-NC-4.0"'))
    review = review_of(folder, answers=answer(folder, AGREED | {"item": 4}))
    assert (statuses(review)[4], checks_of(review)) == ("needs attention", ["license-terms"])
    assert review.recommendation == "request changes" and "own checks" in review.unused_answers[0].text


def test_facts_and_absent_files_cannot_be_answered(tmp_path, answer):
    folder = submission(tmp_path / "repository", {"../.github/CODEOWNERS": "<removed>", "README.md": "<removed>"})
    workflow = folder / "top-species.ga"
    workflow.write_text(workflow.read_text().replace('"license": "MIT"', '"license": "Our own"'))
    review = review_of(folder, answers=answer(folder, AGREED, AGREED | {"item": 5}))
    assert [statuses(review)[item] for item in (5, 23)] == ["unverified"] * 2 and len(review.unused_answers) == 2


@pytest.mark.parametrize(("severity", "code"), [(None, 0), ("required", 1)])
def test_a_doubt_outweighs_agreement_and_is_a_finding(folder, answer, gxsmith, severity, code):
    doubt = {"item": 23, "status": "needs attention", "reason": "There is a tutorial.", "severity": severity}
    result = gxsmith("review", folder, "--answers", answer(folder, AGREED, doubt), "--format", "json")
    (finding,) = json.loads(result.stdout)["reviews"][0]["findings"]
    assert (result.exit_code, finding["item"], finding["file"]) == (code, 23, str(folder / "README.md"))
    assert finding["message"] == 'in the judgement of "An agent": There is a tutorial.'


def test_a_judged_version_step_is_tied_to_its_base(folder, answer):
    git(folder.parent, "init", "-b", "main")
    workflow, log = folder / "top-species.ga", folder / "CHANGELOG.md"
    for cutoff in ("c3>1", "c3>0"):
        workflow.write_text(workflow.read_text().replace("c3>0", "c3>1").replace("c3>1", cutoff))
        git(folder.parent, "add", ".")
        git(folder.parent, "commit", "-m", "A version")
    workflow.write_text(workflow.read_text().replace("Species totals", "Totals").replace('se": "0.1"', 'se": "0.2"'))
    log.write_text(log.read_text().replace("## [0.1]", "## [0.2] - 2026-12-02\n\nRenames the totals.\n\n## [0.1]"))
    path = answer(folder, AGREED, AGREED | {"item": 27}, options=["--base", "main"])
    for base, status in (("main", "pass"), ("main~1", "unverified")):
        found = statuses(review_of(folder, base=base, answers=path))
        assert (found[23], found[27]) == ("pass", status)


def test_answers_apply_to_a_pull_request(hub, examples, answer, gxsmith):
    base = published(examples)
    open_pull(hub, base, edited(base, f"{HOME}/README.md", "https://", ""))
    path = answer(".", AGREED, options=["--pr", ADDRESS])
    (review,) = json.loads(gxsmith("review", "--pr", ADDRESS, "--answers", path, "--format", "json").stdout)["reviews"]
    assert review["items"][22]["answered_by"] == ["An agent"]


def test_answers_about_another_workflow_are_not_used(folder, answer, examples):
    review = review_of(examples / "flawed", answers=answer(folder, AGREED))
    assert statuses(review)[23] == "unverified" and "no answer about" in review.unused_answers[0].text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must be a mapping"),
        ("answer: []", 'did you mean "answers"'),
        ("answers: [3]", "must be a mapping"),
        ("answers:\n- items:\n  - {item: 23, status: pass}", 'bad.yml:3: "reason" must be'),
        ("answers:\n- items: [{item: 23, status: pass, reason: x}]", '"by" must be'),
        ("answers:\n- items: [{item: 23, status: pass, reason: x}]", '"sha256" must'),
        ("answers:\n- items: [{item: [30], status: pass}]", "not the number"),
        ("answers:\n- items: [{item: 23, status: approve}]", '"approve" is no status'),
    ],
)
def test_a_mistake_names_its_line(folder, gxsmith, tmp_path, text, message):
    (tmp_path / "bad.yml").write_text(text)
    result = gxsmith("review", folder, "--answers", "bad.yml")
    assert result.exit_code == 2 and message in result.stderr
