"""Input past a limit is refused with that limit, and input below it needs no search that grows faster than it."""

import json
import subprocess
import sys

import pytest

from support.editing import chain
from support.whole_jobs import copy_example

NATIVE = '{"a_galaxy_workflow": "true", "steps": {"0": {"id": 0, "tool_state": %s}}}'
FORMAT2 = "class: GalaxyWorkflow\n"
WORKFLOW, TESTS = "top-species.gxwf.yml", "top-species.gxwf-tests.yml"


def doubling(first, pair, levels):
    return f"{FORMAT2}a0: &a0 {first}\n" + "".join(
        f"a{n + 1}: &a{n + 1} {pair.replace('*', f'*a{n}')}\n" for n in range(levels)
    )


def importing(level):
    return FORMAT2 + "steps:\n" + "".join(f"  s{n}: {{run: {level + 1}.yml}}\n" for n in range(9))


PAST = {
    "size": (lambda: {WORKFLOW: " " * (33 << 20)}, "32 MB"),
    "json values": (lambda: {WORKFLOW: NATIVE % ("[" + "[]," * 10_000_000 + "1]")}, "1,000,000 values"),
    "yaml values": (lambda: {TESTS: "- a\n" * 7_000_000}, "1,000,000 values"),
    "values in a state": (lambda: {WORKFLOW: NATIVE % ('"[' + "1\\u002c" * 4_000_000 + '1]"')}, "1,000,000 values"),
    "depth": (lambda: {".dockstore.yml": "a: " + "[" * 900_000}, "100 levels"),
    "depth in a state": (lambda: {WORKFLOW: NATIVE % json.dumps('{"a":' * 9999 + "1" + "}" * 9999)}, "100 levels"),
    "aliases": (lambda: {WORKFLOW: doubling("[x]", "[*, *]", 40)}, "1,000,000 values"),
    "steps by alias": (
        lambda: {
            WORKFLOW: doubling("{steps: [{}]}", "{steps: [{run: *}, {run: *}]}", 14)
            + "steps: [{run: *a14}, {run: *a14}]"
        },
        "50,000 steps",
    ),
    "imports": (lambda: {f"{n}.yml" if n else WORKFLOW: importing(n) for n in range(20)}, "5,000 workflows"),
    "job files": (
        lambda: {TESTS: "- job: j.yml\n" * 9999, "j.yml": "".join(f"k{n}: 1\n" for n in range(5000))},
        "250,000 values",
    ),
    "readme": (lambda: {"README.md": "# a\n" * 300_000}, "1 MB"),
    "changelog": (lambda: {"CHANGELOG.md": "## [1]\n" * 300_000}, "1 MB"),
}


def capped(*arguments):
    """Run with 512 MB. The cap on CPU time only stops a search that would take minutes."""
    caps = "resource.setrlimit(resource.RLIMIT_AS, (1 << 29,) * 2); resource.setrlimit(resource.RLIMIT_CPU, (20, 20))"
    code = f"import resource; {caps}\nfrom gxsmith.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode >= 0
    return done


@pytest.fixture
def folder(examples, tmp_path):
    if sys.platform != "linux":
        pytest.skip("uses Linux's limits")
    return copy_example(examples, "gxformat2", tmp_path).parent


@pytest.mark.parametrize("name", PAST)
def test_past_a_limit(folder, name):
    make, limit = PAST[name]
    for file, text in make().items():
        (folder / file).write_text(text)
    done = capped("review", folder / WORKFLOW, "--format", "json")
    assert done.returncode == 1, done.stderr
    assert f"limit of {limit}" in done.stdout


@pytest.mark.parametrize(
    ("text", "limit"),
    [("- a\n" * 300_000, "1 MB"), ("## 1. relabel `a`\n" + "a\n" * 300_000, "20,000")],
    ids=["file", "entry"],
)
def test_a_markdown_change_set_past_a_limit(folder, text, limit):
    (folder / "changes.md").write_text(text)
    assert f"limit of {limit}" in capped("update", folder / WORKFLOW, folder / "changes.md").stderr


@pytest.mark.parametrize("unit", [" ", "a", "1", "\n", "|", "`", "a-"])
def test_long_runs_of_one_character(folder, unit):
    run = unit * (300_000 // len(unit)) + "!"
    (folder / "README.md").write_text(f"# T {run}")
    (folder / "CHANGELOG.md").write_text(f"## [0{run}")
    (folder / "changes.md").write_text(f"## 1{run}\n{run}")
    (folder / WORKFLOW).write_text(chain(1, label=f"A{run}", inputs={f"B{run}": "data"}))
    assert capped("review", folder, "-o", "-").returncode == 1
    done = capped("update", folder / WORKFLOW, folder / "changes.md")
    assert done.returncode == 2
    assert "no entry was found" in done.stderr
    (folder / "changes.md").write_text(f"## 1. relabel {run}\n{run}")
    assert capped("update", folder / WORKFLOW, folder / "changes.md").returncode in (1, 2)


def test_five_thousand_steps_are_inside_every_limit(folder):
    (folder / WORKFLOW).write_text(chain(5000))
    (folder / "changes.yml").write_text("edits: [{kind: relabel, step: S7, to: Seventh}]")
    assert capped("update", folder / WORKFLOW, folder / "changes.yml").returncode == 0
    assert (folder / WORKFLOW).read_text().count("Seventh") == 2
