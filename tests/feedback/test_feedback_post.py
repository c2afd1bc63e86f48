"""Posting: only what was confirmed, at most once, and the ledger afterwards."""

import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml

from gxsmith.audit.github_standin import Reply
from gxsmith.errors import GxsmithError
from gxsmith.feedback import post_feedback, report_feedback
from gxsmith.remote.github import GitHub
from support.feedback import EXPECTED, OTHER, TITLE, Triage, entry, issue, put, write_ledger

URL = "https://github.com/galaxyproject/foundry/issues/1"
# Runs the command line, and ends the process without any cleanup at its Nth use of the network or change to a file.
KILLED_AT = """
import os, sys
from gxsmith.cli.main import main
left = int(sys.argv.pop(1))
def count(event, details):
    global left
    writing = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if writing or event in ("socket.connect", "fcntl.flock", "os.rename", "os.remove", "os.chmod"):
        left -= 1
        if left == 0:
            os._exit(9)
sys.addaudithook(count)
main()
"""


class Posting(Triage):
    def __init__(self, folder, github, entries=None, **options):
        super().__init__(folder, entries or [entry()], **options)
        self.github = github
        self.before = self.ledger.read_bytes()
        self.arguments = ["feedback", "post", str(self.ledger), "--drafts", str(self.drafts_file)]

    def post(self, **options):
        return post_feedback(self.ledger, self.drafts_file, **{"github": self.github, **options})

    def digests(self):
        return [post.digest for post in self.post()]

    def send(self):
        return [post.outcome for post in self.post(confirm=self.digests())]

    def edit(self, old, new):
        put(self.drafts_file, self.drafts_file.read_text().replace(old, new))

    def states(self):
        return [(each["status"], each["issue"]) for each in yaml.safe_load(self.ledger.read_text())["entries"]]


@pytest.fixture
def posting(tmp_path, github):
    return Posting(tmp_path, github)


def writes(hub):
    return [request for request in hub.requests if request.method != "GET"]


def test_what_is_shown_is_what_is_sent_and_only_once_its_digest_is_given(tmp_path, hub, github, gxsmith):
    posting = Posting(tmp_path, github, [entry(), entry("b", **OTHER)])
    shown = gxsmith(*posting.arguments, input="y\ny\n")
    assert shown.exit_code == 1 and writes(hub) == [] and posting.ledger.read_bytes() == posting.before
    first, _ = re.findall(r"Digest: (\w+)", shown.stdout)
    assert gxsmith(*posting.arguments, "--confirm", first).exit_code == 0
    (made,) = hub.issues
    assert made["body"].startswith("Posted by an AI assistant on avery's behalf.\n")
    assert made["body"] in shown.stdout and f"Title: {made['title']}\n" in shown.stdout
    assert posting.states() == [("filed", URL), ("open", None)]
    again = gxsmith(*posting.arguments, "--confirm", first, "--format", "json")
    assert [post["outcome"] for post in json.loads(again.stdout)["posts"]] == ["settled", "unconfirmed"]
    assert len(writes(hub)) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a terminal")
def test_a_terminal_is_asked_about_each_draft(tmp_path, hub, github):
    posting = Posting(tmp_path, github, [entry(), entry("b", **OTHER)])
    ours, theirs = os.openpty()
    os.write(ours, b"\ny\n")
    with subprocess.Popen([sys.executable, "-m", "gxsmith", *posting.arguments], stdin=theirs, stdout=theirs) as child:
        shown = b""
        while b"Draft 2: posted" not in shown and child.poll() is None:
            shown += os.read(ours, 65_536)
    os.close(ours), os.close(theirs)
    assert shown.count(b"Digest: ") == 2 and posting.states() == [("open", None), ("filed", URL)]


@pytest.mark.parametrize("digest", ["yes", "all", ""])
def test_there_is_no_blanket_yes(posting, hub, digest):
    with pytest.raises(GxsmithError, match="nothing was sent"):
        posting.post(confirm=[digest])
    assert writes(hub) == []


def test_an_edited_draft_gets_a_new_digest_and_is_screened_again(posting, hub):
    old = posting.digests()
    posting.edit("### Subject", "Ask @team about the log of #4 in /home/avery/a.log.\n\n### Subject")
    posting.edit("Posted by an AI assistant on <user>'s behalf.", "")
    put(posting.drafts_file, "\ufeff" + re.sub("<!--.*-->", "", posting.drafts_file.read_text()).replace("\n", "\r\n"))
    with pytest.raises(GxsmithError, match="no draft has the digest"):
        posting.post(confirm=old)
    assert posting.post()[0].removed == ("local path",) and posting.send() == ["posted"]
    body = hub.issues[0]["body"]
    assert body.startswith("Posted by") and "gxsmith-feedback" in body and not re.search(r"@\w|#\d|/home", body)


