import json
import os
import select
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import click
import pytest
from click.testing import CliRunner
from platformdirs import user_cache_path

from gxsmith.cli.progress import progress_bar
from gxsmith.cli.streams import guarded_streams
from gxsmith.cli.tool_options import tool_options
from gxsmith.errors import GxsmithError
from gxsmith.tools.cache import NOT_CACHED, cache_folder
from gxsmith.tools.definition import MAIN_SHED
from gxsmith.tools.toolbox import Toolbox
from support.json_server import json_server
from support.scripted_shed import scripted_shed
from support.shed_tools import tool_xml

TOOL = f"{MAIN_SHED}/repos/own/repo/tool"


def shed(path):
    if "broken" in path:
        return 200, {"inputs": [{"type": "conditional"}], "outputs": []}
    if path.endswith("/versions"):
        return 200, [{"id": "1.10"}, {"id": "1.9"}]
    return 200, {"inputs": [], "outputs": [], "repository_revision": {"changeset_revision": "abc"}}


def test_each_definition_is_fetched_once_and_one_failure_stops_no_other():
    pins = [(f"{TOOL}/{n}", None) for n in range(8)] + [(TOOL, str(n)) for n in range(8)] + [("broken", "1")]
    reports = []
    with json_server(shed) as server:
        found = Toolbox([server.url], progress=lambda *report: reports.append(report[1:])).definitions(pins)
        assert [lookup.status for lookup in found.values()] == ["found"] * 16 + ["could not check"]
        assert len(server.paths) == 18  # a model and an XML each
        assert Toolbox([server.url]).definitions(pins[:-1]) == {pin: found[pin] for pin in pins[:-1]}
        assert len(server.paths) == 18
    assert reports == [(done, 9) for done in range(10)]
    assert found[TOOL, "3"].value.id == f"{TOOL}/3"


def test_requests_overlap_but_no_more_than_four():
    running, most = [], []

    def slow(path):
        running.append(path)
        most.append(len(running))
        time.sleep(0.05)
        running.remove(path)
        return shed(path)

    with json_server(slow) as server:
        Toolbox([server.url]).versions_of(f"tool{n}" for n in range(12))
    assert 1 < max(most) <= 4


def test_an_old_list_of_versions_serves_offline_but_never_hides_a_dead_server():
    assert not Toolbox(offline=True).has_sources
    with json_server(shed) as server:
        assert Toolbox([server.url], offline=True).versions(TOOL).status == "could not check"
        assert server.paths == []
        assert Toolbox([server.url]).definition(TOOL).value.version == "1.10"
    assert Toolbox([server.url]).versions(TOOL).status == "could not check"
    for toolbox in (Toolbox([server.url], offline=True), Toolbox(offline=True)):
        assert toolbox.versions(TOOL).value == ["1.9", "1.10"]
        assert toolbox.definition(TOOL, "1.10").status == "found"
        assert toolbox.definition(TOOL, "1.9").status == "could not check"


def test_a_host_named_only_in_a_workflow_is_not_contacted():
    with json_server(shed) as stranger, json_server(shed) as named:
        tool = f"{stranger.url.removeprefix('http://')}/repos/own/repo/tool/1.9"
        assert "--tool-shed" in Toolbox([named.url]).definition(tool).reason
        assert stranger.paths == named.paths == []
        assert Toolbox([named.url, stranger.url]).definition(tool).status == "found"
        assert named.paths == []


def test_the_galaxy_key_goes_only_to_the_galaxy():
    with json_server(lambda path: (404, {})) as galaxy, json_server(shed) as server:
        assert Toolbox([server.url], galaxy.url, galaxy_key="secret").versions(TOOL).status == "found"
    assert [headers["x-api-key"] for headers in galaxy.headers + server.headers] == ["secret", None]
    assert not any("secret" in path.read_text() for path in cache_folder().rglob("*.json"))


def test_a_named_folder_has_no_fallback(own_tools):
    assert Toolbox(tool_dirs=[own_tools]).versions(TOOL).status == "not found"
    found = Toolbox(tool_dirs=[own_tools]).definition(f"{MAIN_SHED}/repos/own/repo/sieve_order").value
    assert found.id == f"{MAIN_SHED}/repos/own/repo/sieve_order/1.10.0+galaxy10"
    assert found.repository.changeset_revision is None


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    with json_server(shed) as server, ThreadPoolExecutor(6) as runs:
        assert all(runs.map(lambda _: Toolbox([server.url]).definition(TOOL, "1").value, range(12)))
        [kept] = cache_folder().glob("*/*")
        kept.write_bytes(b'{"id": "\xff')
        assert Toolbox([server.url]).definition(TOOL, "1").status == "found"
        assert Toolbox([server.url], cache=tmp_path / "file").definition(TOOL, "1").status == "found"


def test_search(own_tools):
    def exact(text):
        return [match.id for match in Toolbox(tool_dirs=[own_tools]).search(text).value if match.exact]

    assert exact("sieve_added") == exact(" SIEVE Added") == ["sieve_added"]
    assert exact("twin strainer") == ["twin_one", "twin_two"]
    assert exact("sieve") == []
    assert Toolbox(tool_dirs=[own_tools]).search("colander").status == "not found"


