"""``upgrade`` inside subworkflows and groups of parameters, and what it asks of a Tool Shed."""

import json
from collections import Counter

import httpx
import pytest
import yaml

from support.editing import step, view, wiring
from support.mixers import FORMS, mixer_workflow, write_mixer_workflow, write_mixers
from support.shed_tools import shed_id
from support.sieves import write_sieves


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    return write_mixers(tmp_path_factory.mktemp("mixers"))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("old_version", ["1.0", "0.5"], ids=["known", "unavailable"])
def test_a_case_and_a_repeat_keep_their_values_three_levels_down(gxsmith, tmp_path, tools, form, old_version):
    path = write_mixer_workflow(tmp_path, form, tools, depth=3)
    path.write_text(path.read_text().replace("1.0", old_version))
    before = view(path.read_text())
    assert gxsmith("upgrade", path, "--tool-dir", tools).exit_code == 0
    after = view(path.read_text())
    state = step(after, "A").state
    assert (step(after, "A").tool.version, state["mode"]) == ("2.0", step(before, "A").state["mode"])
    assert [(int(item["w"]), item["z"]) for item in state["more"]] == [(4, False), (6, False)]
    assert wiring(after, "A") == wiring(before, "A")


def test_steps_that_share_a_label_are_upgraded(gxsmith, tmp_path, tools):
    path = tmp_path / "mix.ga"
    path.write_text(mixer_workflow("ga", tools).replace('"label": "B"', '"label": "A"'))
    assert gxsmith("upgrade", path, "--tool-dir", tools).exit_code == 0
    assert [json.loads(path.read_text())["steps"][key]["tool_version"] for key in "34"] == ["2.0", "2.0"]


@pytest.mark.parametrize("folder", [".", "parts"])
@pytest.mark.parametrize("target", [".", "outer.gxwf.yml"])
def test_an_imported_file_raises_the_release_of_the_workflow_that_imports_it(gxsmith, tmp_path, tools, folder, target):
    (tmp_path / folder).mkdir(exist_ok=True)
    inner = write_mixer_workflow(tmp_path / folder, "gxformat2", tools)
    outer = yaml.safe_load(mixer_workflow("gxformat2", tools, depth=1))
    outer["steps"]["Inner"]["run"] = {"@import": f"{folder}/{inner.name}"}
    (tmp_path / "outer.gxwf.yml").write_text(yaml.safe_dump(outer))
    assert gxsmith("upgrade", target, "--tool-dir", tools).exit_code == 0
    outer, inner = (yaml.safe_load(path.read_text()) for path in (tmp_path / "outer.gxwf.yml", inner))
    assert (outer["release"], inner["steps"]["A"]["tool_version"]) == ("0.10", "2.0")
    assert inner["release"] == ("0.10" if folder == "." else "0.9")  # beside the changelog, it has to match that
    assert list(tmp_path.rglob("CHANGELOG.md")) == [tmp_path / "CHANGELOG.md"]


@pytest.mark.servers
def test_with_a_cold_cache_nothing_is_fetched_twice(gxsmith, tmp_path, filled_shed, monkeypatch):
    asked, send = Counter(), httpx.Client.send

    def counted(client, request, **options):
        asked[str(request.url)] += 1
        return send(client, request, **options)

    monkeypatch.setattr(httpx.Client, "send", counted)
    names = ["sieve_added", "sieve_moved", "sieve_removed"] * 10  # the last is refused, which makes a second pass
    steps = [(f"S{n}", shed_id(filled_shed, name, "1.0"), {"min_length": 7}) for n, name in enumerate(names)]
    for form in FORMS:
        (tmp_path / form).mkdir()
        write_sieves(tmp_path / form, form, *steps)
    result = gxsmith("upgrade", ".", "--tool-shed", filled_shed.url)
    assert "40 upgraded" in result.stdout
    assert set(asked.values()) == {1}
    assert sum(url.endswith(("/versions/1.0", "/versions/2.0")) for url in asked) == 6
