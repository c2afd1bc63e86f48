"""The manual builds as a site that is complete and needs no other host."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gxsmith
from gxsmith.cli.main import cli
from gxsmith.edit.kinds import KINDS

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.slow


def build(source, site):
    command = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", ROOT / "docs", source, site]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_site_has_the_whole_reference_and_loads_nothing_from_other_hosts(tmp_path):
    built = build(ROOT, tmp_path)
    assert built.returncode == 0, built.stderr

    expected_ids = {
        "commands": [f"gxsmith-{name}" for name in [*cli.list_commands(None), "draft-next"]],
        "edits": KINDS,
        "library": [f"gxsmith.{name}" for name in gxsmith.__all__],
    }
    for page, ids in expected_ids.items():
        html = (tmp_path / "docs" / f"{page}.html").read_text("utf-8")
        assert [name for name in ids if f'id="{name}"' not in html] == []

    loads_from_elsewhere = re.compile(r"""(<link [^>]*href=|src=|url\(|@import )["']?(https?:)?//""")
    files = [*tmp_path.rglob("*.html"), *tmp_path.rglob("*.css")]
    assert 'the <a class="reference internal" href="docs/tutorial.html">' in (tmp_path / "index.html").read_text(
        "utf-8"
    )
    assert [file.name for file in files if loads_from_elsewhere.search(file.read_text("utf-8"))] == []


def test_a_broken_link_a_broken_anchor_and_an_unlisted_page_fail_the_build(tmp_path):
    source = tmp_path / "source"
    (source / "docs").mkdir(parents=True)
    links = "[a](docs/gone.md), [b](docs/glossary.md#no-such-heading)"
    (source / "README.md").write_text(f"# Title\n\n{links}\n")
    shutil.copy(ROOT / "docs" / "glossary.md", source / "docs")

    built = build(source, tmp_path / "site")

    assert built.returncode != 0
    for complaint in ("docs/gone", "no-such-heading", "isn't included in any toctree"):
        assert complaint in built.stderr