def test_a_folder_is_read_again_when_a_macro_outside_it_changes(tmp_path):
    (tmp_path / "tools").mkdir()
    xml = tool_xml("t", "@V@").replace("<command>", "<macros><import>../macros.xml</import></macros><command>")
    (tmp_path / "tools/t.xml").write_text("\ufeff" + xml, newline="\r\n")
    for version in ("1", "1.1"):
        (tmp_path / "macros.xml").write_text(f'<macros><token name="@V@">{version}</token></macros>')
        assert Toolbox(tool_dirs=[tmp_path / "tools"]).definition("t").value.version == version


def test_a_broken_file_leaves_only_its_own_tool_unchecked(tmp_path):
    (tmp_path / "good.xml").write_text(tool_xml("good", "1"))
    (tmp_path / "cut.xml").write_text(tool_xml("cut", "2")[:-30])
    (tmp_path / "odd.xml").write_text(tool_xml("odd", "1", '<param name="x" type="hologram"/>'))
    toolbox = Toolbox(tool_dirs=[tmp_path])
    assert toolbox.definition("good").status == "found"
    for tool in ("cut", "odd"):
        assert toolbox.definition(tool).status == "could not check"
        assert f"{tool}.xml" in toolbox.definition(tool).reason
    with pytest.raises(GxsmithError, match="not a folder"):
        Toolbox(tool_dirs=[tmp_path / "absent"])


def test_python_in_a_validator_is_not_run(define, tmp_path):
    trace = tmp_path / "ran"
    define(f'<param name="x" type="text"><validator type="expression">open("{trace}", "w")</validator></param>')
    assert not trace.exists()


def test_a_warm_cache_imports_nothing_heavy(own_tools):
    script = """
import json, pathlib, sys
from gxsmith.tools.toolbox import Toolbox
import gxsmith.tools.migrate
toolbox = Toolbox([sys.argv[1]], tool_dirs=[pathlib.Path(sys.argv[2])])
assert all(found.value for found in toolbox.definitions([("sieve_added", "1.0"), ("other", "1")]).values())
print(json.dumps(sorted({"galaxy", "httpx", "rich"} & sys.modules.keys())))
"""
    with json_server(shed) as server:
        runs = [subprocess.check_output([sys.executable, "-c", script, server.url, own_tools]) for _ in range(2)]
    assert "httpx" in json.loads(runs[0])
    assert json.loads(runs[1]) == []


def test_the_options_make_a_toolbox(own_tools):
    @click.command()
    @tool_options(main_shed=False)
    def command(toolbox):
        click.echo(toolbox.versions("sieve_added").status)

    assert CliRunner().invoke(command, ["--tool-dir", str(own_tools)]).output == "found\n"
    assert CliRunner().invoke(command, []).output == "could not check\n"


@pytest.mark.parametrize("terminal", [True, False])
def test_slow_work_shows_a_bar_on_a_terminal_only(terminal, monkeypatch):
    pty = pytest.importorskip("pty")
    monkeypatch.setenv("TERM", "xterm")
    screen, device = pty.openpty() if terminal else os.pipe()
    shown = b""
    with os.fdopen(device, "w", encoding="utf-8") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        patch.setattr(sys, "__stderr__", stderr)
        with guarded_streams(), progress_bar() as report:
            report("Reading [red]", 1, 3)
            while b"1/3" not in shown and select.select([screen], [], [], 30 if terminal else 0.5)[0]:
                shown += os.read(screen, 4096)
    os.close(screen)
    assert (b"Reading [red]" in shown) == terminal
    assert (b"\x1b[?25l" in shown) == terminal  # the bar's own control codes are not spelt out


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere platformdirs gives the folder")
def test_the_cache_is_where_platformdirs_has_it(monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    assert cache_folder().parent == user_cache_path("gxsmith", appauthor=False)


DAMAGE = {
    "empty": lambda data: b"",
    "cut in half": lambda data: data[: len(data) // 2],
    "without its last byte": lambda data: data[:-1],
    "zeros": lambda data: bytes(len(data)),
    "written twice": lambda data: data * 2,
    "not UTF-8": lambda data: data.replace(b'"', b'"\xff', 3),
    "of another shape": lambda data: b"5",
    "nested too deep": lambda data: b'{"other":' + b"[" * 100_000,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_in_the_cache_counts_as_absent(damage, own_tools, tmp_path):
    def answers(*sheds, **options):
        with Toolbox(sheds, cache=tmp_path, **options) as toolbox:
            return [toolbox.versions(tool), toolbox.definition(tool, "1.0"), toolbox.revisions(tool)]

    tool = f"{MAIN_SHED}/repos/sieves/sieve_added/sieve_added"
    with scripted_shed({"sieves/sieve_added": {"r1": [tool_xml("sieve_added", "1.0")]}}) as server:
        from_shed, from_folder = answers(server.url), answers(tool_dirs=[own_tools])
        assert answers(offline=True) == from_shed
        assert [answer.status for answer in from_shed + from_folder[:2]] == ["found"] * 5
        for path in tmp_path.glob("*/*.json"):
            path.write_bytes(damage(path.read_bytes()))
        versions, definition, revisions = answers(offline=True)
        assert (versions.reason, definition.reason, revisions.value) == (NOT_CACHED, NOT_CACHED, None)
        assert answers(tool_dirs=[own_tools]) == from_folder
        assert answers(server.url) == answers(offline=True) == from_shed
