"""Waiting, retries, proxies and certificates, which are the same for every kind of server."""

import socket
import socketserver
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from email.utils import formatdate

import pytest

from gxsmith.remote.connection import Connection, RemoteError
from gxsmith.remote.github import GitHub
from gxsmith.remote.http import Server
from support.json_server import json_server

clients = pytest.mark.parametrize("client", [Server, lambda url: GitHub(url, "")], ids=["shed", "github"])


@pytest.fixture(autouse=True)
def plain_network(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy", "requests_ca_bundle", "curl_ca_bundle"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


def test_while_one_request_waits_for_a_rate_limit_no_other_goes_out():
    waits, during = [], []
    arrived = threading.Barrier(4)

    def answer(path):
        if waits:
            return 200, 1
        arrived.wait(30)
        return 429, {}, {"retry-after": "30"}

    def sleep(seconds):
        time.sleep(0.1)
        during.append(len(server.paths))
        waits.append(seconds)

    with json_server(answer) as server, ThreadPoolExecutor(4) as pool:
        connection = Connection("the shed", {}, 30, sleep)
        statuses = set(pool.map(lambda _: connection.send("GET", server.url).status_code, range(12)))
    assert (statuses, waits, during) == ({200}, [30], [4])


@clients
@pytest.mark.parametrize("wait", ["3600", formatdate(time.time() + 9000, usegmt=True), "9" * 400], ids=list("sdx"))
def test_a_limit_too_long_to_wait_for_stops_all_requests(client, wait):
    with json_server(lambda path: (429, {}, {"retry-after": wait})) as server:
        asking = client(server.url)
        for _ in range(3):
            with pytest.raises(RemoteError) as caught:
                asking.get("/x")
    assert (len(server.paths), "try again in" in caught.value.hint) == (1, True)


@clients
def test_a_dropped_connection_is_tried_again(client):
    answers = iter([None, (200, [1])])  # None makes the server's handler fail, and close the connection
    with json_server(lambda path: next(answers)) as server:
        assert client(server.url).get("/x") == [1]


def test_a_server_that_keeps_failing_is_given_up():
    with json_server(lambda path: None) as server:
        connection = Connection("the shed", {}, 30, lambda seconds: None)
        for _ in range(20):
            with pytest.raises(RemoteError, match="no answer"):
                connection.send("GET", server.url)
    assert len(server.paths) == 16


def test_closing_ends_a_wait(caplog):
    with json_server(lambda path: (429, {}, {"retry-after": "100"})) as server, ThreadPoolExecutor(1) as pool:
        client = Server(server.url)
        asked = pool.submit(client.get, "/x")
        while not asked.done():
            time.sleep(0.02)
            if "Waiting 100 s" in caplog.text:
                client.close()
    assert "interrupted" in str(asked.exception())


@contextmanager
def socks_proxy(port):
    """A SOCKS5 proxy that carries one exchange at a time, always to this port of loopback."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            for reply in (b"\5\0", b"\5\0\0\1" + bytes(6)):  # no password is needed; connected
                self.request.recv(512)
                self.request.sendall(reply)
            with socket.create_connection(("127.0.0.1", port)) as target:
                target.sendall(self.request.recv(65536))
                self.request.sendall(target.makefile("rb").read())

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield f"socks5://127.0.0.1:{proxy.server_address[1]}"
        proxy.shutdown()


@clients
def test_a_socks_proxy_is_used_and_named_when_it_is_down(client, monkeypatch):
    with json_server(lambda path: (200, "direct")) as direct, json_server(lambda path: (200, "proxied")) as behind:
        with socks_proxy(int(behind.url.rpartition(":")[2])) as proxy:
            monkeypatch.setenv("ALL_PROXY", proxy)
            assert client(direct.url).get("/x") == "proxied"
        with pytest.raises(RemoteError) as caught:
            client(direct.url).get("/x")
    assert "ALL_PROXY" in caught.value.hint


@clients
def test_a_proxy_of_an_unknown_kind_is_named_without_its_password(client, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://me:hunter2@127.0.0.1:1")
    with json_server(lambda path: (200, 1)) as server, pytest.raises(RemoteError, match="ALL_PROXY") as caught:
        client(server.url).get("/x")
    assert "hunter2" not in str(caught.value)


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out own.pem"
    command += " -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "own.pem", folder / "key.pem")
    return folder / "own.pem", context


@clients
def test_the_certificates_that_planemo_trusts_are_trusted(client, certificate, monkeypatch):
    with json_server(lambda path: (200, 1, {"content-length": "1"}), tls=certificate[1]) as server:
        with pytest.raises(RemoteError) as caught:
            client(server.url).get("/x")
        assert "certificate" in caught.value.hint
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate[0]))
        assert client(server.url).get("/x") == 1
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", "absent.pem")
        with pytest.raises(RemoteError, match=r"absent\.pem, which REQUESTS_CA_BUNDLE names"):
            client(server.url).get("/x")
