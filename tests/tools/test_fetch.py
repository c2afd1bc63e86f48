"""``tools fetch``, and a shed that fails part of the way."""

import json

from gxsmith.tools.toolbox import Toolbox
from support.scripted_shed import scripted_shed
from support.shed_tools import TOOLS
from support.sieves import MAIN, pinned_sieves, pins

NAMES = ["sieve_added", "sieve_moved"]
SHED = {f"sieves/{name}": {"r1": [TOOLS[name]["1.0"]], "r2": [TOOLS[name]["2.0"]]} for name in NAMES}


def test_after_a_fetch_a_repository_is_checked_and_upgraded_with_no_server(gxsmith, tmp_path):
    paths = [pinned_sieves(tmp_path / name, **{name: "r1"}) for name in NAMES]
    assert "gxsmith tools fetch" in gxsmith("upgrade", ".", "--offline").stdout
    with scripted_shed(SHED) as shed:
        result = gxsmith("tools", "fetch", ".", "--tool-shed", shed.url)
    assert (result.exit_code, result.stdout) == (0, "4 tool versions: 4 found\n")
    assert len(set(shed.paths)) == len(shed.paths)
    assert gxsmith("tools", "fetch", ".", "--offline").exit_code == 0
    assert gxsmith("upgrade", ".", "--offline").exit_code == 0
    assert [pins(path) for path in paths] == [{name: ("2.0", "r2")} for name in NAMES]


def test_a_second_run_asks_only_for_the_definitions_that_the_first_missed(gxsmith, tmp_path):
    pinned_sieves(tmp_path, **dict.fromkeys(NAMES, "r1"))
    broken = ["sieve_moved/versions/1.0"]
    with scripted_shed(SHED, lambda path: (500, {}) if path.endswith(tuple(broken)) else None) as shed:
        command = ["tools", "fetch", ".", "--tool-shed", shed.url, "--pinned-only"]
        result = gxsmith(*command)
        assert (result.exit_code, "sieve_moved 1.0, in sieves.ga" in result.stdout) == (1, True)
        broken.clear()
        shed.paths.clear()
        assert json.loads(gxsmith(*command, "--format", "json").stdout)["complete"]
    assert {path.split("/")[3] for path in shed.paths if path.startswith("/api/tools/")} == {
        "sieves~sieve_moved~sieve_moved"
    }


def test_without_its_xml_a_definition_serves_and_says_what_it_lacks_until_the_xml_comes():
    tool, broken = f"{MAIN}/repos/sieves/sieve_added/sieve_added/1.0", ["tool_source"]
    with scripted_shed(SHED, lambda path: (500, {}) if path.endswith(tuple(broken)) else None) as shed:
        for toolbox in (Toolbox([shed.url]), Toolbox([shed.url], offline=True)):
            found = toolbox.definition(tool)
            assert (found.status, "defaults of text" in found.reason, "500" in found.reason) == ("found", True, True)
        broken.clear()
        assert Toolbox([shed.url]).definition(tool).value.parameters
    assert Toolbox(offline=True).definition(tool).reason == ""


def test_a_cache_that_cannot_be_written_and_a_broken_workflow_are_told(gxsmith, tmp_path, monkeypatch):
    path = pinned_sieves(tmp_path, sieve_added="r1")
    (tmp_path / "broken.ga").write_text("{")
    with scripted_shed(SHED) as shed:
        result = gxsmith("tools", "fetch", ".", "--tool-shed", shed.url)
        assert (result.exit_code, "broken.ga:1" in result.stdout, "2 found" in result.stdout) == (1, True, True)
        monkeypatch.setenv("XDG_CACHE_HOME", str(path))
        result = gxsmith("tools", "fetch", path, "--tool-shed", shed.url)
    assert (result.exit_code, "cannot write to the cache" in result.stderr) == (2, True)
