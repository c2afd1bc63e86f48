"""Where ``--release`` puts its entry, and that Planemo's IWC lint then finds the release."""

import json
import shutil
import subprocess

import pytest

OLD = "## [0.1] - 2026-12-01\n\n- First release.\n"
NEW = "## [0.2] - 2027-01-01\n\n"
ITEM = '- Workflow: license changed from "MIT" to "0BSD".\n'
CASES = [
    ("## [Unreleased]\n\n", f"{NEW}### Changed\n\n{ITEM}\n"),
    ("Unreleased\n----------\n\n", f"{NEW}### Changed\n\n{ITEM}\n"),
    ("## [Unreleased] - yyyy-mm-dd\n", f"{NEW}### Changed\n\n{ITEM}\n"),
    ("## [Unreleased] - The pond survey\n\n", f"{NEW}The pond survey\n\n### Changed\n\n{ITEM}\n"),
    ("## [unreleased]\n\n### Added\n\n- A plot.\n\n", f"{NEW}### Added\n\n- A plot.\n\n### Changed\n\n{ITEM}\n"),
    ("## [Unreleased]\n\n### Changed\n\n- A plot.\n\n", f"{NEW}### Changed\n\n{ITEM}- A plot.\n\n"),
]


@pytest.fixture
def release(gxsmith, make, tmp_path):
    folder = make()
    (changes := tmp_path / "changes.yml").write_text("edits: [{kind: set-metadata, field: license, value: 0BSD}]")

    def run(changelog):
        (folder / "CHANGELOG.md").write_bytes(changelog.encode())
        return gxsmith("update", folder / "top-species.ga", changes, "--release", "--offline"), folder

    return run


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("before", "after"), CASES)
def test_an_unreleased_section_becomes_the_release(release, before, after, newline):
    result, folder = release(f"# Changelog\n\n{before}{OLD}".replace("\n", newline))
    assert result.exit_code == 0
    assert (folder / "CHANGELOG.md").read_bytes().decode() == f"# Changelog\n\n{after}{OLD}".replace("\n", newline)


@pytest.mark.parametrize("above", ["## [Next]\n\n", "<!--\n## [x.y] - date\n-->\n"])
def test_a_line_that_the_lint_would_take_for_the_release_stops_it(release, above):
    result, folder = release(above + OLD)
    assert (result.exit_code, "IWC's lint would take" in result.stderr) == (2, True)
    assert json.loads((folder / "top-species.ga").read_text())["license"] == "MIT"


@pytest.mark.skipif(not shutil.which("planemo"), reason="needs Planemo")
@pytest.mark.parametrize("changelog", [f"# Changelog\n\n## [Unreleased]\n\n- A plot.\n\n{OLD}", f"\ufeff{OLD}"])
def test_planemo_accepts_the_release(release, changelog):
    _, folder = release(changelog)
    command = ["planemo", "workflow_lint", "--iwc", "--skip", "tool_ids", "--fail_level", "error", folder]
    lint = subprocess.run(command, capture_output=True, text=True, check=False)
    assert lint.returncode == 0, lint.stdout
