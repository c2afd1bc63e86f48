import time

import pytest

from gxsmith.errors import GxsmithError
from gxsmith.remote.galaxy import GalaxyServer
from gxsmith.remote.http import RemoteError, Server, server_url
from support.json_server import json_server


def test_a_busy_server_is_asked_again_but_not_for_ever():
    answers = iter([(429, {}, {"retry-after": "0"}), (200, [1])])
    with json_server(lambda path: next(answers, (503, {}, {"retry-after": "0"}))) as server:
        assert Server(server.url).get("/x") == [1]
        with pytest.raises(RemoteError, match="503"):
            Server(server.url).get("/x")
    assert len(server.paths) == 6


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((400, {"err_msg": "Bad id", "err_code": 1}), 'answered 400: "Bad id"'),
        ((400, {"code": 1, "message": "Bad id"}), 'answered 400: "Bad id"'),
        ((500, b"\xff Oops"), "answered 500: Internal Server Error"),
        ((200, b"<html>"), "not the expected JSON"),
        ((200, {"a": 1}), "not the expected JSON"),
    ],
)
def test_each_kind_of_bad_answer_is_named(answer, words):
    with json_server(lambda path: answer) as server, pytest.raises(RemoteError, match=words):
        Server(server.url).find("/x", list[int])


def test_a_slow_server_times_out():
    with json_server(lambda path: time.sleep(0.3) or (200, 1)) as server, pytest.raises(RemoteError, match="within"):
        Server(server.url, timeout=0.05).get("/x")


def test_a_server_that_has_stopped_cannot_be_reached():
    with json_server(lambda path: (200, 1)) as server:
        client = Server(server.url)
    with pytest.raises(RemoteError, match="cannot reach") as caught:
        client.get("/x")
    assert caught.value.status is None


def test_the_key_does_not_follow_a_redirect():
    with (
        json_server(lambda path: (200, None)) as other,
        json_server(lambda path: (302, None, {"location": other.url + path})) as named,
        pytest.raises(RemoteError, match="redirects"),
    ):
        GalaxyServer(named.url, "secret").whoami()
    assert named.headers[0]["x-api-key"] == "secret"
    assert other.paths == []


def test_a_tool_id_stays_inside_its_route():
    with json_server(lambda path: (404, {})) as server:
        assert not GalaxyServer(server.url).has_tool("../users?x=#", "1+a")
    assert server.paths == ["/api/tools/users%3Fx%3D%23?tool_version=1%2Ba"]


def test_a_garbled_key_is_refused_without_being_shown():
    with pytest.raises(GxsmithError) as caught:
        GalaxyServer("http://127.0.0.1", "sec\nret")
    assert "sec" not in str(caught.value)


def test_addresses():
    assert server_url("shed.example.org/") == "https://shed.example.org"
    assert server_url("http://127.0.0.1:80/galaxy/") == "http://127.0.0.1:80/galaxy"
    for bad in ("", "ftp://example.org", "http://", "http://a:port", "http://a b", "https://me:hunter2@example.org"):
        with pytest.raises(GxsmithError) as caught:
            server_url(bad)
        assert "hunter2" not in str(caught.value)