def test_an_unedited_draft_is_sent_as_it_was_written(tmp_path, github):
    evidence = "Binning stopped at @TOOL_VERSION@ in step #3 of /data/x/y.\nSee the log:"
    posting = Posting(tmp_path, github, [entry(evidence=evidence)])
    assert posting.post()[0].draft.body == posting.report.drafts[0].body.replace("<user>", "avery")


def test_a_new_report_keeps_edited_drafts(tmp_path, posting):
    assert len(Triage(tmp_path, [entry()]).report.files) == 2
    posting.edit(EXPECTED, "My own words.")
    kept = Triage(tmp_path, [entry()]).report.files[2]
    assert kept.name == "foundry-issue-drafts.edited-1.md" and "My own words." in kept.read_text()


def test_entries_in_several_ledgers_and_irregular_forms_are_all_recorded(tmp_path, hub, github):
    first, second = entry(), entry("twin", issue=["https://github.com/galaxyproject/foundry/issues/99"])
    del first["issue"]
    second["observed_in"] = first["observed_in"]  # written with an anchor and an alias
    ledgers = [write_ledger(tmp_path / "a", [first, second]), write_ledger(tmp_path / "b", [first])]
    drafts = report_feedback(ledgers, tmp_path, github=github).files[1]
    assert [post.outcome for post in post_feedback(ledgers, drafts, ask=bool, github=github)] == ["posted"]
    recorded = [(it["status"], it["issue"]) for each in ledgers for it in yaml.safe_load(each.read_text())["entries"]]
    assert recorded == [("filed", URL), ("filed", [*second["issue"], URL]), ("filed", URL)]


def test_a_real_ledger_is_posted_as_drafted_and_changes_only_in_status_and_issue(tmp_path, shared, hub, github):
    before = (shared / "formats/feedback-ledgers/demo-top-level-phases/foundry-feedback.ledger.yml").read_text()
    ledger = put(tmp_path / "ledger.yml", before)
    report = report_feedback(ledger, tmp_path, github=github)
    post_feedback(ledger, report.files[1], ask=bool, github=github)
    assert [made["body"] for made in hub.issues] == [it.body.replace("<user>", "avery") for it in report.drafts]
    lines = zip(before.splitlines(), ledger.read_text().splitlines(), strict=True)
    assert [new.split(":")[0] for old, new in lines if old != new] == ["  status", "  issue"] * 5


def test_a_draft_cannot_be_aimed_at_another_repository(posting):
    posting.edit("in galaxyproject/foundry", "in galaxyproject/planemo")
    with pytest.raises(GxsmithError, match=r"drafts\.md:\d+: draft 1 must be a new issue in galaxyproject/foundry"):
        posting.post()


@pytest.mark.parametrize("syntax", ["yaml", "json"])
def test_the_ledger_changes_by_the_smallest_edit(posting, syntax):
    text = posting.ledger.read_text()
    if syntax == "json":
        before = json.dumps(yaml.safe_load(text), indent=3)
        after = before.replace('"open"', '"filed"').replace('"issue": null', f'"issue": "{URL}"')
    else:
        before = "\ufeff# mine\r\n" + text.replace("status: open", "status:  open  # look").replace("\n", "\r\n")
        after = before.replace(" open ", " filed ").replace("issue: null", f"issue: {URL}")
    put(posting.ledger, before)
    assert posting.send() == ["posted"] and posting.ledger.read_bytes() == after.encode()


@pytest.mark.parametrize("lost", [False, True])
def test_a_comment_is_made_once_and_marks_its_entry_a_duplicate(tmp_path, hub, github, lost):
    hub.add_issue(TITLE)
    posting = Posting(tmp_path, github, issues=[issue(1)])
    hub.fail("POST", "comments", Reply(0), after_acting=True, times=lost)
    assert posting.send() == ["posted"] and posting.states() == [("duplicate", f"{URL}#issuecomment-1")]
    posting.ledger.write_bytes(posting.before)
    assert posting.send() == ["found"] and len(hub.comments[1]) == len(hub.issues) == 1


@pytest.mark.parametrize("status", [401, 403, 410, 422, 500])
def test_a_failure_is_reported_and_leaves_the_entry_open(posting, hub, gxsmith, status):
    hub.fail("POST", "issues", Reply(status, {"message": "No."}))
    result = gxsmith(*posting.arguments, "--confirm", *posting.digests())
    assert result.exit_code == 1 and f"answered {status}" in result.stderr and len(writes(hub)) == 1
    assert posting.ledger.read_bytes() == posting.before
    assert posting.send() == ["posted"] and len(hub.issues) == 1


