import json

import pytest
from galaxy.tool_util.version import parse_tool_version
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.tools.versions import Newest, newest_version, sort_versions
from gxsmith.workflow.tool_ids import ToolId

VERSIONS = st.from_regex(r"[0-9]{1,2}(\.[0-9]{1,2}){0,2}(a|rc1|\.post1)?(\+galaxy[0-9]{0,2})?", fullmatch=True)


@given(st.lists(VERSIONS, unique=True), VERSIONS)
def test_the_order_is_galaxys_and_never_goes_down(versions, current):
    assert sort_versions(versions) == sorted(versions, key=parse_tool_version)
    assert newest_version(versions, current).version == max([current, *versions], key=parse_tool_version)


@pytest.mark.parametrize(
    ("available", "current", "newest"),
    [
        (["1.0.0", "autumn"], "1.0", Newest("1.0", ("autumn",))),
        (["1.0", "2.0"], "5.1d", Newest("5.1d", ("1.0", "2.0"))),
        (["5.1d+galaxy10", "5.1d+galaxy2", "6.0"], "5.1d+galaxy1", Newest("5.1d+galaxy10", ("6.0",))),
        (["autumn"], None, Newest("autumn")),
        (["autumn", "winter"], None, Newest(None, ("autumn", "winter"))),
        ([], None, Newest(None)),
    ],
)
def test_versions_that_cannot_be_ordered(available, current, newest):
    assert newest_version(available, current) == newest


def test_the_version_order_case(shared):
    available = json.loads((shared / "cases/version-order/available.json").read_text())
    assert newest_version(available["sort1"], "1.2.0") == Newest("1.10.0+galaxy10")
    assert newest_version(available["Filter1"], "1.1.1") == Newest("1.1.1")
    assert newest_version(available["Cut1"], "1.0.2") == Newest("1.0.2", ("spring_build-b",))


def test_ids():
    tool = ToolId.parse("example.org/shed/repos/own/repo/A tool/1.0+galaxy1")
    assert tool == ToolId("A tool", "example.org/shed", "own", "repo", "1.0+galaxy1")
    assert tool.at("2") == "example.org/shed/repos/own/repo/A tool/2"
    assert ToolId.parse(tool.unversioned).version is None
    assert ToolId.parse("Cut1").at("2") == "Cut1"
