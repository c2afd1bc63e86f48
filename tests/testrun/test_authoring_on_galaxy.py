"""Writing tests with a real Galaxy."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from gxformat2.export import from_galaxy_native
from gxformat2.yaml import ordered_dump

from support.stock_workflows import BIRDS, WORKFLOWS

pytestmark = pytest.mark.servers

EXPORT = Path(__file__).parents[2] / "docs/tutorial/Galaxy-Workflow-Species_totals.ga"
EXAMPLES = {example.name: example for example in WORKFLOWS}
PURPOSE = "This workflow sums a table of sightings to generate the total of each species."
PROSE = "\nThe [Galaxy Training Network](https://training.galaxyproject.org) teaches how to work with tables.\n"


@pytest.fixture
def server(galaxy, monkeypatch):
    monkeypatch.setenv("GALAXY_API_KEY", galaxy.key)
    return "--galaxy-url", galaxy.url


@pytest.mark.parametrize("name", ["species-totals.ga", "species-totals.gxwf.yml"])
def test_a_bare_export_is_approved_after_seven_commands(gxsmith, server, tmp_path, monkeypatch, name):
    folder = tmp_path / "iwc/workflows/species-totals"
    folder.mkdir(parents=True)
    (tmp_path / "iwc/.github").mkdir()
    (tmp_path / "iwc/.github/CODEOWNERS").write_text("/workflows/other/ @maintainers\n")
    monkeypatch.chdir(folder)
    if name.endswith(".ga"):
        shutil.copy(EXPORT, name)
    else:
        Path(name).write_text(ordered_dump(from_galaxy_native(json.loads(EXPORT.read_text()))))
    commands = [
        ("edit", name, "set-metadata", "field=license", "value=MIT"),
        ("edit", name, "set-metadata", "field=creator", "value=[{class: Person, name: A Name}]"),
        ("edit", name, "annotate", f"to={PURPOSE}"),
        ("test", name, "--init", "--input", f"sighting_table={EXPORT.with_name('sightings.tsv')}"),
        ("fix", ".", "--unsafe", "--owner", "@a-handle"),
        ("test", name, "--record", *server),
    ]
    for command in commands:
        done = gxsmith(*command)
        assert done.exit_code == 0 or command[0] == "fix", done.stdout + done.stderr
    with Path("README.md").open("a") as readme:
        readme.write(PROSE)
    review = gxsmith("review", ".", "--format", "text")
    assert "Recommendation: approve" in review.stdout, review.stdout


def test_record_renew_strength_and_a_test_from_the_invocation(gxsmith, server, tmp_path):
    example = EXAMPLES["optional-step"]
    workflow = example.write(tmp_path / "w")
    tests = workflow.with_name("optional-step-tests.yml")
    assert gxsmith("test", workflow, "--init", *(f"--input={given}" for given in example.inputs)).exit_code == 0
    outline = "outputs:\n    Short:\n      class: ''\n    Reversed:\n      class: ''"
    tests.write_text(tests.read_text().replace("outputs: {}", outline))
    done = gxsmith("test", workflow, "--record", *server)
    assert (done.exit_code, list(yaml.safe_load(tests.read_text())[0]["outputs"])) == (0, ["Short"])
    assert '"Reversed" gets no check: its step is skipped' in done.stdout
    strength = json.loads(gxsmith("test", workflow, "--strength", "--offline", "--format", "json").stdout)
    assert (strength["noticed"], strength["tried"]) == (4, 4)

    example.write(tmp_path / "w", ("lineNum: 2", "lineNum: 3"))
    assert "has changed since" in gxsmith("test", workflow, "--strength").stderr
    done = gxsmith("test", workflow, "--renew", "Short", *server)
    assert (done.exit_code, "heron" in tests.read_text()) == (0, True)
    assert "  -      n: 2\n  +      n: 3\n" in done.stdout

    invocation = json.loads(Path("workflow-test-result.json").read_text())["invocation_id"]
    (tmp_path / "other").mkdir()
    other = Path(shutil.copy(workflow, tmp_path / "other"))
    assert gxsmith("test", other, "--init", "--from-invocation", invocation, *server).exit_code == 0
    assert (
        yaml.safe_load(other.with_name(tests.name).read_text())[0]["job"] == yaml.safe_load(tests.read_text())[0]["job"]
    )
    assert (tmp_path / "other/test-data/birds.tsv").read_text() == BIRDS
