"""``upgrade`` and ``fetch_tools`` as an agent calls them."""

import pytest

from gxsmith.errors import GxsmithError
from gxsmith.mcp.calls import Session
from gxsmith.mcp.tools import call_tool
from gxsmith.tools.toolbox import Toolbox
from support.scripted_shed import scripted_shed
from support.shed_tools import TOOLS
from support.sieves import pinned_sieves, pins

SHED = {"sieves/sieve_added": {"r1": [TOOLS["sieve_added"]["1.0"]], "r2": [TOOLS["sieve_added"]["2.0"]]}}


@pytest.mark.parametrize("may_write", [False, True])
def test_an_agent_fetches_and_upgrades_inside_its_root(tmp_path, monkeypatch, may_write):
    root = tmp_path.resolve() / "root"
    path = pinned_sieves(root / "sifting", sieve_added="r1")
    monkeypatch.chdir(root)
    with scripted_shed(SHED) as shed:
        session = Session(root, may_write, lambda: Toolbox([shed.url]))
        assert call_tool(session, "fetch_tools", {"paths": ["."]}) == {"complete": True, "found": 2, "missing": []}
        result = call_tool(session, "upgrade", {"paths": ["."]})
        with pytest.raises(GxsmithError):
            call_tool(session, "upgrade", {"paths": [".."]})
    assert (result["dry_run"], "`max_lines` is new" in result["folders"][0]["body"]) == (not may_write, True)
    assert pins(path)["sieve_added"] == (("2.0", "r2") if may_write else ("1.0", "r1"))
    assert Toolbox(offline=True).has_sources
