"""The revision that ``upgrade``, ``update`` and ``validate`` write and accept, as a shed's revisions move."""

import json

import pytest

from support.folders import snapshot
from support.scripted_shed import scripted_shed
from support.shed_tools import TOOLS, commit, publish, shed_id, tool_xml, write_tools
from support.sieves import MAIN, pinned_sieves, pins

ADDED, REMOVED = TOOLS["sieve_added"], TOOLS["sieve_removed"]


@pytest.fixture
def repositories():
    return {"sieves/sieve_added": {"r1": [ADDED["1.0"]], "r2": [ADDED["2.0"]]}}


@pytest.fixture
def shed(repositories):
    with scripted_shed(repositories) as server:
        yield ["--tool-shed", server.url]


@pytest.mark.parametrize("form", ["ga", "gxformat2"])
def test_a_revision_that_moves_after_its_definition_is_cached_is_repinned(gxsmith, tmp_path, shed, repositories, form):
    path = pinned_sieves(tmp_path, form=form, sieve_added="r1")
    assert gxsmith("upgrade", path, *shed).exit_code == 0
    assert pins(path) == {"sieve_added": ("2.0", "r2")}
    own = repositories["sieves/sieve_added"]
    own["r3"] = own.pop("r2")
    result = gxsmith("validate", path, *shed)
    assert (result.exit_code, "[revision-stale]" in result.stdout, "write r3" in result.stdout) == (1, True, True)
    before = path.read_text()
    result = gxsmith("upgrade", path, *shed)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "1 tool step: 1 repinned")
    assert path.read_text() == before.replace("r2", "r3").replace("0.10", "0.11")
    assert "sieve_added/2.0` was pinned to revision `r3`" in (tmp_path / "CHANGELOG.md").read_text()
    assert gxsmith("validate", path, *shed).exit_code == 0


def test_any_revision_with_the_version_stays_and_a_move_takes_the_newest(gxsmith, tmp_path, shed, repositories):
    repositories["sieves/sieve_added"]["r3"] = [ADDED["2.0"], tool_xml("other", "1")]
    path = pinned_sieves(tmp_path, sieve_added="r1")
    gxsmith("upgrade", path, *shed)
    assert pins(path) == {"sieve_added": ("2.0", "r3")}
    path.write_text(path.read_text().replace("r3", "r2"))
    assert "1 current" in gxsmith("upgrade", path, *shed).stdout


def test_a_step_that_waits_for_a_person_is_still_repinned(gxsmith, tmp_path, shed, repositories):
    repositories["sieves/sieve_removed"] = {"s1": [REMOVED["1.0"]], "s2": [REMOVED["2.0"]]}
    path = pinned_sieves(tmp_path, settings={"min_length": 7}, sieve_removed="gone", sieve_added="r1")
    assert "1 by hand, 1 upgraded" in gxsmith("upgrade", path, *shed).stdout
    assert pins(path) == {"sieve_removed": ("1.0", "s1"), "sieve_added": ("2.0", "r2")}


def test_the_cache_never_takes_a_revision_back(gxsmith, tmp_path, shed, repositories):
    del repositories["sieves/sieve_added"]["r2"]
    path = pinned_sieves(tmp_path, sieve_added="newer")
    gxsmith("tools", "fetch", path, *shed)
    before = snapshot(tmp_path)
    result = gxsmith("upgrade", path, "--offline")
    assert (result.exit_code, "1 could not check" in result.stdout, snapshot(tmp_path)) == (1, True, before)
    result = gxsmith("validate", path)
    assert (result.exit_code, "[revision-stale]" in result.stdout) == (0, True)


@pytest.mark.parametrize(
    ("held", "words"), [({"r2": [ADDED["2.0"]]}, "no version 1.0"), (None, "no repository sieves/sieve_added")]
)
def test_what_the_shed_lacks_is_an_error(gxsmith, tmp_path, held, words):
    path = pinned_sieves(tmp_path, sieve_added="r1")
    with scripted_shed({"sieves/sieve_added": held} if held else {}) as server:
        result = gxsmith("validate", path, "--tool-shed", server.url)
    assert (result.exit_code, words in result.stdout) == (1, True)


def test_unlisted_revisions_are_not_called_current(gxsmith, tmp_path):
    path = pinned_sieves(tmp_path, sieve_added="r1")
    only = {"sieves/sieve_added": {"r1": [ADDED["1.0"]]}}
    with scripted_shed(only, lambda path: (500, {}) if "metadata" in path else None) as server:
        result = gxsmith("upgrade", path, "--tool-shed", server.url)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "1 tool step: 1 could not check")


