"""Tool Shed ids from a tool folder's ``.shed.yml``."""

import pytest

from gxsmith.tools.toolbox import Toolbox
from support.shed_tools import tool_xml
from support.sieves import MAIN


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "trimmers" / "inner").mkdir(parents=True)
    (tmp_path / "trimmers" / "inner" / "trim.xml").write_text(tool_xml("Trim_Ends", "1.0"))
    return tmp_path / "trimmers"


@pytest.mark.parametrize(
    ("settings", "place"),
    [
        ("name: trim\nowner: demo", "demo/trim"),
        ("\ufeffowner: demo\r\ncategories: [Text]\r\n", "demo/trimmers"),
        ("owner: demo\nauto_tool_repositories: {name_template: 'x_{{ tool_id }}'}", "demo/x_trim_ends"),
        ("owner: demo\nrepositories: {a: {include: [a.xml]}, b: {owner: lab, include: [inner/*]}}", "lab/b"),
        ("owner: demo\nrepositories: {a: {exclude: ['*/trim.xml']}, b: {include: [{source: '**'}]}}", "demo/b"),
        ("owner: demo\nauto_tool_repositories: {name_template: '{{ tool_id | upper }}'}", None),
        ("name: trim", None),
        ("", None),
    ],
)
def test_the_id_of_a_tool(folder, settings, place):
    assert Toolbox(tool_dirs=[folder.parent]).search("Trim_Ends").value[0].id == "Trim_Ends"
    (folder / ".shed.yml").write_text(settings, encoding="utf-8")
    [match] = Toolbox(tool_dirs=[folder.parent]).search("Trim_Ends").value
    assert (match.id, match.exact) == (f"{MAIN}/repos/{place}/Trim_Ends" if place else "Trim_Ends", True)


def test_a_tool_of_another_repository_is_another_tool(folder):
    (folder / ".shed.yml").write_text("name: trim\nowner: demo")
    toolbox = Toolbox(tool_dirs=[folder])
    ids = [f"{MAIN}/repos/demo/trim/Trim_Ends", "Trim_Ends", f"{MAIN}/repos/fork/trim/Trim_Ends"]
    assert [toolbox.versions(id).status for id in ids] == ["found", "found", "not found"]


@pytest.mark.parametrize("settings", ["owner: [demo]", "owner: {"])
def test_a_broken_file_is_named(folder, settings):
    (folder / ".shed.yml").write_text(settings)
    found = Toolbox(tool_dirs=[folder]).definition("Trim_Ends")
    assert (found.status, ".shed.yml" in found.reason) == ("could not check", True)