def test_a_server_error_after_the_issue_was_made_posts_nothing_twice(posting, hub):
    hub.fail("POST", "issues", Reply(502), after_acting=True)
    assert posting.send() == ["posted"] and len(writes(hub)) == 1 and posting.states() == [("filed", URL)]


def test_a_write_that_lands_late_is_waited_for(posting, hub):
    hub.fail("POST", "issues", Reply(504))
    assert posting.send() == ["failed"]
    with GitHub(sleep=lambda seconds: hub.add_issue(**writes(hub)[0].body)) as posting.github:
        assert posting.send() == ["found"]
    assert len(hub.issues) == len(writes(hub)) == 1


def test_nothing_is_sent_when_the_issues_cannot_be_looked_through(posting, hub):
    hub.fail("GET", "issues", Reply(500), times=9)
    assert posting.send() == ["failed"] and writes(hub) == []


def test_a_new_report_after_a_lost_answer_still_ends_with_one_issue(tmp_path, posting, hub, github):
    posting.send()
    again = Posting(tmp_path, github, checkout=None, issues=None, offline=False)
    assert again.send() == ["found"] and again.states() == [("filed", URL)] and len(writes(hub)) == 1


def test_a_draft_that_overlaps_an_earlier_post_is_not_sent(tmp_path, posting, hub, github):
    posting.send()
    assert Posting(tmp_path, github, [entry(), entry("twin")]).send() == ["failed"] and len(hub.issues) == 1


@pytest.mark.parametrize("fault", ["changed entry", "wontfix", "read-only ledger", "overlong body"])
def test_what_would_go_wrong_is_found_before_the_post(posting, hub, fault):
    if fault == "read-only ledger":
        posting.ledger.chmod(0o444)
    elif fault == "overlong body":
        posting.edit(EXPECTED, "The step is slow.\n\n" * 4000)
    else:
        old, new = ("status: open", "status: wontfix") if fault == "wontfix" else ("binning", "sorting")
        put(posting.ledger, posting.ledger.read_text().replace(old, new))
    assert posting.send() == ["settled" if fault == "wontfix" else "failed"] and writes(hub) == []


def test_two_runs_at_once_post_once(posting, hub):
    together = threading.Barrier(2)
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(posting.post, github=None, ask=lambda post: together.wait(10) >= 0) for _ in range(2)]
    assert sorted(run.result()[0].outcome for run in runs) == ["posted", "settled"] and len(hub.issues) == 1


def test_a_kill_while_github_makes_the_issue(posting, hub):
    def make_and_kill(request):
        child.kill()
        return Reply(201, hub.add_issue(**request.body))

    hub.route("POST", ".*/issues", make_and_kill)
    child = subprocess.Popen([sys.executable, "-m", "gxsmith", *posting.arguments, "--confirm", *posting.digests()])
    assert child.wait() != 0 and posting.ledger.read_bytes() == posting.before
    assert posting.send() == ["found"] and len(hub.issues) == 1 and posting.states() == [("filed", URL)]


@pytest.mark.slow
def test_a_kill_at_each_step_and_a_second_run_end_with_one_issue_and_a_whole_ledger(posting, hub):
    arguments, seen = [*posting.arguments, "--confirm", *posting.digests()], set()
    after = posting.before.replace(b"status: open", b"status: filed").replace(b"issue: null", f"issue: {URL}".encode())
    for step in range(1, 50):
        hub.issues.clear()
        posting.ledger.write_bytes(posting.before)
        child = subprocess.run([sys.executable, "-B", "-c", KILLED_AT, str(step), *arguments], capture_output=True)
        assert posting.ledger.read_bytes() in (posting.before, after)
        seen.update(posting.send())
        assert len(hub.issues) == 1 and posting.ledger.read_bytes() == after
        if child.returncode != 9:
            break
    assert child.returncode == 0 and step > 8 and seen == {"posted", "found", "settled"}


def test_a_failed_post_stands_in_the_run_review_until_it_succeeds(hub, posting):
    review = posting.report.files[0]
    hub.fail("POST", "issues", Reply(422, {"message": "Validation Failed"}))
    assert posting.send() == ["failed"]
    section = review.read_text().removeprefix(posting.review)
    assert "## Failed posts" in section and "- Draft 1: " in section and "Validation Failed" in section
    assert posting.send() == ["posted"] and review.read_text() == posting.review
