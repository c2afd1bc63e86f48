"""The GitHub client against the stand-in."""

import time

import pytest

from gxsmith.audit.github_standin import Reply
from gxsmith.remote.github import GitHub, GitHubError, UncertainWrite
from support.github import ScriptedGitHub

REPOSITORY = "galaxyproject/foundry"
ISSUES = f"/repos/{REPOSITORY}/issues"


class Rig:
    def __init__(self, hub):
        self.hub, self.waits = hub, []
        self.client = GitHub(hub.url, "test-token", sleep=self.waits.append, timeout=0.5)


@pytest.fixture
def rig():
    with ScriptedGitHub() as hub, (made := Rig(hub)).client:
        yield made


def test_pages_are_followed_by_their_link(rig):
    for number in range(250):
        rig.hub.add_issue(f"issue {number}")
    assert [issue["number"] for issue in rig.client.items(ISSUES)] == list(range(250, 0, -1))
    assert len(rig.hub.requests) == 3


@pytest.mark.parametrize("status", [403, 429])
def test_retry_after_is_obeyed_and_a_limited_write_is_made_once(rig, status):
    rig.hub.fail("POST", "issues", Reply(status, {"message": "slow down"}, {"retry-after": "7"}))
    assert rig.client.post(ISSUES, {"title": "a"})["number"] == 1
    assert (rig.waits, len(rig.hub.issues)) == ([7], 1)


def test_a_used_up_limit_waits_for_its_reset(rig):
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 30)}
    rig.hub.fail("GET", "user", Reply(403, {}, headers))
    rig.client.get("/user")
    assert 25 < rig.waits[0] <= 31


def test_a_limit_without_a_time_backs_off_from_a_minute_and_then_nothing_more_is_sent(rig):
    rig.hub.fail("GET", "user", Reply(403, {"message": "You have exceeded a secondary rate limit"}), times=9)
    for _ in range(2):
        with pytest.raises(GitHubError, match="rate limit"):
            rig.client.get("/user")
    assert (rig.waits, len(rig.hub.requests)) == ([60, 120], 3)


def test_a_plain_refusal_is_not_repeated(rig):
    rig.hub.fail("GET", "user", Reply(403, {"message": "Resource not accessible"}))
    with pytest.raises(GitHubError, match="403: Resource not accessible"):
        rig.client.get("/user")
    assert len(rig.hub.requests) == 1


def test_a_read_is_repeated_after_a_server_error(rig):
    rig.hub.fail("GET", "user", Reply(502), times=2)
    assert rig.client.get("/user") == {"login": "stand-in"}


@pytest.mark.parametrize("reply", [Reply(502), Reply(0), Reply(201, b"<html>")])
def test_a_write_without_a_clear_answer_is_never_repeated(rig, reply):
    rig.hub.fail("POST", "issues", reply, after_acting=True)
    with pytest.raises(UncertainWrite):
        rig.client.post(ISSUES, {"title": "a"})
    assert len(rig.hub.requests) == len(rig.hub.issues) == 1


def test_a_write_that_times_out_is_uncertain(rig):
    rig.hub.route("POST", ISSUES, lambda request: time.sleep(0.7) or Reply(201, {}))
    with pytest.raises(UncertainWrite, match="did not answer within"):
        rig.client.post(ISSUES, {"title": "a"})


def test_writes_are_a_second_apart(rig):
    rig.client.post(ISSUES, {"title": "a"})
    rig.client.post(ISSUES, {"title": "b"})
    assert len(rig.waits) == 1 and 0 < rig.waits[0] <= 1


def test_an_overlong_body_is_refused_with_the_reason(rig):
    with pytest.raises(GitHubError, match=r"422.*body is too long"):
        rig.client.post(ISSUES, {"title": "a", "body": "x" * 65_537})


def test_redirects_are_followed_on_the_same_host(rig):
    rig.hub.route("GET", "/old", lambda request: Reply(301, {}, {"Location": "/user"}))
    assert rig.client.get("/old")["login"] == "stand-in"
    assert rig.hub.requests[-1].headers["authorization"] == "Bearer test-token"


@pytest.mark.parametrize("header", ["Location", "Link"])
def test_no_answer_leads_the_client_or_its_token_to_another_host(rig, header):
    with ScriptedGitHub() as other:
        value = f"{other.url}/user" if header == "Location" else f'<{other.url}/user>; rel="next"'
        rig.hub.fail("GET", "issues", Reply(302 if header == "Location" else 200, [], {header: value}))
        with pytest.raises(GitHubError, match="another host"):
            list(rig.client.items(ISSUES))
        assert other.requests == []


def test_a_token_is_not_taken_for_plain_http_beyond_loopback():
    with pytest.raises(GitHubError, match="plain http"):
        GitHub("http://github.invalid", "test-token")


def test_search_says_whether_it_is_complete(rig):
    rig.hub.add_issue("slow clone")
    rig.hub.add_issue("slow clone", pull_request={})
    query = f"clone repo:{REPOSITORY}"
    found, complete = rig.client.search_issues(query)
    assert ([issue["number"] for issue in found], complete) == ([1], True)
    rig.hub.incomplete_search = True
    assert rig.client.search_issues(query) == ([], False)


def test_a_search_with_over_a_thousand_results_is_not_complete(rig):
    for _ in range(1001):
        rig.hub.add_issue("clone")
    found, complete = rig.client.search_issues(f"clone repo:{REPOSITORY}")
    assert (len(found), complete) == (1000, False)


def test_files_of_any_size_and_name_are_read(rig):
    files = rig.hub.files["main"] = {"a b/c#d.md": b"small", "large.json": b"x" * 2_000_000, "empty": b""}
    assert {path: rig.client.file(REPOSITORY, path, "main") for path in rig.client.tree(REPOSITORY, "main")} == files
    assert rig.client.file(REPOSITORY, "a b", "main") is rig.client.file(REPOSITORY, "absent", "main") is None


def test_a_truncated_tree_is_not_taken_for_the_whole(rig):
    rig.hub.fail("GET", "trees", Reply(200, {"truncated": True, "tree": []}))
    with pytest.raises(GitHubError, match="only some"):
        rig.client.tree(REPOSITORY, "main")