@pytest.mark.parametrize(("uploads", "total"), [(["odd_a", "1.0"], "1 current"), (["1.0", "odd_a"], "could not check")])
def test_a_version_without_an_order_counts_by_when_it_came(gxsmith, tmp_path, uploads, total):
    path = pinned_sieves(tmp_path, sieve_added="1.0")
    held = {version: [tool_xml("sieve_added", version)] for version in uploads}
    with scripted_shed({"sieves/sieve_added": held}) as server:
        assert gxsmith("upgrade", path, "--tool-shed", server.url).stdout.endswith(f"{total}\n")


def test_a_source_without_the_pinned_version_is_no_evidence(gxsmith, tmp_path):
    tools = write_tools(tmp_path / "tools", {"sieve_added": {"0.5": tool_xml("sieve_added", "0.5")}})
    result = gxsmith("upgrade", pinned_sieves(tmp_path, sieve_added="r1"), "--tool-dir", tools)
    assert result.stdout.endswith("1 not found\n")


def test_a_move_from_a_folder_is_unfinished_until_a_shed_tells_the_revision(gxsmith, tmp_path, own_tools, shed):
    path = pinned_sieves(tmp_path, sieve_added="r1")
    for _ in range(2):
        result = gxsmith("upgrade", path, "--tool-dir", own_tools)
        assert (result.exit_code, "changeset_revision is empty" in result.stdout) == (1, True)
    assert gxsmith("upgrade", path, *shed).exit_code == 0
    assert pins(path) == {"sieve_added": ("2.0", "r2")}


def test_a_move_from_a_folder_takes_the_revision_of_another_workflow(gxsmith, tmp_path, own_tools, shed):
    gxsmith("upgrade", pinned_sieves(tmp_path / "ahead", sieve_added="r1"), *shed)
    path = pinned_sieves(tmp_path / "behind", sieve_added="r1")
    result = gxsmith("upgrade", ".", "--tool-dir", own_tools)
    assert (pins(path), "has not confirmed" in result.stdout) == ({"sieve_added": ("2.0", "r2")}, True)


def test_a_move_from_a_folder_takes_the_revision_from_the_cache_of_its_own_shed(gxsmith, tmp_path, own_tools, shed):
    path = pinned_sieves(tmp_path, sieve_added="r1")
    path.write_text(path.read_text().replace(MAIN, shed[1].removeprefix("http://")))
    gxsmith("tools", "fetch", path, *shed)
    (tmp_path / "c.json").write_text(json.dumps({"edits": [{"kind": "replace-tool", "step": "sieve_added"}]}))
    assert gxsmith("update", path, "c.json", "--tool-dir", own_tools).exit_code == 0
    assert pins(path) == {"sieve_added": ("2.0", "r2")}


@pytest.mark.servers
def test_a_real_shed_replaces_a_revision_and_we_follow(gxsmith, tmp_path, tool_shed):
    name, source = "sieve_repinned", ["--tool-shed", tool_shed.url]
    publish(tool_shed, {name: {version: tool_xml(name, version) for version in ("1.0", "2.0")}})
    path = pinned_sieves(tmp_path, **{name: "unknown"})
    path.write_text(path.read_text().replace(f"{MAIN}/repos/sieves/{name}/{name}", shed_id(tool_shed, name)))
    gxsmith("upgrade", path, *source)
    before = pins(path)[name]
    today = commit(tool_shed, name, tool_xml(name, "2.0").replace("for tests", f"that was at {before[1]}"))
    assert "[revision-stale]" in gxsmith("validate", path, *source).stdout
    assert "1 repinned" in gxsmith("upgrade", path, *source).stdout
    assert pins(path)[name] == ("2.0", today) != before


def test_a_version_that_differs_from_the_one_in_the_id_is_named(gxsmith, tmp_path, own_tools):
    tool_id = "toolshed.g2.bx.psu.edu/repos/sieves/sieve_added/sieve_added/1.0"
    step = {"id": 0, "type": "tool", "tool_id": tool_id, "tool_version": "9.0", "tool_state": "{}"}
    (tmp_path / "w.ga").write_text(json.dumps({"a_galaxy_workflow": "true", "steps": {"0": step}}))
    result = gxsmith("upgrade", tmp_path / "w.ga", "--tool-dir", own_tools)
    assert result.exit_code == 1
    assert "its tool_id has the version 1.0 and its tool_version 9.0" in result.output
